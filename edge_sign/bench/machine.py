"""The machine that a benchmark ran on."""

import os
import platform
import shutil
import subprocess
from importlib import metadata
from typing import Any

import cpuinfo
import psutil

from edge_sign.runtimes import RUNTIMES

_INT8_FLAGS = ("avx512_vnni", "avx_vnni", "amx_int8", "asimddp")
_THROTTLES = ("under-voltage", "frequency capped", "throttled", "soft temperature limit")


def describe() -> dict[str, Any]:
    """Its hardware and software. The host's name is left out, since reports get shared."""
    processor = cpuinfo.get_cpu_info()
    versions = {name: metadata.version(name) for name in ("edge-sign", "numpy")}
    return {
        "processor": processor.get("brand_raw") or platform.machine(),
        "cores": os.cpu_count(),
        "int8_instructions": [flag for flag in _INT8_FLAGS if flag in processor.get("flags", ())],
        "memory_gb": round(psutil.virtual_memory().total / 2**30, 1),
        "gpu": _ask("nvidia-smi", "--query-gpu=name", "--format=csv,noheader"),
        "system": platform.platform(),
        "versions": {"Python": platform.python_version(), **versions}
        | {name: version for name, runtime in RUNTIMES.items() if (version := runtime.version())},
    }


def condition() -> dict[str, Any]:
    """Its hottest sensor in Celsius, and a Raspberry Pi's throttling. None where unreadable."""
    sensors: dict[str, Any] = getattr(
        psutil, "sensors_temperatures", dict
    )()  # only Linux and FreeBSD have it
    answer = _ask("vcgencmd", "get_throttled")
    return {
        "celsius": max((sensor.current for chip in sensors.values() for sensor in chip), default=None),
        "throttling": throttles(int(answer.partition("=")[2], 16)) if answer else None,
    }


def throttles(bits: int) -> list[str]:
    """Bits 0 to 3 say what is so now, and 16 to 19 what has been so since boot."""
    return [
        name if bits >> bit & 1 else f"{name} earlier"
        for bit, name in enumerate(_THROTTLES)
        if bits & (0x10001 << bit)
    ]


def _ask(*command: str) -> str | None:
    if not shutil.which(command[0]):
        return None
    finished = subprocess.run(command, capture_output=True, text=True)
    return None if finished.returncode else finished.stdout.partition("\n")[0].strip()
