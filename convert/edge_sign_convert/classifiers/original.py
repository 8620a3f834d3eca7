"""A classifier as its owner saved it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edge_sign.arrays import Floats
from edge_sign.errors import EdgeSignError, gist


@dataclass(frozen=True)
class Original:
    format: str
    """The format that `export` writes."""
    shape: tuple[int, int]
    channels: int
    probabilities: Callable[[Floats], Floats]
    """Runs the original itself on one normalised picture, (1, height, width, channels)."""
    export: Callable[[Path], None]
    """Writes it as a float file that takes uint8 RGB, and gives `logits` and any pooled `features`."""


def unreadable(path: Path, kind: str, error: Exception) -> EdgeSignError:
    return EdgeSignError(f"{path} could not be loaded as {kind} ({gist(error)}). Save or export it again.")


def not_a_classifier(path: Path) -> EdgeSignError:
    return EdgeSignError(
        f"{path} is not a picture classifier. Give a model with one float input of 1 or 3 channels, "
        "and one output with a score for each class."
    )
