"""Results on standard output."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from edge_sign.text.alphabets import DELETE, effect_of

if TYPE_CHECKING:
    from edge_sign.evaluation import Evaluation
    from edge_sign.text.letter import Letter


def print_json(**fields: object) -> None:
    rounded = {key: round(value, 4) if isinstance(value, float) else value for key, value in fields.items()}
    print(json.dumps(rounded, ensure_ascii=False), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, width=200).print(table)


def accuracy_of(result: "Evaluation") -> str:
    low, high = result.interval
    pictures = f"{result.count} picture{'s' * (result.count != 1)}"
    return f"Accuracy: {result.accuracy:.1%} (95%: {low:.1%} to {high:.1%}) on {pictures}"


def points(loss: float, low: float, high: float) -> str:
    return f"{loss * 100:.1f} ({low * 100:.1f} to {high * 100:.1f})"


def print_letters(letters: Iterable["Letter"], as_json: bool, alphabet: Sequence[str]) -> str:
    """Print letters as they come, and return the text. However they end, the output is complete."""
    text = ""
    live = sys.stdout.isatty() or DELETE not in map(effect_of, alphabet)  # a file cannot take a letter back
    try:
        for written in letters:
            text = written.text
            if as_json:
                print_json(**asdict(written))
            elif live:
                print(written.letter.replace(DELETE, "\b \b"), end="", flush=True)
    finally:
        if as_json:
            print_json(text=text)
        elif text:
            print("" if live else text)
    if not text:
        print("No letter was held steadily enough to write.", file=sys.stderr)
    return text
