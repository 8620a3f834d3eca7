from dataclasses import replace
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

from edge_sign import EdgeSignError, Recognizer
from edge_sign.bundle import HEAD, Bundle
from edge_sign.dataset.opening import open_dataset
from edge_sign.runner import Runner
from edge_sign.sign.framing import frame_of, pixels_of
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.importing import import_classifier, opener_for

PYTORCH = Path(__file__).with_name("pytorch")
layers = keras.layers


def classifier(shape, pool):
    keras.utils.set_random_seed(0)
    head = [
        layers.Dense(12, "silu"),
        layers.BatchNormalization(),
        layers.Dense(8, "relu"),
        layers.Dense(3, "softmax"),
    ]
    return keras.Sequential([keras.Input(shape), layers.Conv2D(8, 3, 4, name="map"), pool, *head])


@pytest.fixture
def imported(signers, tmp_path):
    def run(path, **description):
        (folder := tmp_path / "bundle").mkdir(exist_ok=True)
        with open_dataset(signers) as dataset:
            return import_classifier(path, Description(**description), dataset.examples, folder)

    return run


@pytest.mark.parametrize(
    ("name", "shape", "description", "prepare"),
    [
        ("m.keras", (32, 32, 3), {"normalisation": "-1..1", "reads": "hand"}, lambda x: x / 127.5 - 1),
        ("m.h5", (24, 40, 1), {"normalisation": "0..1"}, lambda x: x @ [[0.299], [0.587], [0.114]] / 255),
        (
            "saved",
            (32, 32, 3),
            {"normalisation": "0.4,0.5,0.6/0.2", "bgr": True},
            lambda x: (x[..., ::-1] / 255 - (0.4, 0.5, 0.6)) / 0.2,
        ),
    ],
)
def test_it_answers_and_explains_as_the_original_does(
    imported, drawn, tmp_path, name, shape, description, prepare
):
    model = classifier(shape, layers.GlobalAveragePooling2D())
    model.export(tmp_path / name, verbose=False) if name == "saved" else model.save(tmp_path / name)
    bundle = imported(tmp_path / name, **description)
    reading = Recognizer(Runner.of(bundle), explain=True).read(drawn("V"))
    assert (reading.crop.side == 640) == ("reads" not in description)
    x = features = model.get_layer("map")(
        np.float32(prepare(pixels_of(bundle.manifest, drawn("V"), reading.crop)))[None]
    )
    with tf.GradientTape() as tape:
        tape.watch(features)
        for layer in model.layers[1:-1]:
            x = layer(x)
        logits = (x @ model.layers[-1].kernel + model.layers[-1].bias)[0]
        score = logits["LVY".index(reading.label)]
    assert reading.probabilities == pytest.approx(tf.nn.softmax(logits).numpy(), abs=1e-4)
    heat = np.maximum(features.numpy()[0] @ tape.gradient(score, features).numpy()[0].mean(axis=(0, 1)), 0)
    assert reading.heatmap == pytest.approx(heat / heat.max(), abs=0.01)


def test_an_unpooled_head_runs_with_no_heat_map_and_nothing_is_accepted_without_a_hand(
    imported, drawn, empty_room, tmp_path
):
    model = classifier((32, 32, 3), layers.Flatten())
    model.layers[-1].bias.assign([0, 50, 0])
    model.save(tmp_path / "flat.keras")
    recognizer = Recognizer(Runner.of(imported(tmp_path / "flat.keras", normalisation="0..1")), explain=True)
    hand, room = (recognizer.read_still(each) for each in (drawn("V"), empty_room))
    assert (hand.label, hand.accepted, hand.heatmap) == ("V", True, None)
    assert (room.label, room.accepted) == ("V", False)
    assert recognizer.read(empty_room).label is None


def test_both_of_pytorchs_exporters_give_the_same_model(imported, cli, signers, drawn, tmp_path):
    bundle = imported(PYTORCH / "torchscript.onnx", normalisation="imagenet", input_size=32)
    bundle.manifest.write(bundle.folder)
    result = cli(
        "convert", PYTORCH / "dynamo.onnx", "--data", signers, "--out", "out", "--normalisation", "imagenet"
    )
    assert result.status == 0, result.err
    assert "no tflite files" in result.out
    assert "with onnx, openvino." in result.out
    expected = Runner.of(bundle).load(("crop",), ("logits", "features"))
    recognizer = Recognizer(tmp_path / "out", explain=True, runtime="openvino", precision="float32")
    reading = recognizer.read(drawn("L"))
    logits, features = expected(pixels_of(bundle.manifest, drawn("L"), reading.crop))
    assert HEAD in bundle.manifest.sha256
    assert reading.heatmap.shape == features.shape[:2]
    assert reading.probabilities == pytest.approx(tf.nn.softmax(logits).numpy(), abs=1e-4)
    wrong = "--data", signers, "--out", "out", "--normalisation", "0..1"
    assert cli("convert", PYTORCH / "dynamo.onnx", *wrong).refused("these settings")
    assert cli("bench", "--model", "out", "--runtime", "onnx", "--precision", "int8").status == 0


def test_timm_weights_need_the_right_backbone(imported, tmp_path):
    weights = load_file(hf_hub_download("timm/mobilenetv3_small_100.lamb_in1k", "model.safetensors"))
    weights |= {name: weights[name][:3].copy() for name in ("classifier.weight", "classifier.bias")}
    save_file(weights, path := tmp_path / "tuned.safetensors")
    with pytest.raises(EdgeSignError, match="--backbone"):
        imported(path, backbone="efficientnet-b0", input_size=64)
    assert HEAD in imported(path, backbone="mobilenetv3-small", input_size=64).manifest.sha256


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ({"input_size": 32}, "--normalisation"),
        ({"normalisation": "0..1"}, "--input-size"),
        ({"normalisation": "0.5,0.5/1", "input_size": 32}, "3 channels"),
    ],
)
def test_what_the_file_does_not_say_is_asked_for(imported, description, cause):
    with pytest.raises(EdgeSignError, match=cause):
        imported(PYTORCH / "torchscript.onnx", **description)


@pytest.mark.parametrize("resize", ["bilinear", "nearest", "area"])
def test_a_picture_is_resized_as_tensorflow_resizes_it(resize):
    picture = np.random.default_rng(0).integers(256, size=(100, 150, 3), dtype=np.uint8)
    manifest = replace(Bundle.open("asl").manifest, reads="picture", input_size=32, resize=resize)
    ours = pixels_of(manifest, picture, frame_of(manifest, picture, None))
    assert ours == pytest.approx(np.float32(tf.image.resize(picture, (32, 32), resize)), abs=1)


def test_bad_files_are_refused(imported, tmp_path):
    for name in ("a.keras", "a.onnx", "a.pt"):
        (tmp_path / name).write_bytes(b"junk" * 9)
        with pytest.raises(EdgeSignError, match=name):
            opener_for(tmp_path / name) and imported(tmp_path / name, normalisation="0..1")
    (labels := tmp_path / "labels.txt").write_text("L\nV\nY\nW\n")
    with pytest.raises(EdgeSignError, match="3 outputs"):
        imported(PYTORCH / "dynamo.onnx", normalisation="0..1", labels=labels)


@pytest.mark.parametrize("text", ["ل\nb c", "\ufeffل \r\nb c\r\n\r\n", "0 ل\n1 b c\n"])
def test_labels_as_people_save_them(tmp_path, text):
    (path := tmp_path / "labels.txt").write_bytes(text.encode())
    assert Description(labels=path).class_names([]) == ("ل", "b c")
