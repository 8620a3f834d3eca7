"""`edge-sign eval`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from edge_sign.cli.options import Datasets, Json, LabelMap, Layout, Model, Precision, Runtime, Threads
from edge_sign.cli.printing import accuracy_of, print_json
from edge_sign.dataset.data import Data
from edge_sign.errors import EdgeSignError
from edge_sign.staging import refuse_taken

if TYPE_CHECKING:
    from edge_sign.evaluation import Evaluation

_REPORT = Path("edge-sign-eval")
_NEEDS = "A report needs the report extra: pip install '.[report]'."


def evaluate(
    data: Datasets,
    model: Model = "asl",
    label_map: LabelMap = None,
    layout: Layout = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help=f"A new folder for the report; or {_REPORT}.")
    ] = None,
    report: Annotated[bool, Option(help="Whether to write report.html and report.json.")] = True,
    runtime: Runtime = None,
    precision: Precision = None,
    threads: Threads = 1,
    json: Json = False,
) -> None:
    """Score a model on labelled pictures. A hand that is not found is an error."""
    from edge_sign import evaluation
    from edge_sign.recognizer import Recognizer

    dataset, able = Data(data, label_map, layout), bool(find_spec("sklearn"))
    if out:
        refuse_taken(out)
        if not able:
            raise EdgeSignError(_NEEDS)
    out = dataset.place_for(out, _REPORT, "report") if report and able else None
    with Recognizer(model, threads=threads, runtime=runtime, precision=precision) as recognizer:
        result, runner = evaluation.evaluate(recognizer, dataset, out), recognizer.runner
    trained_on = result.signers_among(runner.bundle.manifest.trained_on)
    if json:
        print_json(
            accuracy=result.accuracy,
            count=result.count,
            interval=result.interval,
            unreadable=result.unreadable,
            runtime=runner.runtime.name,
            precision=runner.export.kind,
            signers=result.by("signer"),
            trained_on=trained_on,
            trained=result.trained,
            classes=result.by("label"),
            parts=result.by("part"),
            confusions=result.confusions(),
            report=out and str(out),
        )
        return
    print(f"{accuracy_of(result)}, with {runner}.")
    _print_details(result, trained_on)
    if out or (report and not able):
        print(f"The report is {out / 'report.html'}." if out else _NEEDS)


def _print_details(result: "Evaluation", trained_on: list[str]) -> None:
    if result.unreadable:
        print(f"{result.unreadable} more could not be read.")
    for title, scores in (("Parts", result.by("part")), ("Signers", result.by("signer"))):
        if scores:
            print(f"{title}:", ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in scores.items()))
    if result.trained:
        print(
            f"The model was trained on {result.trained} of these pictures, so this is no score for strangers."
        )
    elif trained_on:
        print(f"The model was trained on {len(trained_on)} of these signers, so strangers will score lower.")
    if confusions := result.confusions()[:8]:
        print("Errors:", ", ".join(f"{truth} as {read or 'no hand'} ({n})" for truth, read, n in confusions))
