import zipfile

import pytest

from edge_sign import EdgeSignError
from edge_sign.dataset import archive
from edge_sign.dataset.data import Data
from edge_sign.dataset.opening import open_dataset


def zipped(path, *names):
    with zipfile.ZipFile(path, "w") as file:
        for name in names:
            file.writestr(name, "x" * 11)
    return path


@pytest.mark.parametrize(
    "rules", ["from,to,dataset\n0,a,two\nAE,Æ\njunk,\n", "\ufeff0;a;two.zip\r\nae;Æ\r\nJunk;\r\n"]
)
def test_datasets_merge_under_a_label_map(tmp_path, rules):
    one = zipped(tmp_path / "one.zip", "A/1.jpg", "A/2.jpg", "0/1.jpg", "AE/1.jpg")
    two = zipped(tmp_path / "two.zip", "0/1.jpg", "junk/1.jpg")
    (tmp_path / "map.csv").write_bytes(rules.encode())
    with open_dataset(Data([one, two, one], tmp_path / "map.csv")) as found:
        assert {each.name: each.label for each in found.examples} == {
            "one.zip/0/1.jpg": "0",
            "one.zip/A/1.jpg": "A",
            "one.zip/A/2.jpg": "A",
            "one.zip/AE/1.jpg": "Æ",
            "two.zip/0/1.jpg": "A",
        }


def test_a_label_map_may_not_contradict_itself(tmp_path):
    (tmp_path / "map.csv").write_text("A,B\na,C\n")
    data = Data([zipped(tmp_path / "a.zip", "A/1.jpg")], tmp_path / "map.csv")
    with pytest.raises(EdgeSignError, match="line 2"), open_dataset(data):
        pass


@pytest.mark.parametrize("name", ["../1.jpg", "A/../../1.jpg", "/tmp/1.jpg", "C:/1.jpg", "..\\1.jpg"])
def test_a_zip_that_escapes_is_refused(tmp_path, name):
    source = zipped(tmp_path / "a.zip", "A/1.jpg", name)
    with pytest.raises(EdgeSignError, match="outside its own folder"), open_dataset(source):
        pass


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 10)
    with (
        pytest.raises(EdgeSignError, match="unpacks to over"),
        open_dataset(zipped(tmp_path / "a.zip", "A/1.jpg")),
    ):
        pass


def test_zips_from_macos_and_powershell(tmp_path):
    source = zipped(tmp_path / "a.zip", "@@/1.jpg", "B\\1.jpg")
    source.write_bytes(source.read_bytes().replace(b"@@", "ب".encode()))  # UTF-8, without the flag for it
    with open_dataset(source) as found:
        assert [each.label for each in found.examples] == ["B", "ب"]


def test_parts_that_are_given_together_stay_parts(tmp_path):
    with open_dataset(
        Data([zipped(tmp_path / f"{name}.zip", "A/1.jpg") for name in ("train", "test")])
    ) as found:
        assert [each.part for each in found.examples] == ["training", "test"]
