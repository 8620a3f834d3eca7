"""`edge-sign eval`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from edge_sign.cli.options import Json, Model, Precision, Runtime, Threads
from edge_sign.cli.printing import print_json


def evaluate(
    data: Annotated[Path, Argument(help="A folder or zip: <class>/ or <signer>/<class>/.")],
    model: Model = "asl",
    runtime: Runtime = None,
    precision: Precision = None,
    threads: Threads = 1,
    json: Json = False,
) -> None:
    """Score a model on labelled pictures. A hand that is not found is an error."""
    from edge_sign import evaluation
    from edge_sign.recognizer import Recognizer

    with Recognizer(model, threads=threads, runtime=runtime, precision=precision) as recognizer:
        result, runner = evaluation.evaluate(recognizer, data), recognizer.runner
    signers, confusions = result.by("signer"), result.confusions()
    trained_on = sorted(set(signers) & set(runner.bundle.manifest.trained_on))
    if json:
        print_json(
            accuracy=result.accuracy,
            count=result.count,
            interval=result.interval,
            unreadable=result.unreadable,
            runtime=runner.runtime.name,
            precision=runner.export.kind,
            signers=signers,
            trained_on=trained_on,
            classes=result.by("label"),
            confusions=confusions,
        )
        return
    low, high = result.interval
    print(
        f"Accuracy: {result.accuracy:.1%} (95%: {low:.1%} to {high:.1%}) "
        f"on {result.count} pictures, with {runner}."
    )
    if result.unreadable:
        print(f"{result.unreadable} more could not be read.")
    if signers:
        print("Signers:", ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in signers.items()))
    if trained_on:
        print(f"The model was trained on {len(trained_on)} of these signers, so strangers will score lower.")
    if confusions:
        print(
            "Errors:", ", ".join(f"{truth} as {read or 'no hand'} ({n})" for truth, read, n in confusions[:8])
        )
