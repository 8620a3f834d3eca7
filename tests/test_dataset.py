import shutil
import zipfile

import pytest

from edge_sign import EdgeSignError, dataset
from edge_sign.dataset.opening import open_dataset


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    def labels(*names):
        source = tmp_path / "data"
        source.mkdir()
        for name in names:
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).touch()
        if request.param == "zip":
            source = tmp_path / shutil.make_archive(source, "zip", source)
        with open_dataset(source) as examples:
            assert all(example.path.is_file() for example in examples)
            return [(example.signer, example.label) for example in examples]

    return labels


def test_class_folders(read):
    assert read("A/1.jpg", "ب/1.png", "A/Thumbs.db", "__MACOSX/A/1.jpg") == [(None, "A"), (None, "ب")]


def test_signer_folders_share_classes_however_they_are_spelled(read):
    assert read("all/x/Å/1.jpg", "all/y/a\u030a/1.jpg") == [("x", "Å"), ("y", "Å")]


def test_one_outer_folder_is_not_a_signer(read):
    assert read("data/A/1.jpg", "data/B/1.jpg") == [(None, "A"), (None, "B")]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["notes.txt"], "no pictures"),
        (["1.jpg"], "Arrange"),
        (["A/1.jpg", "x/B/1.jpg"], "mixes layouts"),
        (["train/A/1.jpg", "test/A/1.jpg"], "already split"),
    ],
)
def test_other_layouts_are_refused(read, names, cause):
    with pytest.raises(EdgeSignError, match=cause):
        read(*names)


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "MOST_ZIP_BYTES", 10)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("A/1.jpg", "x" * 11)
    with pytest.raises(EdgeSignError, match="unpacks to over"), open_dataset(tmp_path / "a.zip"):
        pass
