"""Gives examples other labels: those of a label map, or of a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from edge_sign.dataset.example import Example
from edge_sign.dataset.names import key
from edge_sign.dataset.tables import column, read_table
from edge_sign.errors import EdgeSignError

_MOST_BYTES = 10**6
_HEADINGS = {("from", "to"), ("old", "new"), ("source", "target")}


@dataclass(frozen=True)
class LabelMap:
    rules: dict[tuple[str, str], str] = field(default_factory=dict)
    """From the keys of a label and of its dataset, which is empty for any, to the new label."""

    @classmethod
    def read(cls, path: Path) -> "LabelMap":
        """A table of `from`, `to` and perhaps `dataset`. The headings may be left out."""
        if path.stat().st_size > _MOST_BYTES:
            raise EdgeSignError(f"{path} is over 1 MB. Give a label map: a CSV of from and to.")
        content = path.read_bytes()
        rows = read_table(content, str(path), lambda cells: _are_headings(cells))[1:]
        rules: dict[tuple[str, str], str] = {}
        for line, cells in rows or read_table(content, str(path), lambda cells: len(cells) > 1):
            if len(cells) < 2:
                raise EdgeSignError(f"{path}, line {line}, has one cell. Write from,to, or from, to drop it.")
            old, new, dataset, *_ = *cells, ""
            if key(rules.setdefault((key(old), key(dataset).rstrip("/\\")), new)) != key(new):
                raise EdgeSignError(f"{path}, line {line}, maps {old!r} a second time. Keep one of the two.")
        if not rules:
            raise EdgeSignError(f"{path} maps no label. Give a CSV with the columns from and to.")
        return cls(rules)

    def rule_for(self, label: str, source: Path) -> tuple[str, str] | None:
        source = source.resolve()
        rules = ((key(label), key(dataset)) for dataset in (source.name, source.stem, ""))
        return next((rule for rule in rules if rule in self.rules), None)


def _are_headings(cells: list[str]) -> bool:
    return tuple(re.sub("label|class|name", "", column(cell)) for cell in cells[:2]) in _HEADINGS


def relabelled(examples: Sequence[Example], labels: Sequence[str]) -> list[Example]:
    """The examples under a model's own spelling of their classes."""
    spellings = {key(label): label for label in labels}
    if unknown := sorted(label for label in {each.label for each in examples} if key(label) not in spellings):
        raise EdgeSignError(
            f"The model has no class {unknown[0]!r}. Rename or drop it with --label-map, or choose a model "
            f"that knows it. This one has: {', '.join(labels[:40])}{', ...' if len(labels) > 40 else ''}."
        )
    return [
        each if (label := spellings[key(each.label)]) == each.label else replace(each, label=label)
        for each in examples
    ]
