import shutil

import pytest

from edge_sign.dataset.data import Data
from edge_sign.dataset.opening import open_dataset


@pytest.fixture(params=["folder", "zip"])
def opened(request, tmp_path):
    """Writes files, from their names to their content, and opens them. A name that ends in / is a folder."""

    def dataset(files, **options):
        shutil.rmtree(source := tmp_path / "data", ignore_errors=True)
        for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
            path = source / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        if request.param == "zip":
            source = shutil.make_archive(source, "zip", source)
        with open_dataset(Data([source], **options)) as found:
            assert all(example.path.is_file() for example in found.examples)
            return found

    return dataset


@pytest.fixture
def read(opened):
    return lambda files, **options: [(each.signer, each.label) for each in opened(files, **options).examples]
