import numpy as np
import pytest

from edge_sign import Recognizer
from edge_sign.bundle import Bundle
from edge_sign.confirmer import SHARE, Confirmer
from edge_sign.selection import confirming, runners
from edge_sign.sign.network import SignNetwork


@pytest.fixture
def large_passes(recognizer, spy):
    """Counts the confirmer's passes over some frames."""
    calls, size = spy(SignNetwork, "__call__"), Bundle.open("asl-efficientnet").manifest.input_size

    def count(frames):
        calls.clear()
        labels = [recognizer.read(frame).label for frame in frames]
        return sum(network.size == size for network in calls), labels[-1]

    return count


def test_each_pose_is_confirmed_both_ways_and_a_long_hold_now_and_then(large_passes, drawn):
    assert large_passes([drawn("L")] * 2) == (2, "L")
    assert large_passes(np.roll(drawn("L"), 3 * step, axis=1) for step in range(20)) == (0, "L")
    assert large_passes([drawn("Y")] * 20) == (2, "Y")
    assert large_passes([drawn("Y")] * 90) == (2, "Y")


def test_a_disputed_sign_is_looked_at_again(large_passes, drawn, monkeypatch):
    monkeypatch.setattr(Confirmer, "_agrees", lambda *_: False)
    assert large_passes([drawn("L")] * 20) == (5, "L")


def test_an_unsure_confirmer_cannot_have_its_own_letter_written(recognizer, drawn, monkeypatch):
    def read(**chances):
        weighed = np.float32([*(chances.get(label, 0) for label in recognizer.labels), 0])
        monkeypatch.setattr(Confirmer, "weigh", lambda *_: weighed)
        reading = recognizer.read(drawn("L"))
        return reading.label, reading.accepted or reading.likely

    assert [read(L=0.6, Y=0.4), read(L=0.4, Y=0.6), read(L=0.1, Y=0.9)] == [
        ("L", True),
        ("Y", False),
        ("Y", True),
    ]


def test_a_hand_that_never_steadies_is_left_to_the_small_network(large_passes, drawn):
    large_passes([drawn("L")])
    assert large_passes([drawn("B"), drawn("A")] * 10) == (0, "A")


@pytest.mark.parametrize("letters", ["UR", "UV", "VK", "AS", "SE"])
def test_a_verdict_does_not_outlast_its_sign(large_passes, drawn, letters):
    assert [large_passes([drawn(letter)] * 10)[1] for letter in letters * 2] == list(letters * 2)


def test_a_stills_score_is_both_networks_together(recognizer, drawn, changed):
    def with_no_sign(reading):
        return np.append(reading.probabilities, 1 - reading.probabilities.sum())

    picture, runner = drawn("N"), recognizer.runner
    large = with_no_sign(Recognizer(confirming(runner)).read_still(picture))
    small = with_no_sign(Recognizer(changed(runner, unconfirmed=recognizer.labels)).read_still(picture))
    joint = large**SHARE * small ** (1 - SHARE)
    assert with_no_sign(recognizer.read_still(picture)) == pytest.approx(joint / joint.sum(), abs=1e-3)
    assert abs(large - small).max() > 0.01

    kept = Recognizer(changed(runner, unconfirmed=("N",))).read_still(picture).probabilities
    assert kept[recognizer.labels.index("N")] == pytest.approx(small[recognizer.labels.index("N")])


def test_training_makes_a_confirmer_and_converting_converts_it(confirmed, signers, drawn, tmp_path):
    from edge_sign_convert.conversion import convert

    inner = confirmed.confirmer().manifest
    assert inner.backbone == "efficientnet-lite0-hand"
    assert not set(inner.trained_on) & set(confirmed.manifest.validated_on)
    confirmed.copy(tmp_path / "model")
    bundle = convert(tmp_path / "model", signers, tmp_path / "model", None, ["tflite"], ["float16"]).bundle
    assert bundle.files()
    assert [confirming(each).export.precision for each in runners(bundle)] == ["float32", "float16"]
    assert Recognizer(bundle.folder, precision="float16").read_still(drawn("Y")).label == "Y"


@pytest.mark.parametrize(
    ("options", "pictures", "expected"),
    [({}, 27, True), ({}, 28, False), ({"confirm": False}, 27, False), ({"start": "asl"}, 27, False)],
)
def test_only_a_plain_run_on_enough_pictures_gets_one(signers, monkeypatch, options, pictures, expected):
    from edge_sign.dataset.opening import open_dataset
    from edge_sign_train import plan
    from edge_sign_train.recipe import Recipe

    monkeypatch.setattr(plan, "_FEWEST_CONFIRMED", pictures)
    with open_dataset(signers) as dataset:
        assert plan.make_plan(Recipe(**options), "model", "data", dataset).recipe.confirm == expected
