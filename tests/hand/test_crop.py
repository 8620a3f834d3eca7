import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_sign.bundle import HANDSHAPES, Bundle
from edge_sign.hand.crop import MARGIN, Crop, inverse, transform

SHAPES = np.load(Bundle.open("asl").file(HANDSHAPES))
crops = st.builds(
    Crop, st.floats(90, 110), st.floats(90, 110), st.floats(40, 120), st.floats(-math.pi, math.pi)
)


def inside(crop, landmarks):
    return transform(landmarks, inverse(crop.to_frame()))


@given(st.sampled_from(range(len(SHAPES))), crops)
def test_a_hand_looks_the_same_in_its_crop_wherever_it_is(index, placement):
    hand, moved = SHAPES[index] * 100, placement.place(SHAPES[index])
    seen = inside(Crop.around(moved), moved)
    assert seen == pytest.approx(inside(Crop.around(hand), hand), abs=1e-3)
    assert np.ptp(seen[:, :2], axis=0).max() == pytest.approx(1 / MARGIN, abs=1e-3)
    assert seen[9, 1] < seen[0, 1]


@given(crops, st.integers(20, 44), st.integers(20, 44))
def test_pixels_and_landmarks_agree_on_where_things_are(crop, column, row):
    ramps = np.dstack([*np.meshgrid(np.arange(200), np.arange(200)), np.zeros((200, 200))]).astype(np.uint8)
    point = crop.place(np.array([[(column + 0.5) / 64, (row + 0.5) / 64, 0]], np.float32))[0, :2]
    assert crop.cut(ramps, 64)[row, column, :2] + 0.5 == pytest.approx(point, abs=0.6)


def test_the_whole_of_a_square_picture_is_that_picture():
    picture = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
    assert np.array_equal(Crop.whole(picture).cut(picture, 32), picture)


@given(crops)
def test_a_channel_reversed_view_is_cut_like_a_copy(crop):
    view = np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)[..., ::-1]
    assert np.array_equal(crop.cut(view, 32), crop.cut(view.copy(), 32))
