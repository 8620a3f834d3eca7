import numpy as np
from PIL import Image

from edge_sign.bundle import Bundle
from edge_sign.dataset.example import Example
from edge_sign.runner import Runner
from edge_sign.sign.network import open_network
from edge_sign_train.hands import find_hands
from edge_sign_train.shelf import Shelf
from edge_sign_train.views import TRACKED, Viewer


def test_a_views_landmarks_follow_its_pixels_through_every_distortion(drawn, tmp_path):
    Image.fromarray(drawn("L")).save(tmp_path / "a.png")
    found = find_hands([Example(tmp_path / "a.png", "a.png")], Shelf(tmp_path / "shelf"))
    (hand,), scenes = found.hands, found.scenes
    viewer, network = (
        Viewer(128, scenes, np.random.default_rng(0)),
        open_network(Runner.of(Bundle.open("asl"))),
    )
    views = [viewer.of_hand(hand, TRACKED) for _ in range(40)]
    errors = [np.abs(network(v.pixels, v.direction).landmarks - v.landmarks)[:, :2].mean() for v in views]
    assert np.percentile(errors, 75) < 0.03
    assert 10 < sum(view.landmarks[4, 0] > view.landmarks[17, 0] for view in views) < 30
