"""`edge-sign predict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from edge_sign.cli.options import Json, Model, Precision, Runtime, Threads
from edge_sign.cli.printing import print_json
from edge_sign.errors import EdgeSignError


def predict(
    paths: Annotated[list[Path], Argument(metavar="PATH...", readable=False, help="Pictures or folders.")],
    model: Model = "asl",
    runtime: Runtime = None,
    precision: Precision = None,
    threads: Threads = 1,
    json: Json = False,
) -> None:
    """Read the sign in each picture."""
    from edge_sign.recognizer import Recognizer
    from edge_sign.stills import read_stills

    failed = False
    with Recognizer(model, threads=threads, runtime=runtime, precision=precision) as recognizer:
        for path, result in read_stills(paths, recognizer):
            if isinstance(result, EdgeSignError):
                failed = True
                print(f"edge-sign: {result}", file=sys.stderr)
                if json:
                    print_json(file=str(path), error=str(result))
            elif json:
                fields = {name: getattr(result, name) for name in ("label", "text", "confidence", "accepted")}
                print_json(file=str(path), **fields)
            elif result.label is None:
                print(f"{path}: no hand")
            else:
                name = result.label if result.label == result.text else f"{result.text} ({result.label})"
                print(f"{path}: {name}, {result.confidence:.0%}{'' if result.accepted else ', unsure'}")
    if failed:
        raise Exit(1)
