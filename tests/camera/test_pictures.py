from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from edge_sign import EdgeSignError, read_picture
from edge_sign.camera.pictures import LONGEST_SIDE, find_pictures


@pytest.fixture
def clean(drawn):
    return Image.fromarray(drawn("L"))


def difference(path, image):
    return np.abs(read_picture(path).astype(int) - np.asarray(image.convert("RGB"))).mean()


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *((suffix, "RGB") for suffix in ("jpg", "png", "webp", "bmp", "tiff")),
        *(("png", mode) for mode in ("L", "LA", "RGBA")),
        *(("jpg", mode) for mode in ("L", "CMYK")),
        ("tiff", "CMYK"),
    ],
)
def test_formats_and_modes_read_as_the_clean_picture(clean, tmp_path, suffix, mode):
    path = tmp_path / f"يد اليمنى 1.{suffix}"
    clean.convert(mode).save(path)
    assert difference(path, clean.convert("L") if "L" in mode else clean) < 2


def test_palette(clean, tmp_path):
    clean.quantize().save(tmp_path / "a.png")
    assert difference(tmp_path / "a.png", clean) < 2


@pytest.mark.parametrize("suffix", ["png", "tiff"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_sixteen_bits(clean, tmp_path, suffix, mode):
    image = clean.convert(mode)
    wide = np.atleast_3d(np.asarray(image)).astype(np.uint16) * 257
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), wide[..., ::-1])
    assert difference(tmp_path / f"a.{suffix}", image) == 0


def test_heic_turned_by_a_phone(recognizer):
    picture = read_picture(Path(__file__).with_name("drawn-L-turned.heic"))
    assert picture.shape == (480, 640, 3)
    assert recognizer.read_still(picture).label == "L"


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize(("orientation", "turn"), [(6, 90), (3, 180), (8, 270)])
def test_exif_rotation(clean, tmp_path, suffix, orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    clean.rotate(turn, expand=True).save(tmp_path / f"a.{suffix}", exif=exif)
    assert difference(tmp_path / f"a.{suffix}", clean) < 2


def test_what_lies_under_transparent_pixels_stays_hidden(clean, tmp_path):
    clean.putalpha(0)
    clean.save(tmp_path / "a.png")
    assert read_picture(tmp_path / "a.png").min() == 255


def test_fifty_megapixels(clean, tmp_path, recognizer):
    clean.resize((8192, 6144)).save(tmp_path / "a.jpg")
    picture = read_picture(tmp_path / "a.jpg")
    assert picture.shape[1] == LONGEST_SIDE
    assert recognizer.read_still(picture).label == "L"


def test_a_picture_past_the_limit_is_refused(tmp_path):
    Image.new("1", (14000, 14000)).save(tmp_path / "a.png")
    with pytest.raises(EdgeSignError, match="megapixels"):
        read_picture(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "bmp", "tiff"])
@pytest.mark.parametrize("kept", [0, 0.001, 0.6])
def test_truncated_files_are_refused(clean, tmp_path, suffix, kept):
    path = tmp_path / f"a.{suffix}"
    clean.save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(EdgeSignError, match="damaged" if kept else "empty"):
        read_picture(path)


def test_folders_are_searched_in_natural_order_without_clutter_or_loops(tmp_path):
    for name in ("b/10.JPG", "b/2.png", "a.heic", "._a.jpg", "__MACOSX/a.jpg", "Thumbs.db"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert [path.name for path in find_pictures(tmp_path)] == ["a.heic", "2.png", "10.JPG"]
