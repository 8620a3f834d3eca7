"""Writes an evaluation as report.json, and as one HTML file that needs no network."""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from edge_sign.evaluation import Evaluation
from edge_sign.pages import render
from edge_sign.report import metrics
from edge_sign.runner import Runner

FORMAT_VERSION = 1
JSON, HTML = "report.json", "report.html"


def write_report(
    folder: Path,
    data: str,
    evaluation: Evaluation,
    runner: Runner,
    errors: Sequence[Mapping[str, Any]],
    training: Mapping[str, Any] | None = None,
    name: str | None = None,
) -> None:
    """`errors` are from `worst_errors`; only the page has their pictures. docs/reports.md has the keys."""
    manifest = runner.bundle.manifest
    confusion = metrics.Confusion.of(evaluation, manifest.labels)
    cells = zip(confusion.truths.tolist(), confusion.reads.tolist(), confusion.counts.tolist(), strict=True)
    fields = {
        "format_version": FORMAT_VERSION,
        "date": date.today().isoformat(),
        "data": data,
        "model": name or runner.bundle.folder.resolve().name,
        "backbone": manifest.backbone,
        "file": str(runner),
        "accuracy": evaluation.accuracy,
        "count": evaluation.count,
        "metrics": metrics.summary(evaluation, confusion),
        "interval_across_signers": metrics.across_signers(evaluation),
        "trained_on": [] if training else evaluation.signers_among(manifest.trained_on),
        "trained": evaluation.trained,
        "classes": metrics.classes(confusion),
        "signers": metrics.groups(evaluation, "signer"),
        "parts": {} if training else metrics.groups(evaluation, "part"),
        "confusion": {"labels": [*manifest.labels, None], "cells": list(cells)},
        "calibration": metrics.calibration(evaluation),
        "worst_errors": [{key: each for key, each in error.items() if key != "jpegs"} for error in errors],
        "left_out": dict(evaluation.faults),
        "training": training,
    }
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps(fields, ensure_ascii=False, indent=1) + "\n"
    (folder / JSON).write_text(text, "utf-8", "backslashreplace")
    page = render(Path(__file__).with_name("page") / HTML, **fields, errors=errors)
    (folder / HTML).write_text(page, "utf-8", "backslashreplace")
