"""The gate and its repairs, on a small classifier built to collapse in int8 as MobileNetV3 does."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from edge_sign import EdgeSignError, Recognizer
from edge_sign.bundle import Bundle, Export, hashes
from edge_sign.dataset import open_dataset
from edge_sign.runtimes import SUFFIXES
from edge_sign_convert import building, gate, repair
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.importing import import_classifier
from edge_sign_convert.formats import open_format
from edge_sign_convert.gate import Answers, runner_for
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
    with open_dataset(signers) as examples:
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
    monkeypatch.setattr(repair, "_MOST_FLOAT_GROUPS", 1)
    export, draft = progress.repair.int8("tflite"), progress.gate.draft
    steps = [line.partition(":")[0] for line in capfd.readouterr().err.splitlines() if " int8, " in line]
    assert [step.split(", ")[1] for step in steps] == ["calibrated", "equalised", "equalised", "fine-tuned"]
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
    assert (quantizer.layers, quantizer.write(path), quantizer.write(path, [2])) == (5, False, True)


def test_fine_tuning_brings_int8_closer_to_float(progress, make_crops, tmp_path):
    draft, crops = progress.gate.draft, make_crops(24, 200, ("crop",))
    source, trial = draft.manifest.exports[0], Export("tried.tflite", "tflite", "int8")
    assert fine_tune(draft.folder / source.file, crops, [], tmp_path / "tuned.tflite")
    harm, reference = [], Answers.of(runner_for(draft, source), crops)
    for path in (draft.folder / source.file, tmp_path / "tuned.tflite"):
        open_format("tflite").quantizer(path, crops).write(draft.folder / trial.file)
        harm.append(Answers.of(runner_for(draft, trial), crops).divergence(reference))
    assert harm[1] < 0.7 * harm[0]
