"""The gate and its repairs, on a small classifier built to collapse in int8 as MobileNetV3 does."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from edge_sign import EdgeSignError, Recognizer
from edge_sign.bundle import Bundle, hashes
from edge_sign.dataset.opening import open_dataset
from edge_sign.runtimes import SUFFIXES
from edge_sign.runtimes.litert import LiteRt
from edge_sign_convert import building, gate
from edge_sign_convert.centring import centre
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.importing import import_classifier
from edge_sign_convert.formats import open_format
from edge_sign_convert.keras_export import export_graph
from edge_sign_convert.tuning import fine_tune


@pytest.fixture(scope="module")
def progress(signers, tmp_path_factory):
    keras.utils.set_random_seed(0)
    layers, scratch = keras.layers, tmp_path_factory.mktemp("repair")
    first, second = layers.Conv2D(8, 3, activation="relu"), layers.Conv2D(24, 3, 2, activation="relu")
    head = [layers.Conv2D(32, 3, 2, activation="relu"), layers.GlobalAveragePooling2D(), layers.Dense(3)]
    model = keras.Sequential([keras.Input((24, 24, 3)), first, second, *head])
    pictures = tf.keras.utils.image_dataset_from_directory(
        signers / "mid", image_size=(24, 24), interpolation="area", verbose=False
    )
    x, y = next(iter(pictures))
    model.compile(keras.optimizers.Adam(0.01), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    model.fit(np.tile(x / 127.5 - 1, (8, 1, 1, 1)), np.tile(y, 8), epochs=60, verbose=0)
    gain = np.ones(8, np.float32)
    gain[np.argmax(np.std(first(x / 127.5 - 1), axis=(0, 1, 2)))] = (
        60  # the same function, with one loud channel
    )
    first.set_weights([each * gain for each in first.get_weights()])
    second.kernel.assign(second.kernel / gain[:, None])
    model.save(scratch / "loud.keras")
    (folder := scratch / "bundle").mkdir()
    with open_dataset(signers) as dataset:
        examples = dataset.examples
        draft = import_classifier(
            scratch / "loud.keras", Description(normalisation="-1..1"), examples, folder
        )
        made = building.begin(draft, examples, scratch)
        for format in SUFFIXES:
            building.add_format(made, format, ())
        yield made


@pytest.mark.parametrize("format", SUFFIXES)
def test_a_collapse_is_noticed_and_repaired(progress, format, capfd):
    export = progress.repair.int8(format)
    assert f"{format} int8, calibrated: It " in capfd.readouterr().err
    assert export.passed
    assert export.method.startswith("equalised")
    assert export.mixed == ("in float" in export.method) == ("mixed" in export.file)


def test_a_file_that_nothing_repairs_is_marked_and_never_the_default(progress, monkeypatch, capfd):
    monkeypatch.setattr(gate, "LEAST_AGREEMENT", 1.01)
    export, draft = progress.repair.int8("tflite"), progress.gate.draft
    steps = [line.partition(":")[0] for line in capfd.readouterr().err.splitlines() if " int8, " in line]
    assert list(dict.fromkeys(step.split(", ")[1] for step in steps)) == [
        "calibrated",
        "equalised",
        "fine-tuned",
    ]
    assert not export.passed
    assert "agrees with float" in export.remark

    exports = (draft.manifest.exports[0], export)
    replace(draft.manifest, exports=exports, sha256=hashes(draft.folder)).write(draft.folder)
    assert Recognizer(draft.folder).runner.export == exports[0]
    assert Recognizer(draft.folder, precision="int8").runner.export.file == export.file
    assert "failed the accuracy gate" in capfd.readouterr().err
    replace(Bundle.open(draft.folder).manifest, exports=(export,)).write(draft.folder)
    with pytest.raises(EdgeSignError, match="passed the accuracy gate"):
        Recognizer(draft.folder)


@pytest.mark.parametrize("format", SUFFIXES)
def test_a_file_with_a_float_layer_says_so(progress, make_crops, tmp_path, format):
    source = progress.gate.draft.folder / f"model-float32{SUFFIXES[format]}"
    quantizer, path = (
        open_format(format).quantizer(source, make_crops(24, 8, ("crop",))),
        tmp_path / source.name,
    )
    assert (len(quantizer.layers), quantizer.write(path), quantizer.write(path, [2])) == (5, False, True)


def test_a_classifier_goes_without_a_format_whose_converter_refuses_it(progress, monkeypatch):
    def refuse(_source, _format, path):
        path.with_suffix(".partial").touch()
        raise ValueError("No Op registered\nfor TFL_CUMSUM")

    monkeypatch.setattr(building, "translate", refuse)
    made = building.add_format(replace(progress, exports=[], missing={}), "onnx", ["int8"])
    assert not made.exports
    assert "No Op registered for TFL_CUMSUM" in made.missing["onnx"]
    assert not list(progress.gate.draft.folder.glob("*.partial"))


def tune(source, crops, path):
    assert fine_tune(source, crops, [], path)


@pytest.mark.parametrize("remedy", [centre, tune])
def test_coarsely_rounded_weights_are_made_up_for(make_crops, tmp_path, remedy):
    keras.utils.set_random_seed(0)
    coarse = keras.layers.Conv2D(8, 3, 2)
    model = keras.Sequential([keras.Input((24, 24, 4)), coarse, keras.layers.GlobalAveragePooling2D()])
    coarse.kernel.assign(coarse.kernel * np.float32([1, 1, 1, 40])[:, None])  # on a channel that is always 0

    def read(crop):
        return {
            "logits": model(tf.nn.conv2d(tf.cast(crop, tf.float32), tf.eye(3, 4, (1, 1)) / 255, 1, "VALID"))
        }

    crops, paths = make_crops(24, 200, ("crop",)), [tmp_path / f"{name}.tflite" for name in range(4)]
    export_graph(read, [tf.TensorSpec((1, 24, 24, 3), tf.uint8, name="crop")], paths[0])
    remedy(paths[0], crops, paths[1])
    for float32, int8 in zip(paths[:2], paths[2:], strict=True):
        open_format("tflite").quantizer(float32, crops).write(int8)
    wanted, _, plain, tuned = (np.array([LiteRt(path)(crop) for crop in crops.pixels[:20]]) for path in paths)
    assert abs(tuned - wanted).mean() < 0.6 * abs(plain - wanted).mean()
