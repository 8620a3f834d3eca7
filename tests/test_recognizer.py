import numpy as np
import pytest

from edge_sign import EdgeSignError, Recognizer


@pytest.mark.parametrize("letter", "BCILVWY")
def test_either_hand_reads_the_same(recognizer, drawn, letter):
    for picture in (drawn(letter), drawn(letter)[:, ::-1]):
        reading = recognizer.read_still(picture)
        assert (reading.label, reading.text, reading.accepted) == (letter, letter, True)


def test_a_reading_is_consistent(recognizer, drawn):
    reading = recognizer.read(drawn("L"))
    assert reading.probabilities.sum() == pytest.approx(1)
    assert reading.probabilities[recognizer.labels.index("L")] == reading.confidence
    assert reading.heatmap.min() >= 0
    assert reading.heatmap.max() == 1
    assert Recognizer().read(drawn("L")).heatmap is None


def test_a_tight_picture_of_a_hand_is_read(recognizer, drawn):
    points = recognizer.read_still(drawn("Y")).landmarks
    (left, top, _), (right, bottom, _) = points.min(axis=0).astype(int), points.max(axis=0).astype(int)
    assert (
        recognizer.read_still(drawn("Y")[top - 15 : bottom + 15 : 3, left - 15 : right + 15 : 3]).label == "Y"
    )


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (2, 3000)])
@pytest.mark.parametrize("levels", [(0, 1), (255, 256), (0, 256)])
def test_no_hand_no_letter(recognizer, drawn, shape, levels):
    recognizer.read(drawn("L"))
    reading = recognizer.read(np.random.default_rng(0).integers(*levels, (*shape, 3), np.uint8))
    assert (reading.label, reading.heatmap, reading.accepted) == (None, None, False)


@pytest.mark.parametrize(
    "frame",
    [None, np.zeros((9, 9), np.uint8), np.zeros((9, 9, 4), np.uint8), np.zeros((9, 9, 3)), np.uint8([[[]]])],
)
def test_a_frame_of_the_wrong_kind_is_refused(recognizer, frame):
    with pytest.raises(EdgeSignError, match="frame must be"):
        recognizer.read(frame)


def test_a_closed_recognizer_says_so(recognizer, empty_room):
    recognizer.close()
    with pytest.raises(EdgeSignError, match="closed"):
        recognizer.read(empty_room)
