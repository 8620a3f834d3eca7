"""What a model on a GPU offers besides running: timing at any batch size."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from numpy.typing import NDArray


class Passes(NamedTuple):
    """Two ways to run one batch. Each returns only when the GPU has finished."""

    with_transfer: Callable[[], object]
    """From the host's memory, and back to it."""
    resident: Callable[[], object]
    """Inputs and outputs stay on the GPU."""


@runtime_checkable
class GpuModel(Protocol):
    def passes(self, batch: Sequence[NDArray[Any]]) -> Passes:
        """`batch` has an array for each input, with a leading batch axis."""
