"""Where training runs: on the processor, or on every GPU through TensorFlow's own strategy."""

import ctypes
import platform
import shutil
from collections import Counter
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import keras
from loky import cpu_count

from edge_sign.progress import note
from edge_sign.stderr import silenced
from edge_sign_train.recipe import Recipe

ACCELERATOR = "GPU"
_MOST_WORKERS = 12
_MALLOPT = {-1: 2**28, -2: 2**26, -3: 2**27}  # M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in bytes


class Hardware:
    def __init__(self, recipe: Recipe) -> None:
        self._strategy: Any = None
        with silenced():
            self._gpus = (
                self._find_gpus() if keras.backend.backend() == "tensorflow" else _other_backends_gpus()
            )
        if not self._gpus and shutil.which("nvidia-smi"):
            note("This machine seems to have a GPU that training cannot use. Try: pip install '.[gpu]'.")
        self.mixed = bool(self._gpus) if recipe.mixed_precision is None else recipe.mixed_precision
        self.workers = recipe.workers or (min(max(cpu_count() - 2, 1), _MOST_WORKERS) if self._gpus else 1)
        """Processes that draw batches. On the processor, one thread keeps up."""

    def __str__(self) -> str:
        gpus = " and ".join(f"{count} x {name}" for name, count in Counter(self._gpus).items())
        precision = "mixed precision" if self.mixed else "float32"
        return f"{gpus or f'the processor ({cpu_count()} cores)'}, in {precision}"

    def placing(self) -> AbstractContextManager[object]:
        """Networks and optimizers that are made in this block are on every GPU."""
        return self._strategy.scope() if self._strategy else nullcontext()

    def _find_gpus(self) -> list[str]:
        import tensorflow as tf

        physical = tf.config.list_physical_devices(ACCELERATOR)
        for device in physical:
            with suppress(RuntimeError, ValueError):  # the caller has already set the devices up
                tf.config.experimental.set_memory_growth(device, True)
        logical = tf.config.list_logical_devices(ACCELERATOR)
        if len(logical) > 1:
            self._strategy = tf.distribute.MirroredStrategy([device.name for device in logical])
        names = [
            tf.config.experimental.get_device_details(each).get("device_name", ACCELERATOR)
            for each in physical
        ]
        return names if len(names) == len(logical) else [f"virtual {ACCELERATOR}"] * len(logical)


def keep_freed_memory() -> None:
    """Have glibc keep one step's buffers for the next. Call it once TensorFlow has begun to read batches.

    At that point TensorFlow tells glibc to return memory at once, which makes a step half as long again.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOPT.items():
            ctypes.CDLL(None).mallopt(option, size)


def _other_backends_gpus() -> list[str]:
    return [str(device) for device in keras.distribution.list_devices() if "cpu" not in device.lower()][:1]
