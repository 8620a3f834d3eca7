"""Writes a classifier's first bundle, and holds it to the original."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import numpy as np
from jinja2 import Template

from edge_sign.bundle import CARD, FINDER, HEAD, Bundle, Export, Manifest, hashes
from edge_sign.dataset.example import Example
from edge_sign.dataset.reading import readable
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.runner import Runner
from edge_sign.runtimes import SUFFIXES
from edge_sign.sign.framing import frame_of, pixels_of
from edge_sign.sign.gradcam import GradCam
from edge_sign.sign.network import UPRIGHT, Classifier, Outputs, softmax
from edge_sign.text.alphabets import texts_for
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.original import Original
from edge_sign_convert.formats import translate
from edge_sign_convert.gate import matches

FINDER_MODEL = "asl"
_OPENERS = {
    ".keras": "from_tensorflow:open_keras",
    ".h5": "from_tensorflow:open_keras",
    ".safetensors": "from_tensorflow:open_timm",
    ".onnx": "from_onnx:open_onnx",
}
_CHECKED_PICTURES = 16


def opener_for(path: Path) -> str | None:
    """None if the path is not a classifier, and so may be a bundle."""
    if (path / "saved_model.pb").is_file():
        return "from_tensorflow:open_saved_model"
    if path.is_file() and path.suffix.lower() not in _OPENERS:
        raise EdgeSignError(
            f"{path} cannot be converted. Give a bundle's folder, a SavedModel, or a file ending in "
            f"{', '.join(_OPENERS)}. From PyTorch, export ONNX or save timm's weights with safetensors."
        )
    return _OPENERS[path.suffix.lower()] if path.is_file() else None


def fingerprint(path: Path, description: Description) -> str:
    """The same weights, read in another way, are another model."""
    files = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    settings = repr((replace(description, labels=None), description.class_names(()))).encode()
    return hashlib.sha256(b"".join(each.read_bytes() for each in files) + settings).hexdigest()


def add_finder(folder: Path) -> int:
    """Give a classifier's bundle the network that follows the hand for it, and return its input's side."""
    finder = Bundle.open(FINDER_MODEL)
    shutil.copyfile(finder.file(finder.manifest.exports[0].file), folder / f"{FINDER}.tflite")
    return finder.manifest.input_size


def import_classifier(
    path: Path, description: Description, examples: Sequence[Example], folder: Path
) -> Bundle:
    """Write the float file, and the head if it can be explained, into a folder."""
    labels = description.class_names([example.label for example in examples])
    original: Original = resolve_name(f"{__package__}.{opener_for(path)}")(path, description)
    export = Export(f"model-float32{SUFFIXES[original.format]}", original.format, "float32")
    original.export(folder / export.file)
    finder_size = add_finder(folder)
    height, width = original.shape
    from_pytorch = original.format == "onnx" or description.backbone
    manifest = Manifest(
        labels=labels,
        texts=texts_for(labels),
        backbone=description.backbone or "imported",
        input_size=height,
        input_width=None if width == height else width,
        exports=(export,),
        sha256=hashes(folder),
        reads=description.reads,
        finder_size=finder_size,
        original_sha256=fingerprint(path, description),
        resize=description.resize or ("antialias" if from_pytorch else "bilinear"),
    )
    runner = Runner.of(Bundle(folder, manifest))
    outputs = _checked_outputs(runner, original, description, examples)
    if head := _head(folder / export.file, outputs):
        head.save(folder / HEAD)
    else:
        note("It will have no heat map: its head is not an average pool followed by dense layers.")
    card = Template(Path(__file__).with_name("card.md.jinja").read_text("utf-8"), keep_trailing_newline=True)
    (folder / CARD).write_text(card.render(name=path.resolve().name, manifest=manifest), "utf-8")
    return Bundle(folder, replace(manifest, sha256=hashes(folder)))


def _checked_outputs(
    runner: Runner, original: Original, description: Description, examples: Sequence[Example]
) -> list[Outputs]:
    manifest, (matrix, offset) = runner.bundle.manifest, description.preprocessing(original.channels)
    try:
        network = Classifier(runner.load(("crop",), ("logits", "features")), original.shape)
        network.rehearse()
    except Exception:  # it has no features; each runtime says so in its own way
        network = Classifier(runner.load(("crop",), ("logits",)), original.shape)
    if (classes := len(network.rehearse().logits)) != len(manifest.labels):
        raise EdgeSignError(
            f"The model has {classes} outputs, but {description.labels or 'the dataset'} has "
            f"{len(manifest.labels)} classes. --labels needs a line for each output, in order."
        )
    outputs, gap = [], 0.0
    for _, picture in readable(examples[:: max(1, len(examples) // _CHECKED_PICTURES)]):
        pixels = pixels_of(manifest, picture, frame_of(manifest, picture, None))
        outputs.append(network(pixels, UPRIGHT))
        ours, theirs = softmax(outputs[-1].logits), original.probabilities(pixels[None] @ matrix + offset)
        gap = max(gap, abs(ours - theirs).max())
        if not matches(ours, theirs):
            raise EdgeSignError(
                "The converted model does not answer as the original does. Try another export of it."
            )
    note(f"Its probabilities are within {gap:.0e} of the original's, on {len(outputs)} pictures.")
    return outputs


def _head(float32: Path, outputs: list[Outputs]) -> GradCam | None:
    import onnx

    from edge_sign_convert.classifiers.heads import read_head

    if not outputs or outputs[0].features.ndim != 3:
        return None
    with TemporaryDirectory() as scratch, suppress(Exception):  # a model that ONNX cannot hold still runs
        translate(float32, "onnx", path := Path(scratch, "model.onnx"))
        head = read_head(onnx.load(path), outputs[0].features.shape[-1])
        if head and matches(
            np.array([head.sums(each.features)[-1] for each in outputs]),
            np.array([each.logits for each in outputs]),
        ):
            return head
    return None
