"""Measures models on this machine. docs/bench.md describes the result's keys."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edge_sign.bench import machine
from edge_sign.bench.gpu import time_batches
from edge_sign.bench.quality import compare
from edge_sign.bench.samples import heat_maps, save_clips
from edge_sign.bench.timing import time_file
from edge_sign.bundle import Bundle
from edge_sign.dataset.data import Data, DataLike
from edge_sign.dataset.example import Example
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.opening import open_dataset
from edge_sign.errors import EdgeSignError
from edge_sign.evaluation import score
from edge_sign.isolation import CrashError, Worker
from edge_sign.progress import note, track
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.runtimes import own_runtime
from edge_sign.selection import confirming, runners


@dataclass(frozen=True)
class _Plan:
    runners: list[Runner]
    reference: Runner
    examples: list[Example]


def measure(
    models: Sequence[str | Path] = ("asl",),
    data: DataLike | None = None,
    runtime: str | None = None,
    precision: str | None = None,
    threads: int = 1,
    gpu_batches: bool = True,
) -> dict[str, Any]:
    """Every file of the models, on every installed runtime. Without `data` there is no accuracy.

    >>> write_report([measure(["asl"], Path("strangers.zip"))], Path("report"))  # doctest: +SKIP
    """
    bundles = [Bundle.open(model) for model in models]
    with ExitStack() as stack:
        examples = stack.enter_context(open_dataset(data)).examples if data else []
        plans = [_plan(bundle, examples, runtime, precision, threads) for bundle in bundles]
        before = machine.condition()
        results = [_measure(plan, bool(runtime), gpu_batches) for plan in plans]
    return {
        "machine": machine.describe(),
        "date": date.today().isoformat(),
        "threads": threads,
        "condition": {"before": before, "after": machine.condition()},
        "data": Data.of(data).name if data else None,
        "models": results,
    }


def _plan(
    bundle: Bundle, examples: list[Example], runtime: str | None, precision: str | None, threads: int
) -> _Plan:
    reference = runners(bundle, None, bundle.manifest.exports[0].precision, threads)[0]
    return _Plan(
        runners(bundle, runtime, precision, threads), reference, relabelled(examples, bundle.manifest.labels)
    )


def _measure(plan: _Plan, required: bool, gpu_batches: bool) -> dict[str, Any]:
    bundle = plan.reference.bundle
    note(f"Measuring {bundle.name}.")
    absent = {each.format for each in bundle.manifest.exports if not own_runtime(each.format).version()}
    skipped = {format: str(own_runtime(format).missing()) for format in sorted(absent)}
    recognizers = [Recognizer(plan.reference, explain=True)]
    for runner in plan.runners:
        try:
            recognizers += [Recognizer(runner, explain=True)] if runner != plan.reference else []
        except EdgeSignError as error:
            if required or not runner.runtime.gpu:
                raise
            skipped[runner.runtime.name] = str(error)
    evaluations = score(recognizers, plan.examples) if plan.examples else []
    reference = evaluations[0] if evaluations else None

    files = []
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        clips = save_clips(bundle, reference, Path(scratch))
        for index in track(range(len(recognizers)), "Timing", len(recognizers)):
            runner = recognizers[index].runner
            quality = compare(evaluations[index], reference) if reference else {}
            if reference and not bundle.has_float:
                quality |= {"loss": None, "loss_interval": None}
            files.append(_facts(runner) | _timed(runner, clips, gpu_batches and runner.runtime.gpu) | quality)
    return {
        "name": bundle.folder.resolve().name,
        "backbone": bundle.manifest.backbone,
        "count": reference.count if reference else None,
        "trained_on": reference.signers_among(bundle.manifest.trained_on) if reference else [],
        "files": files,
        "skipped": skipped,
        "heat_maps": heat_maps(recognizers),
    }


def _facts(runner: Runner) -> dict[str, Any]:
    export, second = runner.export, confirming(runner)
    return {
        "runtime": runner.runtime.name,
        "format": export.format,
        "precision": export.precision,
        "mixed": export.mixed,
        "passed": export.passed,
        "remark": export.remark,
        "bytes": sum(each.bundle.size(each.export) for each in (runner, second) if each),
        "confirmer": str(second) if second else None,
    }


def _timed(runner: Runner, clips: list[Path], batches: bool) -> dict[str, Any]:
    try:
        with Worker() as worker:
            timing = worker(time_file, runner, clips)
            return timing | {"gpu_batches": worker(time_batches, runner) if batches else None}
    except CrashError as error:
        raise EdgeSignError(f"Timing {runner} failed: {error}. Choose another --runtime.") from None
