"""Draws a reading on its frame: the heat map, the hand's box, the letter and the text so far."""

import cv2
import numpy as np

from edge_sign.arrays import Heatmap, Mask, Rgb
from edge_sign.hand.crop import Crop, pixel_grid
from edge_sign.screen.lettering import lettering
from edge_sign.sign.reading import Reading

_ACCEPTED, _UNSURE, _WHITE, _BLACK = (90, 225, 140), (255, 200, 80), (255, 255, 255), (0, 0, 0)
_HEAT_OPACITY = 0.5  # at its hottest
_HEAT_CELLS = 64  # the heat map is smoothed to this many cells across before it is placed


def annotate(frame: Rgb, reading: Reading, text: str | None) -> Rgb:
    """A copy of the frame with the reading on it, and any text."""
    canvas = frame.copy()
    height, width = canvas.shape[:2]
    line = max(min(height, width) // 16, 12)
    if reading.crop:
        if reading.heatmap is not None:
            draw_heat(canvas, reading.heatmap, reading.crop)
        colour = _ACCEPTED if reading.accepted else _UNSURE
        corners = reading.crop.corners().round().astype(np.int32)
        cv2.polylines(canvas, [corners], True, colour, max(line // 14, 1), cv2.LINE_AA)
        tag = lettering(f"{reading.text} {reading.confidence:.0%}", line, width)
        tag = np.pad(tag, ((0, 0), (line // 4, line // 4)))
        left, top = corners[corners.sum(axis=1).argmin()].tolist()
        _stamp(canvas, tag, left, top - line, _BLACK, colour)
    if text is None:
        return canvas
    band = canvas[-2 * line :]
    band //= 4
    caption = lettering(text, 2 * line, max(width - line, 1))
    _stamp(canvas, caption, (width - caption.shape[1]) // 2, height, _WHITE)
    return canvas


def draw_heat(canvas: Rgb, heatmap: Heatmap, crop: Crop) -> None:
    left, top, width, height = cv2.boundingRect(crop.corners())
    region = canvas[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if not region.size:
        return
    smooth = cv2.resize(heatmap * 255, (_HEAT_CELLS, _HEAT_CELLS), interpolation=cv2.INTER_CUBIC)
    to_region = pixel_grid(crop.to_frame(), _HEAT_CELLS)
    to_region[:, 2] -= max(left, 0), max(top, 0)
    heat = cv2.warpAffine(smooth.clip(0, 255).astype(np.uint8), to_region, region.shape[1::-1])
    colours = cv2.cvtColor(cv2.applyColorMap(heat, cv2.COLORMAP_TURBO), cv2.COLOR_BGR2RGB)
    opacity = cv2.sqrt(heat * np.float32(1 / 255)) * np.float32(_HEAT_OPACITY)
    region[:] = cv2.blendLinear(colours, region, opacity, 1 - opacity)


def _stamp(
    canvas: Rgb,
    letters: Mask,
    left: int,
    top: int,
    ink: tuple[int, ...],
    paper: tuple[int, ...] | None = None,
) -> None:
    """Print as near to (left, top) as stays on the canvas."""
    letters = letters[: canvas.shape[0], : canvas.shape[1]]
    rows, columns = letters.shape
    top, left = min(max(top, 0), canvas.shape[0] - rows), min(max(left, 0), canvas.shape[1] - columns)
    region = canvas[top : top + rows, left : left + columns]
    if paper:
        region[:] = paper
    cover = letters * np.float32(1 / 255)
    region[:] = cv2.blendLinear(np.full_like(region, ink), region, cover, 1 - cover)
