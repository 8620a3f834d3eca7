"""A division of a dataset, and the file in which a run keeps it."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from edge_sign.dataset.example import Example
from edge_sign.dataset.names import PARTS, key
from edge_sign.errors import EdgeSignError

SPLIT = "split.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Split:
    """`validation` calibrates, and may stop training. `test` plays no part in it."""

    method: str
    training: list[Example]
    validation: list[Example]
    test: list[Example] = field(default_factory=list)

    @property
    def parts(self) -> dict[str, list[Example]]:
        return dict(zip(PARTS, (self.training, self.validation, self.test), strict=True))

    @property
    def scored(self) -> list[Example]:
        return self.test or self.validation

    @property
    def signers(self) -> tuple[str, ...]:
        """Those who are scored, and not trained on."""
        return tuple(sorted(signers_of(self.scored) - signers_of(self.training)))

    def listing(self) -> dict[str, dict[str, str]]:
        """For each part, its examples' names and digests."""
        return {name: {each.name: each.digest() for each in part} for name, part in self.parts.items()}

    def write(self, path: Path, seed: int) -> None:
        fields = {"format_version": FORMAT_VERSION, "method": self.method, "seed": seed, **self.listing()}
        path.write_text(json.dumps(fields, ensure_ascii=False, indent=1) + "\n", "utf-8", "backslashreplace")

    @classmethod
    def read(cls, path: Path, examples: Sequence[Example], whole: bool = True) -> "Split":
        """The same division of these examples, which must hold the `whole` of it, under the same names.

        Otherwise it is that of as many as it had, under any names.
        """
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] != FORMAT_VERSION:
                raise EdgeSignError(f"{path} is from a newer release. Upgrade edge-sign.")
            named = {(key(name), digest): part for part in PARTS for name, digest in fields[part].items()}
            split = cls(str(fields["method"]), [], [], [])
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise EdgeSignError(f"{path} is damaged, or is no split. Give a run's {SPLIT}.") from None
        copied = {} if whole else {digest: part for (_, digest), part in reversed(named.items())}
        parts = split.parts
        for example in examples:
            if part := named.get((key(example.name), digest := example.digest())) or copied.get(digest):
                parts[part].append(example)
        if whole and sum(map(len, parts.values())) < len(named):
            raise EdgeSignError(
                f"{path} divides other pictures than these. Give the same data as its run had."
            )
        return split

    @classmethod
    def of_run(cls, folder: Path, examples: Sequence[Example]) -> "Split":
        """Those of the examples that a model's run had, if the model's folder still says."""
        with suppress(OSError, EdgeSignError):
            return cls.read(folder / SPLIT, examples, whole=False)
        return cls("", [], [])

    def marked(self, examples: Sequence[Example]) -> list[Example]:
        """The examples, with their parts in this split. If it has none of them, they keep their own."""
        parts = {example.name: name for name, part in self.parts.items() for example in part}
        return [replace(example, part=parts.get(example.name)) if parts else example for example in examples]


def signers_of(examples: Iterable[Example]) -> set[str]:
    return {example.signer for example in examples if example.signer}
