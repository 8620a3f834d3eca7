"""`edge-sign bench`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from edge_sign.cli.options import Json, LabelMap, Layout, Threads
from edge_sign.cli.printing import points, print_json, print_table
from edge_sign.dataset.data import Data
from edge_sign.errors import EdgeSignError
from edge_sign.runtimes import PRECISIONS, RUNTIMES


def bench(
    reports: Annotated[
        list[Path] | None,
        Argument(metavar="[REPORT]...", help="With --compare: report.json files, or their folders."),
    ] = None,
    model: Annotated[
        list[str] | None, Option(metavar="asl|arsl|PATH", help="By default asl. Repeatable.")
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option(metavar="DATA", help="Labelled pictures. Repeatable. Without them, only speed."),
    ] = None,
    label_map: LabelMap = None,
    layout: Layout = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the report.")] = Path("edge-sign-bench"),
    compare: Annotated[bool, Option("--compare", help="Merge reports, and measure nothing.")] = False,
    runtime: Annotated[str | None, Option(metavar="|".join(RUNTIMES), help="Measure only this.")] = None,
    precision: Annotated[str | None, Option(metavar="|".join(PRECISIONS), help="Measure only this.")] = None,
    threads: Threads = 1,
    json: Json = False,
) -> None:
    """Measure each format and precision, and write report.html and report.json."""
    from edge_sign.bench.advice import recommend
    from edge_sign.bench.measuring import measure
    from edge_sign.bench.report import HTML, distinct, read_report, refuse_other_reports, write_report

    if compare != bool(reports) or (compare and (model or data or runtime or precision)):
        raise EdgeSignError(
            "Either measure, as in `bench --model asl`, or merge, as in `bench --compare pi gpu`."
        )
    if reports:
        runs = distinct([run for report in reports for run in read_report(report)])
    else:
        refuse_other_reports(out)
        dataset = Data(data, label_map, layout) if data else None
        if dataset:
            dataset.refuse_inside(out)
        runs = [measure(model or ["asl"], dataset, runtime, precision, threads)]
    write_report(runs, out)
    for run in runs:
        files = [(each["name"], file) for each in run["models"] for file in each["files"]]
        if json:
            for name, file in files:
                print_json(model=name, processor=run["machine"]["processor"], **file)
            continue
        print(f"{run['machine']['processor']}:")
        headings = "Model", "File", "MB", "Median ms", "99th", "Accuracy", "Points lost (95%)"
        print_table(headings[: 7 if run["data"] else 5], [_row(name, file) for name, file in files])
        for best, file in recommend(run):
            print(f"Recommended: {best['name']}, {_kind(file)}.")
    if not json:
        print(f"The report is {out / HTML}.")


def _kind(file: dict[str, Any]) -> str:
    notes = " (mixed)" * file["mixed"] + ", failed the gate" * (not file["passed"])
    return f"{file['runtime']} {file['precision']}{notes}"


def _row(name: str, file: dict[str, Any]) -> list[str]:
    latency = file["latency_ms"]
    row = [
        name,
        _kind(file),
        f"{file['bytes'] / 1e6:.1f}",
        f"{latency['median']:.2f}",
        f"{latency['p99']:.2f}",
    ]
    if "accuracy" in file:
        lost = "no float file" if file["loss"] is None else points(file["loss"], *file["loss_interval"])
        row += [f"{file['accuracy']:.1%}", lost]
    return row
