"""The figures of a confusion matrix, with intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

from edge_sign.evaluation import Evaluation
from edge_sign.intervals import Interval, proportion
from edge_sign.text.alphabets import NOTHING, effect_of

MACRO = "macro: the mean over classes, each against the rest"
TITLES = {
    "accuracy": ("Accuracy", "micro: over pictures"),
    "balanced_accuracy": ("Balanced accuracy", "the mean of the classes' recalls"),
    "precision": ("Precision", MACRO),
    "recall": ("Recall", MACRO),
    "specificity": ("Specificity", MACRO),
    "f1": ("F1", MACRO),
    "iou": ("IoU", MACRO),
    "youden": ("Youden's index", MACRO),
    "yule_q": ("Yule's Q", MACRO),
    "mcc": ("MCC", "multiclass: over the whole confusion matrix"),
}
_DRAWS = 200
_BINS = 10
_FEWEST_SIGNERS = 3


@dataclass(frozen=True)
class Confusion:
    """The cells of a confusion matrix that are not empty. The class after the last stands for no hand."""

    labels: tuple[str, ...]
    truths: np.ndarray
    reads: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, evaluation: Evaluation, labels: tuple[str, ...]) -> "Confusion":
        numbers: dict[str | None, int] = {label: number for number, label in enumerate(labels)}
        numbers[None] = next((numbers[each] for each in labels if effect_of(each) == NOTHING), len(labels))
        rows = zip(evaluation.examples, evaluation.readings, evaluation.right, strict=True)
        pairs = [
            (numbers[each.label], numbers[each.label if right else read.label]) for each, read, right in rows
        ]
        cells, counts = np.unique(pairs, axis=0, return_counts=True)
        return cls(labels, cells[:, 0], cells[:, 1], counts)

    @property
    def present(self) -> np.ndarray:
        """The classes that have pictures. Only they are averaged."""
        return np.unique(self.truths)

    def by_class(self) -> dict[str, np.ndarray]:
        pair = self.truths, self.reads
        options = {"labels": self.present, "sample_weight": self.counts}
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(*pair, **options, zero_division=0)
        tn, fp, fn, tp = metrics.multilabel_confusion_matrix(*pair, **options).reshape(-1, 4).T
        specificity = _ratio(tn, tn + fp, 1)
        return {
            "precision": precision,
            "recall": recall,
            "specificity": specificity,
            "f1": f1,
            "iou": metrics.jaccard_score(*pair, **options, average=None, zero_division=0),
            "youden": recall + specificity - 1,
            "yule_q": _ratio(tp * tn - fp * fn, tp * tn + fp * fn, 0),
        }

    def overall(self) -> dict[str, float]:
        pair, figures = (
            (self.truths, self.reads),
            {name: each.mean() for name, each in self.by_class().items()},
        )
        figures["accuracy"] = metrics.accuracy_score(*pair, sample_weight=self.counts)
        figures["balanced_accuracy"] = figures["recall"]
        several = len(self.present) > 1
        figures["mcc"] = metrics.matthews_corrcoef(*pair, sample_weight=self.counts) if several else 0
        return {name: float(figures[name]) for name in TITLES}

    def redrawn(self, rng: np.random.Generator) -> "Confusion":
        """A draw of the Poisson bootstrap. It allows for an unseen error, or 100% would be certain."""
        first = rng.choice(self.present)
        second = rng.choice(self.present[self.present != first]) if len(self.present) > 1 else None
        truths, reads = (
            ([first], [len(self.labels)]) if second is None else ([first, second], [second, first])
        )
        counts = np.append(rng.poisson(self.counts), [rng.exponential() / len(truths)] * len(truths))
        cells = np.append(self.truths, truths), np.append(self.reads, reads), counts
        return Confusion(self.labels, *(each[counts > 0] for each in cells))


def summary(evaluation: Evaluation, confusion: Confusion) -> dict[str, dict[str, Any]]:
    """Each figure with its title, its averaging, and its 95% interval."""
    rng, values = np.random.default_rng(0), confusion.overall()
    draws = [list(confusion.redrawn(rng).overall().values()) for _ in range(_DRAWS)]
    ends = np.percentile(draws, (2.5, 97.5), axis=0).T.tolist()
    return {
        name: {
            "title": TITLES[name][0],
            "averaging": TITLES[name][1],
            "value": value,
            "interval": evaluation.interval if name == "accuracy" else (min(low, value), max(high, value)),
        }
        for (name, value), (low, high) in zip(values.items(), ends, strict=True)
    }


def classes(confusion: Confusion) -> dict[str, dict[str, Any]]:
    figures, rows = confusion.by_class(), {}
    for place, number in enumerate(confusion.present):
        count = int(confusion.counts[confusion.truths == number].sum())
        row = {name: float(each[place]) for name, each in figures.items()}
        interval = proportion(row["recall"] * count, count)
        rows[confusion.labels[number]] = {"count": count, **row, "recall_interval": interval}
    return rows


def groups(evaluation: Evaluation, attribute: str) -> dict[str, dict[str, Any]]:
    """The accuracy of each `signer` or `part`."""
    return {
        name: {"count": count, "accuracy": right / count, "interval": proportion(right, count)}
        for name, (right, count) in evaluation.tallies(attribute).items()
    }


def across_signers(evaluation: Evaluation) -> Interval | None:
    """The accuracy's interval when signers are resampled, and not pictures: what other people might score."""
    tallies = np.array(list(evaluation.tallies("signer").values()))
    if len(tallies) < _FEWEST_SIGNERS:
        return None
    draws = np.random.default_rng(0).integers(len(tallies), size=(10 * _DRAWS, len(tallies)))
    right, count = tallies[draws].sum(axis=1).T
    low, high = np.percentile(right / count, (2.5, 97.5)).tolist()
    return min(low, evaluation.interval[0]), max(high, evaluation.interval[1])


def calibration(evaluation: Evaluation) -> dict[str, Any] | None:
    """How far confidence can be believed, over the pictures that were given a label."""
    rows = zip(evaluation.readings, evaluation.right, strict=True)
    found = [
        (min(read.confidence, 1), right, read.accepted) for read, right in rows if read.label is not None
    ]
    if not found:
        return None
    confidence, right, accepted = map(np.array, zip(*found, strict=True))
    accuracies, confidences = calibration_curve(right, confidence, pos_label=True, n_bins=_BINS)
    _, counts = np.unique(np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], confidence), return_counts=True)
    return {
        "error": float(np.average(abs(accuracies - confidences), weights=counts)),
        "brier": float(metrics.brier_score_loss(right, confidence, pos_label=True)),
        "accepted": float(accepted.sum() / evaluation.count),
        "accepted_accuracy": float(right[accepted].mean()) if accepted.any() else None,
        "bins": [
            {"confidence": mean, "accuracy": accuracy, "count": count}
            for mean, accuracy, count in np.array([confidences, accuracies, counts], object).T.tolist()
        ],
    }


def _ratio(above: np.ndarray, below: np.ndarray, undefined: float) -> np.ndarray:
    return np.divide(above, below, out=np.full(len(above), float(undefined)), where=below > 0)
