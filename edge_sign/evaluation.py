"""Scores models on labelled pictures, from the raw picture: a hand that is not found is an error."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean

from edge_sign.arrays import Rgb
from edge_sign.dataset.data import Data, DataLike
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.names import key
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.reading import examine, workers_for
from edge_sign.dataset.split import Split
from edge_sign.errors import EdgeSignError
from edge_sign.intervals import Interval, paired_difference, proportion
from edge_sign.progress import note_each
from edge_sign.recognizer import Recognizer
from edge_sign.sign.reading import Reading
from edge_sign.staging import refuse_taken, staged
from edge_sign.text.alphabets import NOTHING, effect_of


@dataclass(frozen=True)
class Evaluation:
    """A reading for each take of each example that could be read."""

    examples: list[Example]
    readings: list[Reading]
    faults: list[Fault] = field(default_factory=list)
    takes: int = 1
    trained: int = 0
    """How many of the pictures the model is known to have been trained on."""

    @property
    def unreadable(self) -> int:
        """Files that were left out."""
        return len(self.faults)

    @cached_property
    def right(self) -> list[bool]:
        """No hand is the right answer only for a class named `nothing`."""
        return [
            effect_of(each.label) == NOTHING if read.label is None else each.label == read.label
            for each, read in zip(self.examples, self.readings, strict=True)
        ]

    @property
    def count(self) -> int:
        """Of pictures. Intervals go by this, since the takes of one picture are not independent."""
        return len(self.examples) // self.takes

    @property
    def accuracy(self) -> float:
        return fmean(self.right)

    @property
    def interval(self) -> Interval:
        return proportion(sum(self.right) / self.takes, self.count)

    def tallies(self, attribute: str) -> dict[str, tuple[int, int]]:
        """Right answers and readings, for each `label`, `signer` or `part`."""
        groups = defaultdict(list)
        for example, right in zip(self.examples, self.right, strict=True):
            groups[getattr(example, attribute)].append(right)
        return {name: (sum(group), len(group)) for name, group in groups.items() if name}

    def by(self, attribute: str) -> dict[str, float]:
        """Accuracy for each `label`, `signer` or `part`."""
        return {name: right / count for name, (right, count) in self.tallies(attribute).items()}

    def signers_among(self, names: Iterable[str]) -> list[str]:
        known = set(map(key, names))
        return sorted(signer for signer in self.tallies("signer") if key(signer) in known)

    def confusions(self) -> list[tuple[str, str | None, int]]:
        """Each true label with what it was read as, commonest first."""
        rows = zip(self.examples, self.readings, self.right, strict=True)
        errors = Counter((each.label, read.label) for each, read, right in rows if not right)
        return [(truth, read, count) for (truth, read), count in errors.most_common()]

    def loss_against(self, reference: "Evaluation") -> tuple[float, Interval]:
        """The accuracy lost against another model on the same pictures, with its paired interval."""
        changes = Counter(before - after for before, after in zip(reference.right, self.right, strict=True))
        lost, gained = changes[1] / self.takes, changes[-1] / self.takes
        return (lost - gained) / self.count, paired_difference(lost, gained, self.count)


def evaluate(recognizer: Recognizer, data: DataLike, report: str | Path | None = None) -> Evaluation:
    """Score a model on a dataset. `report` is a new folder for its report, which needs scikit-learn.

    >>> evaluate(Recognizer("asl"), "strangers.zip").accuracy  # doctest: +SKIP
    """
    data = Data.of(data)
    if report:
        data.refuse_inside(Path(report))
        refuse_taken(Path(report))
    with open_dataset(data) as dataset:
        examples = relabelled(dataset.examples, recognizer.labels)
        split = Split.of_run(recognizer.runner.bundle.folder, examples)
        (result,) = score([recognizer], split.marked(examples))
        result = replace(result, faults=[*dataset.faults, *result.faults], trained=len(split.training))
        if report:
            from edge_sign.report.mistakes import worst_errors
            from edge_sign.report.writing import write_report

            with staged(Path(report)) as draft:
                errors = worst_errors(result, recognizer.runner)
                write_report(draft, data.name, result, recognizer.runner, errors)
    return result


def score(
    recognizers: Sequence[Recognizer], examples: Sequence[Example], takes: int = 1, quiet: bool = False
) -> list[Evaluation]:
    """Score several models, decoding each picture once.

    Each further take trims another hundredth off the picture's top and left. The sign is the same, but
    near ties fall anew, so that chance counts for less in a comparison on few pictures.
    """

    def readings(own: Sequence[Recognizer], _: Example, picture: Rgb) -> list[list[Reading]]:
        height, width = picture.shape[:2]
        trimmed = (picture[take * height // 100 :, take * width // 100 :] for take in range(takes))
        return [[recognizer.read_still(each) for recognizer in own] for each in trimmed]

    runners = [recognizer.runner for recognizer in recognizers]
    spare = (
        0 if any(each.runtime.gpu for each in runners) else workers_for(len(examples)) // runners[0].threads
    )
    explains = [recognizer.explains for recognizer in recognizers]
    twins = (
        [Recognizer(runner, explain=explain) for runner, explain in zip(runners, explains, strict=True)]
        for _ in range(spare - 1)
    )
    faults: list[Fault] = []
    workers = [partial(readings, own) for own in (recognizers, *twins)]
    results = list(examine(examples, workers, faults, None if quiet else "Scoring"))
    note_each("Left out", [fault.message for fault in faults])
    if not results:
        raise EdgeSignError("None of the pictures to score could be read. Copy the dataset again.")
    read = [example for example, _ in results for _ in range(takes)]
    rows = [row for _, each in results for row in each]
    return [Evaluation(read, list(column), faults, takes) for column in zip(*rows, strict=True)]
