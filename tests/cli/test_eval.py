import shutil

from PIL import Image


def test_a_missed_hand_is_an_error_and_an_unreadable_file_is_counted(cli, signers, empty_room, tmp_path):
    data = shutil.copytree(signers, tmp_path / "data")
    (data / "dark" / "L").rename(data / "dark" / "b")
    Image.fromarray(empty_room).save(data / "mid" / "V" / "room.png")
    (data / "mid" / "V" / "empty.png").touch()
    (result,) = cli("eval", data, "--json", "--precision", "float32").lines
    assert (result["count"], result["accuracy"], result["unreadable"]) == (28, round(24 / 28, 4), 1)
    assert result["confusions"] == [["B", "L", 3], ["V", None, 1]]
    assert result["signers"]["pale"] == 1
    assert cli("eval", data, "--model", "arsl").refused("no class")
