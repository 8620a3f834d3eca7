"""Text as pixels, with Arabic joined and right to left."""

from functools import lru_cache
from pathlib import Path

import arabic_reshaper
import numpy as np
from bidi import get_display
from PIL import Image, ImageDraw, ImageFont

from edge_sign.arrays import Mask

_FONT = Path(__file__).with_name("DejaVuSans.ttf")


def shaped(text: str) -> str:
    """The glyphs to draw, from left to right."""
    return get_display(arabic_reshaper.reshape(text))


@lru_cache(maxsize=64)
def lettering(text: str, height: int, widest: int) -> Mask:
    """One line, `height` pixels high. Its beginning is dropped until it is at most `widest`."""
    font = _font(height)
    text = text[-widest * 8 // height :]  # more than this never fits
    while font.getlength(shaped(text)) > widest:
        text = text[1:]
    line = Image.new("L", (max(1, int(font.getlength(shaped(text)))), height))
    ImageDraw.Draw(line).text((0, height / 2), shaped(text), fill=255, font=font, anchor="lm")
    return np.asarray(line)


@lru_cache(maxsize=8)
def _font(height: int) -> ImageFont.FreeTypeFont:
    # Pillow's own shaping needs a system library that a board may lack, and would reverse the text again.
    return ImageFont.truetype(_FONT, height * 0.7, layout_engine=ImageFont.Layout.BASIC)
