import json
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from edge_sign.hand import pretrained
from edge_sign.hand.crop import Crop
from edge_sign.runtimes.litert import LiteRt
from edge_sign_train.backbones import BACKBONES, mediapipe, resnet, timm
from edge_sign_train.network import Architecture


@pytest.mark.parametrize("name", mediapipe.BACKBONES)
def test_a_rebuilt_backbone_gives_mediapipes_own_outputs(name, drawn):
    network = Architecture(name, classes=2, size=224).build()
    BACKBONES[name].load(network)
    crop = np.float32(Crop(320, 240, 360).cut(drawn("V"), 224))
    landmarks, presence, *_ = LiteRt(pretrained.fetch(BACKBONES[name].weights))(crop / 255)
    ours = network.predict({"crop": crop[None], "direction": np.zeros((1, 2))}, verbose=0)
    assert ours["landmarks"][0] * 224 == pytest.approx(landmarks, abs=0.01)
    assert 1 / (1 + np.exp(-ours["presence"][0])) == pytest.approx(presence, abs=1e-3)


@pytest.mark.parametrize("name", [*timm.BACKBONES, *resnet.BACKBONES])
def test_a_rebuilt_backbone_gives_timms_own_outputs(name):
    """timm-logits.json has every hundredth logit that timm 1.1.0, on PyTorch 2.16, gives this picture."""
    y, x = np.mgrid[:128, :128]
    picture = np.float32(
        np.dstack([(x * 7 + y * 3) % 256, (x * y // 16) % 256, (x // 16 + y // 16) % 2 * 200])
    )[None]
    backbone, network = BACKBONES[name], Architecture(name, classes=2).build()
    backbone.load(network)
    whole = backbone.classifier(hf_hub_download(f"timm/{backbone.weights}", "model.safetensors"), (128, 128))
    x = np.mean(network.get_layer("backbone")(picture), axis=(1, 2))
    for layer in whole.layers[-2 if backbone.hidden else -1 :]:
        x = layer(x)
    expected = json.loads(Path(__file__).with_name("timm-logits.json").read_bytes())[backbone.weights]
    assert np.array(x)[0, ::100] == pytest.approx(expected, abs=1e-3)


def test_the_efficientnet_that_knows_hands_is_timms_layer_for_layer():
    def kernels(name):
        return [tuple(each.shape) for each in BACKBONES[name].build().weights if each.ndim == 4]

    assert kernels("efficientnet-lite0-hand") == kernels("efficientnet-lite0")
