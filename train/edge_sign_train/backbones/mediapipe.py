"""Networks that already know hands: MediaPipe's landmark networks, rebuilt in Keras."""

from dataclasses import dataclass

import keras
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from keras import layers

from edge_sign.arrays import Floats
from edge_sign.hand import pretrained


@dataclass(frozen=True)
class Stage:
    """Inverted-residual blocks of one width. Only the first one strides."""

    kernel: int
    stride: int
    channels: int
    blocks: int
    expansion: int = 6  # of the first block; the others widen six times
    pool_skip: bool = False  # the strided block adds its max-pooled input


@dataclass
class HandBackbone:
    weights: str
    size: int
    frozen_stages: int
    """Early stages keep their weights: they see the most pixels, so they cost the most to train."""
    stages: tuple[Stage, ...]
    rate: float = 3e-4
    landmark_error: float = 0.016
    origin: str = "Google's MediaPipe hand landmark weights (Apache-2.0)"

    def build(self) -> keras.Model:
        crop = keras.Input((self.size, self.size, 3))
        x = layers.Conv2D(24, 3, 2, "same", activation="relu6", trainable=not self.frozen_stages)(
            layers.Rescaling(1 / 255)(crop)
        )
        for number, stage in enumerate(self.stages):
            trainable = number >= self.frozen_stages
            for block in range(stage.blocks):
                expansion, stride = (6, 1) if block else (stage.expansion, stage.stride)
                y = _filter(x, expansion, stage.kernel, stride, trainable)
                y = layers.Conv2D(stage.channels, 1, trainable=trainable)(y)
                if block:
                    y = layers.Add()([y, x])
                elif stage.pool_skip:
                    y = layers.Add()([y, layers.MaxPooling2D()(x)])
                x = y
        return keras.Model(crop, _filter(x, 6, 3, 1, trainable=True), name="backbone")

    def load(self, network: keras.Model) -> None:
        """Any presence and landmark heads get MediaPipe's weights too."""
        *convolutions, _handedness, presence, landmarks, _world = _read_layers(self.weights)
        network.get_layer("backbone").set_weights([array for layer in convolutions for array in layer])
        if "landmarks" not in network.output:
            return
        network.get_layer("presence").set_weights(presence)
        network.get_layer("landmarks").set_weights(
            [array / 224 for array in landmarks]
        )  # pixels to crop sides


BACKBONES = {
    "hand-lite": HandBackbone(
        "hand_landmark_lite.tflite",
        size=128,
        frozen_stages=2,
        stages=(
            Stage(3, 1, 16, 1, expansion=1),
            Stage(3, 2, 16, 2, expansion=4, pool_skip=True),
            Stage(5, 2, 24, 2),
            Stage(3, 2, 48, 3),
            Stage(5, 1, 64, 3),
            Stage(5, 2, 112, 4),
        ),
    ),
    "hand-full": HandBackbone(
        "hand_landmark_full.tflite",
        size=160,
        frozen_stages=3,
        stages=(
            Stage(3, 1, 16, 1, expansion=1),
            Stage(3, 2, 24, 2, expansion=4),
            Stage(5, 2, 40, 2),
            Stage(3, 2, 80, 3),
            Stage(5, 1, 112, 3),
            Stage(5, 2, 192, 4),
        ),
    ),
}


def _filter(
    x: keras.KerasTensor, expansion: int, kernel: int, stride: int, trainable: bool
) -> keras.KerasTensor:
    if expansion > 1:
        x = layers.Conv2D(x.shape[-1] * expansion, 1, activation="relu6", trainable=trainable)(x)
    return layers.DepthwiseConv2D(kernel, stride, "same", activation="relu6", trainable=trainable)(x)


def _read_layers(name: str) -> list[list[Floats]]:
    """Each layer's kernel and bias from a TFLite file, in running order and in Keras' axis order."""
    model = schema.ModelT.InitFromPackedBuf(pretrained.fetch(name).read_bytes(), 0)
    graph, codes = model.subgraphs[0], schema.BuiltinOperator
    axes = {codes.CONV_2D: (1, 2, 3, 0), codes.DEPTHWISE_CONV_2D: (1, 2, 3, 0), codes.FULLY_CONNECTED: (1, 0)}
    constants, found = {}, []
    for operator in graph.operators:
        entry = model.operatorCodes[operator.opcodeIndex]
        code = max(entry.builtinCode, entry.deprecatedBuiltinCode)
        if code == codes.DEQUANTIZE:  # every weight is stored in float16 behind one of these
            tensor = graph.tensors[operator.inputs[0]]
            stored = model.buffers[tensor.buffer].data.view(np.float16)
            constants[operator.outputs[0]] = stored.reshape(tensor.shape).astype(np.float32)
        elif code in axes:
            _, kernel, bias = operator.inputs
            found.append([constants[kernel].transpose(axes[code]), constants[bias]])
    return found
