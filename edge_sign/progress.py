"""Progress bars and notes on standard error, which leaves standard output to results."""

import os
import sys
from collections.abc import Generator, Iterable, Sequence
from typing import TextIO, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

T = TypeVar("T")
_stream: TextIO | None = None


def keep_stream() -> None:
    """Go on writing to the present standard error, even once that has been pointed elsewhere."""
    global _stream
    _stream = os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")


def note(message: str) -> None:
    """Tell the user something. File names and labels in it stay plain text."""
    Console(file=_stream, stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(
        message
    )


def note_each(title: str, messages: Sequence[str], most: int = 20) -> None:
    """A line for each of the first few, and a count of the rest."""
    for message in messages[:most]:
        note(f"{title}: {message}")
    if len(messages) > most:
        note(f"{title}: {len(messages) - most} more. `edge-sign inspect --json` lists all that are wrong.")


def track(items: Iterable[T], title: str, total: int) -> Generator[T, None, None]:
    """Yield the items under a progress bar; in a log, a line marks each tenth of a long job."""
    console = Console(file=_stream, stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns,
        console=console,
        refresh_per_second=2,
        redirect_stdout=False,
        redirect_stderr=_stream is None,
    ) as bar:
        task = bar.add_task(title, total=total)
        for done, item in enumerate(items, 1):
            yield item
            bar.advance(task)
            if not console.is_terminal and total >= 500 and done < total and done % (total // 10) == 0:
                note(f"{title}: {done}/{total} after {bar.tasks[0].elapsed:.0f} s")
