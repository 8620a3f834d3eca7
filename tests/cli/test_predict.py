import subprocess
import sys

from PIL import Image

from edge_sign import read_stills


def test_one_bad_file_does_not_stop_a_folder(cli, drawn, empty_room, tmp_path):
    folder = tmp_path / "صور [1]"
    folder.mkdir()
    (folder / "1.jpg").touch()
    Image.fromarray(drawn("L")).save(folder / "2.jpg")
    Image.fromarray(empty_room).save(folder / "3.jpg")
    result = cli("predict", folder, "--json")
    bad, hand, room = result.lines
    assert result.refused("1.jpg is empty")
    assert set(bad) == {"file", "error"}
    assert hand.pop("confidence") > 0.6
    assert hand == {"file": str(folder / "2.jpg"), "label": "L", "text": "L", "accepted": True}
    assert (room["label"], room["accepted"]) == (None, False)


def test_python_takes_one_path_as_well_as_several(recognizer, drawn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(drawn("L")).save("hand.png")
    for paths in ("hand.png", tmp_path, ["hand.png"]):
        assert [reading.label for _, reading in read_stills(paths, recognizer)] == ["L"]


def test_arabic_is_printed_whatever_the_locale(cli, drawn, tmp_path):
    Image.fromarray(drawn("L")).save(tmp_path / "a.png")
    result = cli("predict", "a.png", "--model", "arsl", PYTHONIOENCODING="ascii")
    assert result.status == 0
    assert result.out.startswith("a.png: ل (laam), ")


def test_missing_things_are_named(cli, tmp_path):
    assert cli("predict", "nowhere.jpg").refused("does not exist")
    assert cli("predict", tmp_path).refused("holds no pictures")
    assert cli("predict", "a.jpg", "--model", "bsl").refused("asl, asl-efficientnet")


def test_the_command_line_loads_no_heavy_library_before_it_must():
    script = "import sys, edge_sign.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "cv2", "PIL", "keras"} & set(loaded)
