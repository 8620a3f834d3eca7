"""Writes measurements as JSON, and as one HTML file that needs no network."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import TemplateError

from edge_sign.bench.advice import recommend
from edge_sign.bench.axes import percent_axis, time_axis
from edge_sign.errors import EdgeSignError
from edge_sign.pages import render
from edge_sign.staging import staged

FORMAT_VERSION = 1
JSON, HTML = "report.json", "report.html"
_MOST_BYTES = 100 * 10**6

Run = dict[str, Any]


def write_report(runs: Sequence[Run], folder: Path) -> None:
    """`runs` has one machine's measurements in each item. An earlier report in the folder is replaced."""
    refuse_other_reports(folder)
    runs = distinct(runs)
    with staged(folder / HTML) as page, staged(folder / JSON) as figures:
        fields = {"format_version": FORMAT_VERSION, "runs": runs}
        figures.write_text(json.dumps(fields, ensure_ascii=False, indent=1) + "\n", "utf-8")
        page.write_text(_page(runs), "utf-8")


def refuse_other_reports(folder: Path) -> None:
    """`train` and `eval` give their reports the same names."""
    if folder.exists() and not folder.is_dir():
        raise EdgeSignError(f"{folder} is a file. Give a folder for --out.")
    if (folder / JSON).is_file() and b'"runs":' not in (folder / JSON).read_bytes():
        raise EdgeSignError(f"{folder} holds the report of a run or an eval. Choose another folder.")


def distinct(runs: Sequence[Run]) -> list[Run]:
    """Merged reports may overlap."""
    return [run for index, run in enumerate(runs) if run not in runs[:index]]


def read_report(path: Path) -> list[Run]:
    """From a report.json, or the folder that holds one."""
    path = path / JSON if path.is_dir() else path
    if path.stat().st_size > _MOST_BYTES:
        raise EdgeSignError(f"{path} is over 100 MB. Give a {JSON} that `edge-sign bench` wrote.")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] != FORMAT_VERSION:
            raise EdgeSignError(f"{path} is from a newer release. Upgrade edge-sign.")
        _page([fields["runs"][0], *fields["runs"][1:]])  # whatever the page needs must be there
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, TemplateError):
        raise EdgeSignError(
            f"{path} is damaged, or is no report. Give a {JSON} that `edge-sign bench` wrote."
        ) from None
    return fields["runs"]


def _page(runs: Sequence[Run]) -> str:
    rows = [(run, model, file) for run in runs for model in run["models"] for file in model["files"]]
    scored = [file for run, _, file in rows if run["data"]]
    return render(
        Path(__file__).with_name("page") / HTML,
        runs=runs,
        rows=rows,
        recommend=recommend,
        number={id(file): number for number, (_, _, file) in enumerate(rows, 1)},
        id=id,
        across=time_axis([file["latency_ms"]["mean"] for file in scored]) if scored else None,
        up=percent_axis([end for file in scored for end in file["accuracy_interval"]]) if scored else None,
    )
