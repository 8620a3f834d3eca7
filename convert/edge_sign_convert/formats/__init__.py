"""One module for each format, named as in `edge_sign.runtimes.SUFFIXES`. Each fits `Format`."""

from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol, TypeVar, cast

from edge_sign.runtimes import SUFFIXES, telemetry
from edge_sign_convert.crops import Crops

CALIBRATION_CROPS = 200
T = TypeVar("T")


class Quantizer(Protocol):
    layers: list[int]
    """How many weights each has, in running order. Layers go by their place in this list."""

    def write(self, path: Path, floats: Collection[int] = ()) -> bool:
        """Write an int8 file, and say whether it is mixed. `floats` are layers to leave in float."""


class Format(Protocol):
    MADE_FROM: str | None
    """The format that it is translated from."""

    def write_float32(self, source: Path, path: Path) -> None:
        """`source` is a float file in this format, or in `MADE_FROM`."""

    def write_float16(self, float32: Path, path: Path) -> None: ...

    def quantizer(self, float32: Path, crops: Crops) -> Quantizer: ...


def within(layers: Collection[int], operators: Iterable[tuple[T, bool]]) -> list[T]:
    """The operators of some layers, given each and whether it has weights. A layer runs up to the next."""
    chosen, layer = [], -1
    for operator, weighted in operators:
        layer += weighted
        chosen += [operator] * (max(layer, 0) in layers)
    return chosen


def reachable(format: str, source: str) -> bool:
    """Whether a route leads from the format `source` to `format`."""
    before = open_format(format).MADE_FROM
    return format == source or (before is not None and reachable(before, source))


def translate(source: Path, format: str, path: Path) -> None:
    """Write a float file in another format, by way of any that lie between."""
    module = open_format(format)
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        if module.MADE_FROM and source.suffix not in (path.suffix, SUFFIXES[module.MADE_FROM]):
            between = Path(scratch, source.stem + SUFFIXES[module.MADE_FROM])
            translate(source, module.MADE_FROM, between)
            source = between
        module.write_float32(source, path)


def open_format(name: str) -> Format:
    telemetry.switch_off()
    return cast(Format, import_module(f"{__name__}.{name}"))
