"""Picture files, however they were saved, as upright 8-bit RGB."""

import os
import re
import unicodedata
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from edge_sign.arrays import Rgb
from edge_sign.errors import EdgeSignError

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif"}
LONGEST_SIDE = 1280
"""Larger pictures are reduced on reading: the network sees no more detail than this holds."""

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF")
_REMEDY = "Copy it again, or save it as JPEG, PNG, WebP, BMP, TIFF or HEIC."


def read_picture(path: str | Path) -> Rgb:
    """Read a picture, at most `LONGEST_SIDE` pixels long, with anything transparent over white.

    >>> Recognizer("asl").read_still(read_picture("hand.heic")).label  # doctest: +SKIP
    'B'
    """
    _prepare_pillow()
    try:
        with Image.open(path, formats=_FORMATS) as image:
            return _as_rgb(image)
    except Image.DecompressionBombError:
        raise EdgeSignError(f"{path} has more than 178 megapixels. Save it smaller.") from None
    except FileNotFoundError:
        raise EdgeSignError(f"{path} does not exist. Check the path.") from None
    except PermissionError:
        raise EdgeSignError(f"{path} may not be read. Check its permissions.") from None
    except UnidentifiedImageError:
        cause = "is not a picture, or is damaged" if Path(path).stat().st_size else "is empty"
        raise EdgeSignError(f"{path} {cause}. {_REMEDY}") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # each decoder has its own
        raise EdgeSignError(f"{path} is truncated or damaged. {_REMEDY}") from None


@cache
def _prepare_pillow() -> None:
    register_heif_opener()
    warnings.filterwarnings("ignore", module=r"PIL\.")  # of odd metadata, and of sizes that it still reads


def _as_rgb(image: Image.Image) -> Rgb:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips to white
        image = Image.fromarray((np.asarray(ImageOps.exif_transpose(image)) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode in ("P", "1"):  # these would be reduced without smoothing
        image = image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR, reducing_gap=1.5)
    image = ImageOps.exif_transpose(image)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return np.array(image.convert("RGB"))


def find_pictures(folder: Path) -> list[Path]:
    """Every picture below a folder, in natural order, leaving out hidden files."""
    paths = (parent / name for parent, _, names in walk(folder) for name in names)
    return sorted((path for path in paths if path.suffix.lower() in SUFFIXES), key=natural_order)


def walk(folder: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, less what is hidden. It follows links, but not round in circles."""
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        visited.add(Path(parent).resolve())
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__MACOSX")) and Path(parent, name).resolve() not in visited
        ]
        yield Path(parent), folders, [name for name in files if not name.startswith(".")]


def natural_order(path: str | Path) -> str:
    """A key that sorts 2 before 10, whatever the letter case and Unicode form."""
    return re.sub(r"\d+", lambda run: run[0].zfill(20), unicodedata.normalize("NFC", str(path).casefold()))
