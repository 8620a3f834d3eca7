"""Runs work in another process: native libraries may abort, and they chatter on both streams."""

import os
import signal
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from loky import ProcessPoolExecutor
from loky.process_executor import BrokenProcessPool

from edge_sign import progress
from edge_sign.runtimes import telemetry

P = ParamSpec("P")
T = TypeVar("T")


class CrashError(Exception):
    """The process died."""


class Worker:
    """One process, silent but for our own notes. Exceptions in it are raised again in the caller."""

    def __init__(self, scratch: Path | None = None) -> None:
        """Temporary files go into `scratch`, where the caller can remove them if the process is killed."""
        # loky takes a converter's growth for a leak, and harmlessly starts a new process between jobs.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
        self._pool = ProcessPoolExecutor(1, initializer=_prepare, initargs=(scratch,))

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._pool.shutdown(kill_workers=failure is not None)

    def __call__(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        try:
            return self._pool.submit(function, *arguments, **options).result()
        except BrokenProcessPool:
            raise CrashError("its process crashed, or ran out of memory") from None


def _prepare(scratch: Path | None) -> None:
    tempfile.tempdir = str(scratch) if scratch else None
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    telemetry.switch_off()
    progress.keep_stream()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
