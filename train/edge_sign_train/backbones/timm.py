"""MobileNetV3 and EfficientNet in Keras. Layers carry timm's names, so timm's weights load into them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import huggingface_hub
import keras
import numpy as np
from keras import layers
from safetensors import SafetensorError
from safetensors.numpy import load_file

from edge_sign.arrays import Floats
from edge_sign.errors import EdgeSignError
from edge_sign.stderr import silenced

_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
_GATES = {"hard_silu": ("relu", "hard_sigmoid"), "silu": ("silu", "sigmoid")}  # of squeeze-excite
_PARTS = {
    "kernel": "weight",
    "gamma": "weight",
    "bias": "bias",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


class Block(NamedTuple):
    """An inverted-residual block."""

    stage: int
    kernel: int
    stride: int
    widened: int
    channels: int
    squeezed: int = 0  # channels of its squeeze-excite, if it has one
    activation: str = ""  # where it differs from the network's


@dataclass(kw_only=True)
class Pretrained(ABC):
    """A network with timm's ImageNet weights."""

    weights: str
    hidden: int = 0
    """Units between the pool and the classes in timm's own head. MobileNetV3 has them."""
    activation: str = "relu"
    head: str = "classifier"
    size: int = 128
    frozen_stages: int = 2
    """They see the most pixels, so they cost the most to train."""
    rate: float = 1.5e-3
    landmark_error: float = 0.04

    @abstractmethod
    def features_of(self, x: keras.KerasTensor) -> keras.KerasTensor:
        """From normalised RGB to the last feature map."""

    @abstractmethod
    def stages(self) -> list[tuple[str, ...]]:
        """How the names of the first stages' layers begin."""

    @property
    def origin(self) -> str:
        return f"the ImageNet weights `timm/{self.weights}` (Apache-2.0)"

    def build(self) -> keras.Model:
        crop = keras.Input((self.size, self.size, 3))
        normalised = layers.Rescaling((1 / 255 / _DEVIATION).tolist(), (-_MEAN / _DEVIATION).tolist())(crop)
        backbone = keras.Model(crop, self.features_of(normalised), name="backbone")
        frozen = tuple(name for stage in self.stages()[: self.frozen_stages] for name in stage)
        for layer in backbone.layers:
            layer.trainable = not layer.name.startswith(frozen)
        return backbone

    def load(self, network: keras.Model) -> None:
        try:
            with silenced():
                path = huggingface_hub.hf_hub_download(f"timm/{self.weights}", "model.safetensors")
        except OSError:
            raise EdgeSignError(
                f"Could not download timm/{self.weights} from Hugging Face. "
                "Connect to the network, or set HF_HUB_CACHE to a cache that holds it."
            ) from None
        _load(network.get_layer("backbone"), load_file(path))

    def classifier(self, path: Path, shape: tuple[int, int]) -> keras.Model:
        """timm's whole classifier, from normalised RGB to logits, with the weights in a safetensors file."""
        try:
            weights = load_file(path)
            picture = keras.Input((*shape, 3))
            x = layers.GlobalAveragePooling2D()(self.features_of(picture))
            if self.hidden:
                x = layers.Dense(self.hidden, self.activation, name="conv_head")(x)
            model = keras.Model(picture, layers.Dense(len(weights[f"{self.head}.bias"]), name=self.head)(x))
            _load(model, weights)
        except (SafetensorError, KeyError, ValueError, TypeError):
            raise EdgeSignError(
                f"{path} does not hold float weights for timm's {self.weights.partition('.')[0]}. "
                "Check --backbone, and save the state dict with safetensors."
            ) from None
        return model


@dataclass(kw_only=True)
class Mobile(Pretrained):
    """A stack of inverted-residual blocks."""

    stem: int
    blocks: tuple[Block, ...]
    features: int

    def stages(self) -> list[tuple[str, ...]]:
        return [("conv_stem", "bn1", "blocks.0."), ("blocks.1.",)]

    def features_of(self, x: keras.KerasTensor) -> keras.KerasTensor:
        x = normed(convolve(x, "conv_stem", 3, 2, self.stem), "bn1", self.activation)
        for stage, blocks in groupby(self.blocks, lambda block: block.stage):
            for number, block in enumerate(blocks):
                x = self._block(x, block, f"blocks.{stage}.{number}.")
        last = f"blocks.{self.blocks[-1].stage + 1}.0."
        convolution, norm = (f"{last}conv", f"{last}bn1") if self.hidden else ("conv_head", "bn2")
        return normed(convolve(x, convolution, 1, 1, self.features), norm, self.activation)

    def _block(self, x: keras.KerasTensor, block: Block, name: str) -> keras.KerasTensor:
        activation, widens = block.activation or self.activation, block.widened != x.shape[-1]
        norms = (f"{name}bn{number}" for number in (1, 2, 3))
        y = (
            normed(convolve(x, f"{name}conv_pw", 1, 1, block.widened), next(norms), activation)
            if widens
            else x
        )
        y = normed(convolve(y, f"{name}conv_dw", block.kernel, block.stride), next(norms), activation)
        if block.squeezed:
            inner, gate = _GATES[self.activation]
            scale = layers.GlobalAveragePooling2D(keepdims=True)(y)
            scale = layers.Conv2D(block.squeezed, 1, activation=inner, name=f"{name}se.conv_reduce")(scale)
            scale = layers.Conv2D(block.widened, 1, activation=gate, name=f"{name}se.conv_expand")(scale)
            y = layers.Multiply()([y, scale])
        y = convolve(y, f"{name}conv_pw{'l' if widens else ''}", 1, 1, block.channels)
        y = normed(y, next(norms), "linear")
        return layers.Add()([y, x]) if y.shape == x.shape else y


def convolve(
    x: keras.KerasTensor, name: str, kernel: int, stride: int, channels: int = 0
) -> keras.KerasTensor:
    """Depthwise unless `channels` is given."""
    if stride > 1:  # PyTorch pads both sides alike, where Keras' "same" pads the far side more
        x = layers.ZeroPadding2D(kernel // 2)(x)
    options = {"padding": "valid" if stride > 1 else "same", "use_bias": False, "name": name}
    if channels:
        return layers.Conv2D(channels, kernel, stride, **options)(x)
    return layers.DepthwiseConv2D(kernel, stride, **options)(x)


def normed(x: keras.KerasTensor, name: str, activation: str) -> keras.KerasTensor:
    return layers.Activation(activation)(layers.BatchNormalization(momentum=0.95, epsilon=1e-5, name=name)(x))


def _load(model: keras.Model, weights: Mapping[str, Floats]) -> None:
    for layer in model.layers:
        for variable in layer.weights:
            array = weights[f"{layer.name}.{_PARTS[variable.name]}"]
            if isinstance(layer, layers.DepthwiseConv2D):
                array = array.transpose(2, 3, 0, 1)
            elif array.ndim > 1:
                array = array.transpose(2, 3, 1, 0) if variable.ndim == 4 else array.reshape(len(array), -1).T
            variable.assign(array.astype(np.float32))


def _efficientnet(widths: tuple[int, ...], depths: tuple[int, ...], squeeze: bool) -> tuple[Block, ...]:
    kernels, strides = (3, 3, 5, 3, 5, 5, 3), (1, 2, 2, 2, 1, 2, 1)
    blocks, incoming = [], 32
    for stage, (width, depth) in enumerate(zip(widths, depths, strict=True)):
        for number in range(depth):
            stride, widened = 1 if number else strides[stage], incoming * (6 if stage else 1)
            blocks.append(Block(stage, kernels[stage], stride, widened, width, incoming // 4 * squeeze))
            incoming = width
    return tuple(blocks)


_SMALL = (
    Block(0, 3, 2, 16, 16, 8, "relu"),
    Block(1, 3, 2, 72, 24, 0, "relu"),
    Block(1, 3, 1, 88, 24, 0, "relu"),
    Block(2, 5, 2, 96, 40, 24),
    *[Block(2, 5, 1, 240, 40, 64)] * 2,
    Block(3, 5, 1, 120, 48, 32),
    Block(3, 5, 1, 144, 48, 40),
    Block(4, 5, 2, 288, 96, 72),
    *[Block(4, 5, 1, 576, 96, 144)] * 2,
)
_LARGE = (
    Block(0, 3, 1, 16, 16, 0, "relu"),
    Block(1, 3, 2, 64, 24, 0, "relu"),
    Block(1, 3, 1, 72, 24, 0, "relu"),
    Block(2, 5, 2, 72, 40, 24, "relu"),
    *[Block(2, 5, 1, 120, 40, 32, "relu")] * 2,
    Block(3, 3, 2, 240, 80),
    Block(3, 3, 1, 200, 80),
    *[Block(3, 3, 1, 184, 80)] * 2,
    Block(4, 3, 1, 480, 112, 120),
    Block(4, 3, 1, 672, 112, 168),
    Block(5, 5, 2, 672, 160, 168),
    *[Block(5, 5, 1, 960, 160, 240)] * 2,
)
_B0 = (16, 24, 40, 80, 112, 192, 320), (1, 2, 2, 3, 3, 4, 1)
_B2 = (16, 24, 48, 88, 120, 208, 352), (2, 3, 3, 4, 4, 5, 2)

BACKBONES = {
    name: Mobile(
        weights=weights, stem=stem, activation=activation, blocks=blocks, features=features, hidden=hidden
    )
    for name, weights, stem, activation, blocks, features, hidden in (
        ("mobilenetv3-small", "mobilenetv3_small_100.lamb_in1k", 16, "hard_silu", _SMALL, 576, 1024),
        ("mobilenetv3-large", "mobilenetv3_large_100.ra_in1k", 16, "hard_silu", _LARGE, 960, 1280),
        (
            "efficientnet-lite0",
            "efficientnet_lite0.ra_in1k",
            32,
            "relu6",
            _efficientnet(*_B0, False),
            1280,
            0,
        ),
        ("efficientnet-b0", "efficientnet_b0.ra_in1k", 32, "silu", _efficientnet(*_B0, True), 1280, 0),
        ("efficientnet-b2", "efficientnet_b2.ra_in1k", 32, "silu", _efficientnet(*_B2, True), 1408, 0),
    )
}
