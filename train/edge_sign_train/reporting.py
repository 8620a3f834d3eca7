"""What a run's report says of its split and its training."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath
from statistics import fmean, stdev
from typing import Any

from edge_sign.bundle import Bundle
from edge_sign.dataset.split import Split, signers_of
from edge_sign.evaluation import Evaluation
from edge_sign.report.mistakes import MOST, worst_errors
from edge_sign.report.writing import write_report
from edge_sign.runner import Runner
from edge_sign_train.checkpoints import History
from edge_sign_train.plan import Plan
from edge_sign_train.schedules import best_check

_SCORED_ON = {
    "cluster": "They are whole clusters of near duplicates, held out together.",
    "given": "They are those that the dataset itself holds out.",
    "random": "They are a random tenth, as in the papers.",
    "k-fold": "They were held out at random, as in the papers.",
}


@dataclass(frozen=True)
class Fold:
    split: Split
    bundle: Bundle
    evaluation: Evaluation
    history: History
    remarks: list[str]


def report(plan: Plan, folds: Sequence[Fold], device: str, folder: Path) -> Evaluation:
    """Folds that score different pictures are pooled. If they share a test part, the first is shown."""
    shared = folds[0].split.scored == folds[-1].split.scored
    shown = folds[:1] if shared else folds
    evaluation = Evaluation(
        [example for fold in shown for example in fold.evaluation.examples],
        [reading for fold in shown for reading in fold.evaluation.readings],
        plan.faults,
    )
    errors = [each for fold in shown for each in worst_errors(fold.evaluation, Runner.of(fold.bundle))]
    accuracies = [fold.evaluation.accuracy for fold in folds]
    leaked = {
        each.name for fold in shown for each in plan.survey.leaks(fold.split.training, fold.split.scored)
    }
    clean = [
        right
        for each, right in zip(evaluation.examples, evaluation.right, strict=True)
        if each.name not in leaked
    ]
    training = {
        "split": folds[0].split.method,
        "scored_on": scored_on(shown[0].split)
        if len(shown) == 1
        else f"Each was held out in one of {len(folds)} folds.",
        "leaked": len(leaked),
        "accuracy_without_leaks": fmean(clean) if clean else None,
        "warnings": [
            *dict.fromkeys(each for fold in shown for each in _doubts(plan, fold.split)),
            *_leak_warning(len(leaked), clean),
            *folds[0].remarks,
        ],
        "device": device,
        "recipe": {name: _without_folders(value) for name, value in asdict(plan.recipe).items()},
        "mean_accuracy": fmean(accuracies),
        "deviation": stdev(accuracies) if len(folds) > 1 else None,
        "folds": [_described(fold, plan) for fold in folds],
    }
    errors.sort(key=lambda error: -error["confidence"])
    write_report(
        folder, plan.data, evaluation, Runner.of(folds[0].bundle), errors[:MOST], training, plan.name
    )
    return evaluation


def scored_on(split: Split) -> str:
    if split.signers and split.method not in ("random", "k-fold"):
        return f"They are of signers not trained on ({', '.join(split.signers)})."
    return _SCORED_ON.get(split.method, "")


def _doubts(plan: Plan, split: Split) -> list[str]:
    doubts = []
    if signers_of(split.scored) & (signers_of(split.training) | plan.seen):
        doubts.append("Some of their signers were trained on, so strangers will score lower.")
    elif not all(example.signer for example in split.scored):
        doubts.append(
            "Without signers' names, one person may be on both sides, and strangers may score lower."
        )
    for bundle in plan.elders:
        theirs = Split.of_run(bundle.folder, split.scored)
        if theirs.training:
            doubts.append(
                f"{bundle.folder.resolve().name} was trained on some of them, so the score is too high."
            )
    return doubts


def _leak_warning(leaked: int, clean: list[bool]) -> list[str]:
    others = f" The other {len(clean):,} score {fmean(clean):.1%}." if clean else ""
    return (
        [f"{leaked:,} of them have a near duplicate among the training pictures.{others}"] if leaked else []
    )


def _described(fold: Fold, plan: Plan) -> dict[str, Any]:
    curve = fold.history.curve
    return {
        **{name: len(part) for name, part in fold.split.parts.items()},
        "signers": fold.split.signers,
        "accuracy": fold.evaluation.accuracy,
        "best_step": curve[best_check(curve)].step if plan.recipe.patience else None,
        **asdict(fold.history),
    }


def _without_folders(value: object) -> object:
    """A report never says where a file lay."""
    if isinstance(value, tuple):
        return list(map(_without_folders, value))
    return PurePath(value).name if isinstance(value, str | PurePath) else value
