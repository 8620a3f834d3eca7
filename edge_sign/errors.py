"""The one error that users are expected to meet."""


class EdgeSignError(Exception):
    """Bad input or a missing resource. The message is one line: the cause, then the remedy."""


def gist(error: Exception) -> str:
    """Another library's error, cut down to fit in one line of ours."""
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
