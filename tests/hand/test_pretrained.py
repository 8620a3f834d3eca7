import shutil

import pytest

from edge_sign import EdgeSignError
from edge_sign.hand import pretrained


def test_a_named_folder_serves_only_the_right_file(tmp_path, monkeypatch):
    monkeypatch.setenv(pretrained.FOLDER_SETTING, str(tmp_path))
    copy = tmp_path / pretrained.PALM_DETECTOR.name
    shutil.copyfile(pretrained.PALM_DETECTOR, copy)
    assert pretrained.fetch(copy.name) == copy
    copy.write_bytes(copy.read_bytes()[:-1])
    with pytest.raises(EdgeSignError, match="damaged"):
        pretrained.fetch(copy.name)
