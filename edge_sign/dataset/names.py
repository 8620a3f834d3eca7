"""What the names of files, folders and classes mean, however they were typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

PARTS = TRAINING, VALIDATION, TEST = "training", "validation", "test"
_PART = re.compile(
    r"(?<![a-z])(?:(train(?:ing)?)|(val|valid|validation|dev)|(test(?:ing)?|eval|evaluation|holdout))"
    r"(?:set|data)?(?![a-z])"
)


def key(name: str) -> str:
    """Names with one key are one name."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def spellings(names: Iterable[str]) -> dict[str, str]:
    """From each name to the commonest way in which it was written."""
    counts, chosen = Counter(names), dict[str, str]()
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        chosen.setdefault(key(name), unicodedata.normalize("NFC", name.strip()))
    return {name: chosen[key(name)] for name in counts}


def part_named(name: str) -> str | None:
    """The part of a split that a name such as `valid`, `train2017` or `asl_alphabet_test` stands for."""
    words = key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))  # as in TrainImages
    found = {PARTS[match.lastindex - 1] for match in _PART.finditer(words) if match.lastindex}
    return found.pop() if len(found) == 1 else None
