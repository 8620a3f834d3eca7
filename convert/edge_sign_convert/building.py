"""The steps of a conversion. They run in a worker process, and write into a draft bundle."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.bundle import CARD, FINDER, PALMS, Bundle, Export, hashes, parts
from edge_sign.dataset.example import Example
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.split import Split
from edge_sign.errors import gist
from edge_sign.hand.pretrained import PALM_DETECTOR
from edge_sign.progress import note
from edge_sign.recognizer import Recognizer
from edge_sign.runtimes import SUFFIXES
from edge_sign_convert.crops import cut_crops
from edge_sign_convert.dequantising import dequantise
from edge_sign_convert.formats import open_format, reachable, translate
from edge_sign_convert.gate import Gate, runner_for
from edge_sign_convert.holdout import hold_out
from edge_sign_convert.repair import Repair

_CALIBRATION_CROPS, _GATE_CROPS = 2400, 2000  # the first also serve for fine-tuning
_INT8_CROPS = 30, 600  # for a model that comes in int8, and so is not calibrated again


@dataclass
class Progress:
    """What has been made so far, and what is needed to make the rest."""

    gate: Gate
    repair: Repair
    exports: list[Export] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)


def copy_source(bundle: Bundle, folder: Path) -> Bundle:
    """A draft with a bundle's float model, and without anything that was converted from it."""
    first, *others = bundle.manifest.exports
    derived = {part.name for export in others for part in parts(Path(export.file))}
    for name in bundle.manifest.sha256:
        if name not in derived and (Path(name).stem not in (PALMS, FINDER) or name.endswith(".tflite")):
            shutil.copyfile(bundle.file(name), folder / name)
    if (bundle.folder / CARD).is_file():
        shutil.copyfile(bundle.folder / CARD, folder / CARD)
    return Bundle(folder, replace(bundle.manifest, exports=(first,), sha256=hashes(folder)))


def begin(draft: Bundle, examples: Sequence[Example], scratch: Path, run: Path | None = None) -> Progress:
    """Cut the crops, and score the float model. `run` is the folder that training wrote it to."""
    source = draft.manifest.exports[0]
    examples = relabelled(examples, draft.manifest.labels)
    holdout = hold_out(examples, draft.manifest, Split.of_run(run, examples) if run else None)
    _add_finders(draft, source.format)
    recognizer = Recognizer(runner_for(draft, source))
    counts = (_CALIBRATION_CROPS, _GATE_CROPS) if draft.has_float else _INT8_CROPS
    calibration = cut_crops(recognizer, holdout.calibration, counts[0], scratch / "calibration.npy")
    held = cut_crops(recognizer, holdout.scored, counts[1], scratch / "gate.npy")
    gate = Gate(draft, holdout.scored, holdout.whose, held)
    return Progress(gate, Repair(gate, calibration, scratch))


def add_format(progress: Progress, format: str, precisions: Collection[str]) -> Progress:
    """Write and judge one format's files."""
    draft, suffix = progress.gate.draft, SUFFIXES[format]
    source = draft.manifest.exports[0]
    if not reachable(format, source.format):
        progress.missing[format] = f"no route leads there from {source.format}"
        return progress
    note(f"Making {format}.")
    float32 = Export(f"model-float32{suffix}", format, "float32")
    if format != source.format:
        with _unless_unsupported(progress, format):
            _translate(draft, format, draft.folder / float32.file)
        if format in progress.missing:
            return progress
        _add_finders(draft, format)
    elif not draft.has_float:
        progress.exports.append(progress.gate.judge(source))
        return progress
    progress.exports.append(progress.gate.judge(float32))
    if "float16" in precisions:
        with _unless_unsupported(progress, f"{format} float16"):
            float16 = Export(f"model-float16{suffix}", format, "float16")
            open_format(format).write_float16(draft.folder / float32.file, draft.folder / float16.file)
            progress.exports.append(progress.gate.judge(float16))
    if "int8" in precisions and draft.has_float:
        with _unless_unsupported(progress, f"{format} int8"):
            progress.exports.append(progress.repair.int8(format))
    return progress


def _translate(draft: Bundle, format: str, path: Path) -> None:
    source = draft.folder / draft.manifest.exports[0].file
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        if not draft.has_float:
            dequantise(source, source := Path(scratch, source.name))
        translate(source, format, path)


@contextmanager
def _unless_unsupported(progress: Progress, name: str) -> Iterator[None]:
    """A user's classifier may have an operator that a converter lacks. It then goes without those files."""
    draft = progress.gate.draft
    before = set(draft.folder.iterdir())
    try:
        yield
    except Exception as error:  # the converters' errors share no other base
        full = isinstance(error, OSError) or shutil.disk_usage(draft.folder).free < draft.size(
            draft.manifest.exports[0]
        )
        if full or draft.manifest.reads == "tracked":
            raise
        progress.missing[name] = f"its converter refused the model ({gist(error)})"
        for path in set(draft.folder.iterdir()) - before:
            path.unlink()


def _add_finders(draft: Bundle, format: str) -> None:
    """Put what finds the hand into this format too, so that a machine needs only one runtime."""
    if format != "tflite":
        for stem, source in ((PALMS, PALM_DETECTOR), (FINDER, draft.folder / f"{FINDER}.tflite")):
            if source.exists():
                translate(source, format, draft.folder / f"{stem}{SUFFIXES[format]}")
