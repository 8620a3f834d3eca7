import re

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from edge_sign import EdgeSignError
from edge_sign.camera.frames import Frame
from edge_sign.collect import sitting
from edge_sign.collect.app import Collector
from edge_sign.collect.folder import Folder, checked_name, split_names
from edge_sign.collect.take import Take
from edge_sign.dataset.opening import open_dataset


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg"))


def test_a_signer_records_redoes_and_resumes(page, serve, webcam, drawn, recognizer, tmp_path, monkeypatch):
    monkeypatch.setattr(sitting, "COUNTDOWN", 1)
    webcam.picture = lambda seconds: np.roll(drawn("L"), int(seconds * 100 % 300 - 150), axis=1)
    folder, signer = tmp_path / "أبجدية", "Åse & $(id) 'x'"

    def begin(name, signs=None):
        page.get_by_label("Signer's name").fill(name)
        if signs:
            page.get_by_role("textbox", name="Signs").fill(signs)
        page.get_by_role("button", name="Continue").click()

    page.goto(str(serve(first := Collector(folder, recognizer, webcam.open, pictures=2))))
    expect(page.get_by_text("stores pictures")).to_contain_text(str(folder))
    begin("../elsewhere", "one، ب ,three,ONE")
    expect(page.locator("#refusal")).to_contain_text("cannot be a folder's name")
    begin(signer)
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#countdown")).to_have_text("1")
    expect(page.locator("#sign")).to_have_text("ب")
    page.get_by_role("button", name="Redo one").click()
    expect(page.locator("#sign")).to_have_text("one")
    expect(page.locator("#sign")).to_have_text("ب")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#counts li")).to_have_text(["one2", "ب0", "three0"])
    first.halt()
    assert names(tmp_path) == [f"أبجدية/{signer}/one/take2-0{number}.jpg" for number in (1, 2)]

    page.goto(str(serve(Collector(folder, recognizer, webcam.open, pictures=2))))
    begin(signer.upper())
    expect(page.locator("#sign")).to_have_text("ب")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_text("Every sign is recorded")).to_be_visible()
    with open_dataset(folder) as dataset:
        assert sorted(example.label for example in dataset.examples) == [
            "one",
            "one",
            "three",
            "three",
            "ب",
            "ب",
        ]


def test_nothing_is_stored_with_no_page_open(
    serve, webcam, drawn, recognizer, tmp_path, monkeypatch, eventually
):
    monkeypatch.setattr(sitting, "COUNTDOWN", 0)
    shown = []
    webcam.picture = lambda _: shown.append(1) or drawn("L")
    serve(collector := Collector(tmp_path, recognizer, webcam.open, pictures=1))
    collector.sitting.begin("Ann", ["A", "B"])
    collector.sitting.order("record", 0)
    shown.clear()
    eventually(lambda: len(shown) > 20)
    assert names(tmp_path) == []


def test_a_take_skips_blurred_alike_and_handless_frames(recognizer, drawn, empty_room):
    sharp, take = drawn("V"), Take()
    noise = np.random.default_rng(0).integers(8, size=sharp.shape, dtype=np.uint8)
    moved = np.roll(sharp, 40, axis=1)
    for seconds, pixels in enumerate(
        [sharp, cv2.add(sharp, noise), cv2.blur(moved, (25, 1)), empty_room, moved, sharp]
    ):
        take.offer(Frame(pixels, seconds), recognizer.read(pixels).crop)
    assert (len(take.pictures), take.skipped) == (2, {"alike": 2, "blurred": 1, "handless": 1})


def test_a_redo_replaces_only_the_last_take(tmp_path):
    folder = Folder(tmp_path)
    for again in (False, False, True):
        folder.add_take("Ann", "A", [b""], instead_of_last=again)
        (tmp_path / "Ann/A/my own.jpg").touch()
    assert names(tmp_path) == ["Ann/A/my own.jpg", "Ann/A/take1-01.jpg", "Ann/A/take3-01.jpg"]


@given(st.text() | st.text("./\\a :\0"))
def test_a_name_is_one_visible_folder_or_is_refused(name):
    try:
        name = checked_name(name)
    except EdgeSignError:
        return
    assert re.fullmatch(r"[^./\\\0:][^/\\\0:]*", name)


@pytest.mark.parametrize("typed", ["A,B,Å", " A, B, Å, ", "A B Å", "A\r\nB\r\n\r\nÅ\r\n", "A;B;A\u030a;a"])
def test_signs_may_be_typed_in_any_usual_way(typed):
    assert split_names(typed) == ["A", "B", "Å"]


def test_the_command_refuses_a_folder_that_would_not_train(cli, tmp_path):
    (tmp_path / "photos/A").mkdir(parents=True)
    (tmp_path / "photos/A/1.jpg").touch()
    assert cli("collect", "photos").refused("Choose a new folder")
    assert cli("collect", "new", "--signs", "A,B/C").refused("cannot be a folder's name")
    assert cli("collect", "new", "--signer", "Ann", "--signs", "A").refused("two signs")
