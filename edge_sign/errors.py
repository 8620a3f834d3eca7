"""The one error that users are expected to meet."""


class EdgeSignError(Exception):
    """Bad input or a missing resource. The message is one line: the cause, then the remedy."""
