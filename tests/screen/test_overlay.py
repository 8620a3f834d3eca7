import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_sign import Reading
from edge_sign.bundle import Bundle
from edge_sign.hand.crop import Crop
from edge_sign.screen.lettering import lettering, shaped
from edge_sign.screen.overlay import annotate


def test_arabic_is_joined_and_runs_right_to_left():
    assert [unicodedata.name(glyph).removeprefix("ARABIC LETTER ") for glyph in shaped("محمد")] == [
        "DAL FINAL FORM",
        "MEEM MEDIAL FORM",
        "HAH MEDIAL FORM",
        "MEEM INITIAL FORM",
    ]


def test_the_font_has_every_form_of_every_arabic_letter():
    missing = lettering("\U0010ffff", 40, 200)
    glyphs = {glyph for text in Bundle.open("arsl").manifest.texts for glyph in shaped(text + "ب" + text * 3)}
    assert not any(np.array_equal(lettering(glyph, 40, 200), missing) for glyph in glyphs)


def test_long_text_shows_its_end():
    assert np.array_equal(lettering("X" * 999 + "AB" * 20, 40, 300), lettering("AB" * 20, 40, 300))


def test_heat_lands_on_the_part_of_the_turned_crop_that_it_belongs_to():
    heatmap = np.zeros((4, 4), np.float32)
    heatmap[0, 1] = 1
    crop, frame = Crop(320, 200, 200, angle=np.pi / 2), np.zeros((480, 640, 3), np.uint8)
    canvas = annotate(frame, Reading("A", "A", 0.9, True, crop, heatmap), "")
    assert canvas[175, 395, 0] > 50
    assert not canvas[225, 245].any()
    assert not frame.any()


@given(
    st.integers(1, 300),
    st.integers(1, 300),
    st.builds(Crop, st.floats(-200, 500), st.floats(-200, 500), st.floats(1, 900), st.floats(-4, 4)),
    st.text(max_size=30),
)
def test_any_box_and_text_fit_any_frame(height, width, crop, text):
    reading = Reading(text, text, 0.5, False, crop, np.ones((4, 4), np.float32))
    assert annotate(np.zeros((height, width, 3), np.uint8), reading, text).shape == (height, width, 3)
