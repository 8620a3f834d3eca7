"""Makes a format's int8 file, with ever stronger remedies until one passes the accuracy gate."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from edge_sign.bundle import Export, parts
from edge_sign.progress import note
from edge_sign.runtimes import SUFFIXES
from edge_sign_convert.centring import centre
from edge_sign_convert.crops import Crops
from edge_sign_convert.equalising import equalise
from edge_sign_convert.formats import Quantizer, open_format, translate
from edge_sign_convert.gate import Answers, Gate, runner_for

# Where groups of layers end, as shares of the network. Early layers are the likeliest to be sensitive.
_GROUP_ENDS = (0, 0.05, 0.12, 0.2, 0.3, 0.45, 0.6, 0.75, 0.92, 1)
_MOST_FLOAT_SHARE = 0.3  # of the weights; beyond it, float16 is smaller
_PROBE_CROPS = 200


class Repair:
    """What one format learns about the network, the next reuses: they share its layers."""

    def __init__(self, gate: Gate, calibration: Crops, scratch: Path) -> None:
        self._gate, self._crops, self._scratch = gate, calibration, scratch
        self._folder, self._float = gate.draft.folder, gate.draft.manifest.exports[0]
        self._ranking: list[int] = []

    def int8(self, format: str) -> Export:
        """The first file that passes or, failing that, the one closest to float."""
        trial, best = Export(f"trial{SUFFIXES[format]}", format, "int8"), None
        path, kept = self._folder / trial.file, self._scratch / trial.file
        for method, quantizer, floats in self._attempts(trial):
            export = replace(trial, method=method, mixed=quantizer.write(path, floats))
            export = self._gate.judge(export, hurry=True)
            note(f"{format} int8, {method}: {export.remark or 'passed.'}")
            if not best or export.passed or export.gate["agreement"] > best.gate["agreement"]:
                best = export
                _move(path, kept)
            if export.passed:
                break
        assert best
        for part in parts(path):
            part.unlink(missing_ok=True)
        best = replace(best, file=f"model-int8{'-mixed' * best.mixed}{path.suffix}")
        _move(kept, self._folder / best.file)
        return best if best.passed else self._gate.judge(best)

    def _attempts(self, trial: Export) -> Iterator[tuple[str, Quantizer, list[int]]]:
        format, source = trial.format, self._folder / self._float.file
        quantizer, method = self._quantizer(source, format), "calibrated"
        yield method, quantizer, []
        editable = self._float.format == "tflite"
        if editable:
            equalised, method = self._scratch / "equalised.tflite", "equalised"
            if not equalised.exists():
                equalise(source, self._crops, equalised)
                centre(equalised, self._crops, equalised)
            quantizer = self._quantizer(equalised, format)
            yield method, quantizer, []
        self._ranking = self._ranking or self._rank(trial, quantizer)
        layers = quantizer.layers
        floats: list[int] = []
        for group in (_groups(layers)[number] for number in self._ranking):
            if group and _share(layers, [*floats, *group]) <= _MOST_FLOAT_SHARE:
                floats = [*floats, *group]
                yield f"{method}, {len(floats)} of {len(layers)} layers in float", quantizer, floats
        if editable and (tuned := self._tuned(equalised, floats)):
            method = f"fine-tuned, {len(floats)} of {len(layers)} layers in float"
            yield method, self._quantizer(tuned, format), floats

    def _quantizer(self, float32: Path, format: str) -> Quantizer:
        path = self._scratch / f"to-quantize{SUFFIXES[format]}"
        translate(float32, format, path)
        return open_format(format).quantizer(path, self._crops)

    def _rank(self, trial: Export, quantizer: Quantizer) -> list[int]:
        """Groups of layers, by the harm that each does when it alone is rounded, against its size."""
        draft, layers, worth = self._gate.draft, quantizer.layers, {}
        reference = Answers.of(runner_for(draft, self._float), self._crops, _PROBE_CROPS)
        for number, group in enumerate(_groups(layers)):
            if group:
                quantizer.write(self._folder / trial.file, set(range(len(layers))) - set(group))
                harm = Answers.of(runner_for(draft, trial), self._crops, _PROBE_CROPS).divergence(reference)
                worth[number] = harm / (_share(layers, group) + 0.05)
        return sorted(worth, key=worth.__getitem__, reverse=True)

    def _tuned(self, equalised: Path, floats: list[int]) -> Path | None:
        from edge_sign_convert.tuning import fine_tune  # it loads TensorFlow

        tuned = self._scratch / "tuned.tflite"
        return tuned if tuned.exists() or fine_tune(equalised, self._crops, floats, tuned) else None


def _share(layers: list[int], chosen: Iterable[int]) -> float:
    return sum(layers[each] for each in chosen) / sum(layers)


def _groups(layers: list[int]) -> list[range]:
    return [range(*ends) for ends in pairwise(np.ceil(np.multiply(_GROUP_ENDS, len(layers))).astype(int))]


def _move(source: Path, destination: Path) -> None:
    for old, new in zip(parts(source), parts(destination), strict=True):
        shutil.move(old, new)
