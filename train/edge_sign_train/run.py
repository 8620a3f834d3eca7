"""One training run, from a dataset to a bundle and its report."""

import os
import shutil
from pathlib import Path

from edge_sign.bundle import Bundle
from edge_sign.dataset.data import Data, DataLike
from edge_sign.dataset.opening import open_dataset
from edge_sign.evaluation import Evaluation
from edge_sign.progress import note
from edge_sign.runtimes import telemetry
from edge_sign.staging import refuse_taken
from edge_sign.stderr import silenced
from edge_sign_train.checkpoints import unfinished
from edge_sign_train.plan import make_plan
from edge_sign_train.recipe import Recipe
from edge_sign_train.reporting import Fold, report


def train(data: DataLike, out: str | Path, recipe: Recipe | None = None) -> Evaluation:
    """Train, and write a bundle and its report to `out`, which must be new or empty.

    A run that was stopped goes on from its last checkpoint, when it is asked for again.

    >>> train("digits.zip", "digits", Recipe(steps=1000)).accuracy  # doctest: +SKIP
    """
    data, out = Data.of(data), Path(out)
    data.refuse_inside(out)
    refuse_taken(out)
    with open_dataset(data) as dataset:
        plan = make_plan(recipe or Recipe(), out.resolve().name, data.name, dataset)
        telemetry.switch_off()
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
        with silenced():  # TensorFlow reports on its build and on absent GPUs, whatever its log level
            from edge_sign_train.bundling import finished_fold
            from edge_sign_train.hardware import Hardware
        hardware = Hardware(plan.recipe)
        with unfinished(out, plan.identity()) as work:
            folds: list[Fold] = []
            for number, split in enumerate(plan.splits, 1):
                if len(plan.splits) > 1:
                    note(f"Fold {number} of {len(plan.splits)}.")
                folds.append(finished_fold(plan, split, hardware, work / f"fold-{number}"))
            draft = _gathered([fold.bundle for fold in folds], work / "draft")
            evaluation = report(plan, folds, str(hardware), draft)
            draft.replace(out.resolve())
    return evaluation


def _gathered(bundles: list[Bundle], draft: Path) -> Path:
    """The first fold's model is the run's. Choosing the best would make its score too high."""
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(bundles[0].folder, draft)
    for bundle in bundles if len(bundles) > 1 else ():
        shutil.copytree(bundle.folder, draft / bundle.folder.name)
    return draft
