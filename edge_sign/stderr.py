"""Keeps native libraries' chatter off the terminal, where they offer no switch for it."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LOCK = threading.RLock()  # two threads at once could leave it silenced for good


@contextmanager
def silenced() -> Iterator[None]:
    """Discard what is written to standard error within the block. Failures still raise."""
    with _LOCK, Path(os.devnull).open("wb") as nowhere:
        sys.stderr.flush()
        original = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(original, 2)
            os.close(original)
