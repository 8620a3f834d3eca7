import json

import pytest

from edge_sign import EdgeSignError, Recognizer
from edge_sign.bundle import CARD, HEAD, MANIFEST, Bundle


def test_a_bundle_runs_from_anywhere(bundle_copy, drawn):
    assert Recognizer(bundle_copy).read(drawn("L")).label == "L"


@pytest.mark.parametrize("family", ["", "-mobilenetv3", "-efficientnet"])
@pytest.mark.parametrize("alphabet", ["asl", "arsl"])
def test_starters_are_whole_and_have_a_full_card(alphabet, family):
    bundle = Bundle.open(alphabet + family)
    assert bundle.name == alphabet + family
    assert family[1:] in bundle.manifest.backbone
    assert all(bundle.file(each).stat().st_size for each in bundle.manifest.sha256)
    card = (bundle.folder / CARD).read_text("utf-8")
    assert all(part in card for part in ("## Data", "Licence", "## Method", "## New signers", "## Limits"))


@pytest.mark.parametrize("name", [MANIFEST, HEAD, "model-float32.tflite", f"asl-efficientnet/{HEAD}"])
@pytest.mark.parametrize("damage", ["missing", "truncated"])
def test_a_damaged_file_is_named(bundle_copy, name, damage):
    path = bundle_copy / name
    path.unlink() if damage == "missing" else path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(EdgeSignError, match=name):
        Recognizer(bundle_copy, explain=True, precision="float32")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "Upgrade"),
        ({"texts": ["A"]}, "one text for each label"),
        ({"labels": ["A"], "texts": ["A"]}, "numbers of labels"),
        ({"reads": "minds"}, "must read"),
        ({"input_size": 10**6}, "pixels a side"),
        ({"temperature": 0}, "temperature"),
        ({"accept_threshold": "high"}, "damaged"),
        ({"input_size": 64}, "damaged"),
        ({"confirmer": ".."}, "own folder"),
        ({"confirmer": "gone"}, "is missing"),
        ({"rejects": False}, "confirmer does not fit"),
        ({"exports": []}, "no file to run"),
        ({"sha256": {"../outside": ""}}, "own folder"),
    ],
)
def test_a_manifest_that_makes_no_sense_is_refused(bundle_copy, change, cause):
    path = bundle_copy / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(EdgeSignError, match=cause):
        Recognizer(bundle_copy)


def test_a_manifest_saved_by_notepad_opens(bundle_copy):
    path = bundle_copy / MANIFEST
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert Bundle.open(bundle_copy).manifest == Bundle.open("asl").manifest


def test_a_bundle_from_before_rejection_reads_as_it_did(bundle_copy, drawn):
    fields = json.loads((bundle_copy / "manifest.json").read_text())
    del fields["rejects"], fields["confirmer"], fields["unconfirmed"]
    (bundle_copy / "manifest.json").write_text(json.dumps(fields))
    reading = Recognizer(bundle_copy).read_still(drawn("L"))
    assert (reading.label, reading.accepted, reading.likely) == ("L", True, False)
    assert reading.probabilities.sum() == pytest.approx(1)


def test_a_starter_in_int8_alone_says_what_it_cannot_do(cli, signers):
    model = "asl-mobilenetv3"
    assert cli("predict", signers, "--model", model, "--runtime", "onnx").refused("edge-sign convert")
    assert cli("train", signers, "--from", model, "--out", "mine").refused("no trainable weights")
    (measured,) = cli("bench", "--model", model, "--data", signers, "--json").lines
    assert (measured["precision"], measured["loss"]) == ("int8", None)
