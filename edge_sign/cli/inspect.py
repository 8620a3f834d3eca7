"""`edge-sign inspect`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from edge_sign.cli.options import Datasets, Json, LabelMap, Layout
from edge_sign.cli.printing import print_json
from edge_sign.dataset.data import Data
from edge_sign.errors import EdgeSignError

if TYPE_CHECKING:
    from edge_sign.dataset.inspection import Inspection

_SHEET = Path("edge-sign-sheet.jpg")


def inspect(
    data: Datasets,
    label_map: LabelMap = None,
    layout: Layout = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help=f"A new JPEG or PNG for the contact sheet; or {_SHEET}.")
    ] = None,
    sheet: Annotated[bool, Option(help="Whether to write a contact sheet.")] = True,
    sample: Annotated[int, Option(min=0, metavar="N", help="Pictures in which to look for a hand.")] = 500,
    json: Json = False,
) -> None:
    """Say what a dataset holds, and what is wrong with it."""
    from edge_sign.dataset import inspection
    from edge_sign.dataset.sheet import SUFFIXES

    dataset = Data(data, label_map, layout)
    if out and (out.exists() or out.suffix.lower() not in SUFFIXES):
        raise EdgeSignError(f"{out} exists, or is no picture's name. Give --out a new .jpg or .png file.")
    out = dataset.place_for(out, _SHEET, "contact sheet") if sheet else None
    found = inspection.inspect(dataset, out, sample)
    if not json:
        _print(found)
        if out:
            print(f"The contact sheet is {out}.")
        return
    print_json(
        images=found.images,
        classes=found.classes,
        signers=found.signers,
        duplicates=found.duplicates,
        unreadable=len(found.faults),
        layouts=found.layouts,
        parts=found.parts,
        balance=found.balance,
        near_duplicates=found.near_duplicates,
        clusters=found.clusters,
        searched=found.searched,
        no_hand=found.no_hand,
        leaks=[asdict(leak) for leak in found.leaks],
        two_labels=found.two_labels,
        copies=found.copies,
        left_out=dict(found.faults),
        sheet=out and str(out),
    )


def _print(found: "Inspection") -> None:
    print(
        f"{found.images:,} pictures in {len(found.classes)} classes, read as {' and '.join(found.layouts)}."
    )
    for title, counts in (("Classes", found.classes), ("Signers", found.signers), ("Parts", found.parts)):
        listed = ", ".join(f"{name} ({count:,})" for name, count in counts.items())
        print(f"{title}: {listed or 'none named'}.")
    print(f"Balance: the smallest class is {found.balance:.0%} of the largest.")
    print(
        f"Exact duplicates: {found.duplicates:,}{_such_as([' = '.join(each[:2]) for each in found.copies])}."
    )
    print(f"Near duplicates: {found.near_duplicates:,} more, which leaves {found.clusters:,} distinct.")
    both = [f"{each[0]} = {each[-1]}" for each in found.two_labels]
    print(f"One picture under two labels: {len(both):,}{_such_as(both)}.")
    print(f"No hand found: {len(found.no_hand):,} of {found.searched:,} searched{_such_as(found.no_hand)}.")
    for leak in found.leaks:
        signers = f" Signers in both: {', '.join(leak.signers)}." * bool(leak.signers)
        print(
            f"Leak: {len(leak.pictures):,} {leak.part} pictures are like {leak.source} pictures"
            f"{_such_as(leak.pictures)}.{signers}"
        )
    if len(found.parts) > 1 and not found.leaks:
        print("Leaks between parts: none.")
    print(f"Unreadable or unlabelled: {len(found.faults):,}.")
    for fault in found.faults:
        print(f"  {fault.message}")


def _such_as(names: list[str]) -> str:
    return f", such as {names[0]}" if names else ""
