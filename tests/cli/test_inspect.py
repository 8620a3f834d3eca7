import shutil

from PIL import Image


def test_every_kind_of_fault_is_found_and_nothing_is_changed(cli, drawn, empty_room, tmp_path):
    data = tmp_path / "data"
    pictures = {"train/L/1.png": drawn("L"), "train/V/1.png": drawn("V"), "train/V/room.png": empty_room}
    for name, pixels in (pictures | {"test/L/dim.png": drawn("L") // 2}).items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(data / name)
    shutil.copy(data / "train/V/1.png", data / "train/L/2.png")
    (data / "train/V/cut.png").write_bytes((data / "train/V/1.png").read_bytes()[:200])
    (data / "train/W").mkdir()
    before = sorted(data.rglob("*"))

    (found,) = cli("inspect", data, "--json").lines
    assert (found["images"], found["classes"], found["signers"]) == (5, {"L": 3, "V": 2, "W": 0}, {})
    assert (found["duplicates"], found["two_labels"]) == (1, [["train/L/2.png", "train/V/1.png"]])
    assert (found["unreadable"], list(found["left_out"])) == (1, ["train/V/cut.png"])
    assert found["no_hand"] == ["train/V/room.png"]
    assert [(leak["part"], leak["pictures"]) for leak in found["leaks"]] == [("test", ["test/L/dim.png"])]
    assert Image.open(tmp_path / found["sheet"]).height > 6 * 96

    again = cli("inspect", data).out
    assert "edge-sign-sheet-2.jpg" in again
    assert "train/V/cut.png is truncated" in again
    assert cli("inspect", data, "--out", data / "sheet.jpg").refused("inside the dataset")
    assert sorted(data.rglob("*")) == before


def test_arasl2018s_duplicates(cli, data):
    (found,) = cli("inspect", data / "arasl2018.zip", "--json", "--sample", 0, "--no-sheet").lines
    assert (found["images"], found["duplicates"], len(found["two_labels"])) == (54_049, 5_670, 43)
