"""A contact sheet: a row for each class, and one for each kind of doubtful picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from edge_sign.dataset.example import Example
from edge_sign.dataset.reading import readable
from edge_sign.dataset.sampling import by_class, spread
from edge_sign.screen.lettering import lettering
from edge_sign.staging import staged

SUFFIXES = ".jpg", ".jpeg", ".png"
_SIDE, _GAP, _LINE, _MARGIN = 96, 4, 22, 150
_COLUMNS, _MOST_CLASSES = 12, 500  # JPEG ends at 65,500 pixels
_INK, _WARNING = "#1b2430", "#a02c12"


def write_sheet(
    path: Path,
    classes: Mapping[str, int],
    examples: Sequence[Example],
    doubtful: Mapping[str, Sequence[Example]],
) -> None:
    members_of = by_class(examples)
    rows = [(title, each, True) for title, each in doubtful.items() if each]
    rows += [(label, members_of.get(label, []), False) for label in list(classes)[:_MOST_CLASSES]]
    pitch = _SIDE + _GAP
    sheet = Image.new("RGB", (_MARGIN + _COLUMNS * pitch, len(rows) * pitch + _GAP), "white")
    for number, (title, members, warns) in enumerate(rows):
        top, ink = _GAP + number * pitch, _WARNING if warns or not members else _INK
        _write(sheet, title, (8, top + _SIDE // 2 - _LINE - 4), _LINE + 6, _MARGIN - 16, ink)
        if not warns:
            _write(sheet, f"{len(members):,}", (8, top + _SIDE // 2 + 2), _LINE - 2, _MARGIN - 16, ink)
        for column, (example, picture) in enumerate(readable(spread(members, _COLUMNS))):
            left = _MARGIN + column * pitch
            sheet.paste(ImageOps.pad(Image.fromarray(picture), (_SIDE, _SIDE), color="#e9edf2"), (left, top))
            if caption := example.label if warns else example.signer:
                sheet.paste("white", (left, top + _SIDE - 16, left + _SIDE, top + _SIDE))
                _write(sheet, caption, (left, top + _SIDE - 16), 16, _SIDE, ink)
    with staged(path) as draft:
        sheet.save(draft, quality=88)


def _write(
    sheet: Image.Image, text: str, corner: tuple[int, int], height: int, widest: int, ink: str
) -> None:
    sheet.paste(ink, corner, Image.fromarray(np.asarray(lettering(text, height, widest))))
