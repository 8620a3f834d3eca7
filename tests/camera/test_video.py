import struct

import numpy as np
import pytest

from edge_sign import EdgeSignError, open_source


def frames_of(source):
    with open_source(source) as frames:
        return list(frames)


@pytest.mark.parametrize("name", ["فيديو 1.mp4", "take:2.avi", "a.mkv", "a.webm"])
def test_every_frame_comes_in_rgb_with_its_time(save_video, tmp_path, monkeypatch, name):
    save_video(tmp_path / name, [np.full((48, 64, 3), (red, 0, 0), np.uint8) for red in range(50, 250, 10)])
    monkeypatch.chdir(tmp_path)
    frames = frames_of(name)
    assert [frame.seconds for frame in frames] == pytest.approx(np.arange(20) / 10)
    assert [frame.pixels[..., 0].mean() for frame in frames] == pytest.approx(range(50, 250, 10), abs=6)


def test_a_phone_held_upright_gives_upright_frames(save_video, drawn, tmp_path):
    path = save_video(tmp_path / "phone.mp4", [np.rot90(drawn("L"))] * 3)
    content, one = bytearray(path.read_bytes()), 1 << 16
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = struct.pack(">5i", 0, one, 0, -one, 0)  # a quarter turn clockwise
    path.write_bytes(content)
    assert np.abs(frames_of(path)[0].pixels.astype(int) - drawn("L")).mean() < 5


@pytest.mark.parametrize("suffix", ["mp4", "avi", "mkv"])
def test_a_truncated_video_is_an_error(save_video, tmp_path, suffix):
    noise = np.random.default_rng(0).integers(256, size=(40, 48, 64, 3), dtype=np.uint8)
    path = save_video(tmp_path / f"a.{suffix}", noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(EdgeSignError, match="truncated"):
        frames_of(path)
