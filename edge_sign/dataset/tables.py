"""Tables as spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice

from edge_sign.errors import EdgeSignError

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_MOST_TITLE_ROWS = 20


def as_text(content: bytes, name: str, errors: str = "strict") -> str:
    """UTF-8 or UTF-16. In an older code page one byte may be Æ or ئ, and nothing says which."""
    try:
        return content.decode(json.detect_encoding(content), errors)
    except UnicodeDecodeError:
        raise EdgeSignError(f"{name} is not in UTF-8. Save it as UTF-8, or as CSV UTF-8.") from None


def column(heading: str) -> str:
    """`File Name` and `file_name` are both `filename`."""
    return re.sub(r"[\W_]", "", heading.casefold())


def read_table(content: bytes, name: str, is_first: Callable[[list[str]], bool]) -> list[Row]:
    """The rows from the first that `is_first` knows, which also shows the delimiter. Without one, none."""
    glimpse = as_text(content[:100_000], name, errors="replace")
    try:
        for delimiter in ",;\t|":
            for skipped, (_, cells) in enumerate(islice(_rows(glimpse, delimiter), _MOST_TITLE_ROWS)):
                if is_first(cells):
                    return list(islice(_rows(as_text(content, name), delimiter), skipped, None))
    except csv.Error as error:
        raise EdgeSignError(f"{name} is damaged ({error}). Save it again as CSV.") from None
    return []


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text.replace("\0", ""), ""), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells
