from dataclasses import replace

import numpy as np
import pytest

from edge_sign.hand import pretrained
from edge_sign.hand.crop import Crop
from edge_sign.litert import LiteRt
from edge_sign_train.backbones import BACKBONES, load_mediapipe
from edge_sign_train.network import build_network


@pytest.mark.parametrize("name", BACKBONES)
def test_a_rebuilt_backbone_gives_mediapipes_own_outputs(name, drawn, monkeypatch):
    monkeypatch.setitem(BACKBONES, name, replace(BACKBONES[name], size=224))
    network = build_network(name, classes=2)
    load_mediapipe(network, BACKBONES[name])
    crop = np.float32(Crop(320, 240, 360).cut(drawn("V"), 224))
    landmarks, presence, *_ = LiteRt(pretrained.fetch(BACKBONES[name].weights))(crop / 255)
    ours = network.predict({"crop": crop[None], "direction": np.zeros((1, 2))}, verbose=0)
    assert ours["landmarks"][0] * 224 == pytest.approx(landmarks, abs=0.01)
    assert 1 / (1 + np.exp(-ours["presence"][0])) == pytest.approx(presence, abs=1e-3)
