import json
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

    report = json.loads((tmp_path / result["report"] / "report.json").read_bytes())
    assert (report["metrics"]["accuracy"]["value"], list(report["left_out"])) == (
        24 / 28,
        ["mid/V/empty.png"],
    )
    surest, *_, missed = report["worst_errors"]
    assert (surest["label"], surest["top_three"][0][0], missed["file"]) == ("B", "L", "mid/V/room.png")
    assert cli("eval", data, "--out", result["report"]).refused("already exists")
    assert cli("bench", "--out", result["report"]).refused("report of a run or an eval")


def test_the_page_shows_errors_and_keeps_names_as_text(cli, signers, page, tmp_path):
    data = shutil.copytree(signers, tmp_path / "data")
    (data / "dark").rename(data / "<img src=x>")
    (tmp_path / "map.csv").write_text("L,B\n")
    assert cli("eval", data, "--label-map", "map.csv", "--out", "report").status == 0
    page.goto((tmp_path / "report" / "report.html").as_uri())
    assert page.get_by_role("rowheader", name="<img src=x>").count() == 1
    assert page.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)") == [160] * 6
    assert page.locator(".matrix .wrong title").all_text_contents() == ["B as L: 9"]


def test_the_plain_install_gives_accuracy_and_confusions(cli, signers, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['sklearn'] = None")
    plain = cli("eval", signers, PYTHONPATH=str(tmp_path))
    assert (plain.status, plain.out[:16]) == (0, "Accuracy: 100.0%")
    assert cli("eval", signers, "--out", "report", PYTHONPATH=str(tmp_path)).refused("[report]")
    assert not list(tmp_path.glob("edge-sign-eval*"))
