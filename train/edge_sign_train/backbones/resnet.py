"""ResNet-50 in Keras, under timm's names."""

from dataclasses import dataclass

import keras
from keras import layers

from edge_sign_train.backbones.timm import Pretrained, convolve, normed


@dataclass(kw_only=True)
class ResNet(Pretrained):
    depths: tuple[int, ...]
    head: str = "fc"
    rate: float = 5e-4

    def stages(self) -> list[tuple[str, ...]]:
        return [("conv1", "bn1", "layer1."), ("layer2.",)]

    def features_of(self, x: keras.KerasTensor) -> keras.KerasTensor:
        x = normed(convolve(x, "conv1", 7, 2, 64), "bn1", "relu")
        x = layers.MaxPooling2D(3, 2)(layers.ZeroPadding2D(1)(x))  # after a ReLU, zeros never win
        for stage, depth in enumerate(self.depths):
            for number in range(depth):
                x = _bottleneck(
                    x, f"layer{stage + 1}.{number}.", 64 << stage, 2 if stage and not number else 1
                )
        return x


def _bottleneck(x: keras.KerasTensor, name: str, width: int, stride: int) -> keras.KerasTensor:
    y = normed(convolve(x, f"{name}conv1", 1, 1, width), f"{name}bn1", "relu")
    y = normed(convolve(y, f"{name}conv2", 3, stride, width), f"{name}bn2", "relu")
    y = normed(convolve(y, f"{name}conv3", 1, 1, 4 * width), f"{name}bn3", "linear")
    if x.shape != y.shape:
        x = normed(convolve(x, f"{name}downsample.0", 1, stride, 4 * width), f"{name}downsample.1", "linear")
    return layers.Activation("relu")(layers.Add()([y, x]))


BACKBONES = {"resnet50": ResNet(weights="resnet50.a1_in1k", depths=(3, 4, 6, 3))}
