import cv2
import numpy as np
import pytest
from PIL import Image

from edge_sign.dataset import likeness
from edge_sign.dataset.example import Example


@pytest.mark.parametrize("in_blocks", [False, True])
def test_bursts_are_found_in_any_order_and_light(tmp_path, monkeypatch, in_blocks):
    if in_blocks:
        monkeypatch.setattr(likeness, "_MOST_COMPARED", 10)
        monkeypatch.setattr(likeness, "_BLOCK", 64)
    rng = np.random.default_rng(0)
    scenes = [cv2.resize(rng.uniform(40, 200, (8, 8)), (48, 48)) for _ in range(40)]
    bursts, examples = rng.permutation(np.arange(240) % 40), []
    for number, burst in enumerate(bursts):
        pixels = scenes[burst][:, :: rng.choice([1, -1])] * rng.uniform(0.6, 1.1) + rng.normal(0, 3, (48, 48))
        Image.fromarray(np.uint8(pixels)).save(path := tmp_path / f"{number}.png")
        examples.append(Example(path, path.name, "A"))
    found = likeness.survey(examples)
    assert found.clusters.tolist() == [bursts.tolist().index(burst) for burst in bursts]
    assert found.copies.tolist() == list(range(240))
