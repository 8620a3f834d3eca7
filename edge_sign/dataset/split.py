"""A division of a dataset, and the file in which a run keeps it."""

import hashlib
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

    def write(self, path: Path, seed: int) -> None:
        fields = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "seed": seed,
            "fingerprint": fingerprint(each for part in self.parts.values() for each in part),
            **{name: [example.name for example in part] for name, part in self.parts.items()},
        }
        path.write_text(json.dumps(fields, ensure_ascii=False, indent=1) + "\n", "utf-8", "backslashreplace")

    @classmethod
    def read(cls, path: Path, examples: Sequence[Example]) -> "Split":
        """The same division of these examples, which must be the pictures that it was made of."""
        by_name = {key(example.name): example for example in examples}
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] != FORMAT_VERSION:
                raise EdgeSignError(f"{path} is from a newer release. Upgrade edge-sign.")
            parts = [[by_name.get(key(name)) for name in fields[part]] for part in PARTS]
            method, expected = str(fields["method"]), fields["fingerprint"]
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise EdgeSignError(f"{path} is damaged, or is no split. Give a run's {SPLIT}.") from None
        found = [list(filter(None, part)) for part in parts]
        if fingerprint(each for part in found for each in part) != expected:
            raise EdgeSignError(
                f"{path} divides other pictures than these. Give the same data as its run had."
            )
        return cls(method, *found)

    @classmethod
    def of_run(cls, folder: Path, examples: Sequence[Example]) -> "Split | None":
        """The split that a model was trained under, if it was trained on these pictures."""
        with suppress(OSError, EdgeSignError):
            return cls.read(folder / SPLIT, examples)
        return None

    def marked(self, examples: Sequence[Example]) -> list[Example]:
        """The examples, each with its part in this split, if it has one."""
        parts = {example.name: name for name, part in self.parts.items() for example in part}
        return [replace(example, part=parts.get(example.name)) for example in examples]


def signers_of(examples: Iterable[Example]) -> set[str]:
    return {example.signer for example in examples if example.signer}


def fingerprint(examples: Iterable[Example]) -> str:
    """Of names and file sizes, which tell one dataset's `A/1.jpg` from another's without decoding it."""
    files = sorted((key(example.name), example.path.stat().st_size) for example in examples)
    return hashlib.sha256(ascii(files).encode()).hexdigest()
