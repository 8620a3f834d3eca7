import numpy as np
import pytest

from edge_sign import open_source
from edge_sign.screen.recording import record


def test_uneven_frames_play_at_the_speed_they_happened(tmp_path):
    with record(tmp_path / "a.avi", rate=10) as recording:
        for seconds in (5, 5.01, 5.02, 5.5, 7):
            recording.add(np.zeros((32, 32, 3), np.uint8), seconds)
    with open_source(tmp_path / "a.avi") as frames:
        assert list(frames)[-1].seconds == pytest.approx(2)


def test_failing_before_any_frame_leaves_the_earlier_file_alone(tmp_path):
    (tmp_path / "a.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), record(tmp_path / "a.mp4", rate=10):
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
