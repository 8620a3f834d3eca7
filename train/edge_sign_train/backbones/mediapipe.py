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
    stem: int = 24
    top: tuple[int, ...] = ()
    """Channels of a last projection and a last widening, which MediaPipe's networks lack."""
    rate: float = 3e-4
    landmark_error: float = 0.016
    origin: str = "Google's MediaPipe hand landmark weights (Apache-2.0)"

    def build(self) -> keras.Model:
        crop = keras.Input((self.size, self.size, 3))
        x = layers.Conv2D(self.stem, 3, 2, "same", activation="relu6", trainable=not self.frozen_stages)(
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
        x = _filter(x, 6, 3, 1, trainable=True)
        for channels, activation in zip(self.top, (None, "relu6"), strict=False):
            x = layers.Conv2D(channels, 1, activation=activation)(x)
        return keras.Model(crop, x, name="backbone")

    def load(self, network: keras.Model) -> None:
        """Any presence and landmark heads get MediaPipe's weights too."""
        *convolutions, _handedness, presence, landmarks, _world = _read_layers(self.weights)
        landmarks = [array / np.float32(224) for array in landmarks]  # pixels to crop sides
        if self.top:
            top, (presence[0], landmarks[0]) = _passing(presence[0], landmarks[0], *self.top)
            convolutions += top
        arrays = (array for layer in convolutions for array in layer)
        for variable, array in zip(network.get_layer("backbone").weights, arrays, strict=True):
            variable.assign(np.pad(array, [(0, more) for more in np.subtract(variable.shape, array.shape)]))
        if "landmarks" in network.output:
            network.get_layer("presence").set_weights(presence)
            network.get_layer("landmarks").set_weights(landmarks)


_LITE = (
    Stage(3, 1, 16, 1, expansion=1),
    Stage(3, 2, 16, 2, expansion=4, pool_skip=True),
    Stage(5, 2, 24, 2),
    Stage(3, 2, 48, 3),
    Stage(5, 1, 64, 3),
    Stage(5, 2, 112, 4),
)
_FULL = (
    Stage(3, 1, 16, 1, expansion=1),
    Stage(3, 2, 24, 2, expansion=4),
    Stage(5, 2, 40, 2),
    Stage(3, 2, 80, 3),
    Stage(5, 1, 112, 3),
    Stage(5, 2, 192, 4),
)
# EfficientNet-Lite0, layer for layer. MediaPipe's full network is a little narrower, and ends sooner.
_LITE0 = (_FULL[0], Stage(3, 2, 24, 2), *_FULL[2:])

BACKBONES = {
    "hand-lite": HandBackbone("hand_landmark_lite.tflite", 128, frozen_stages=2, stages=_LITE),
    "hand-full": HandBackbone("hand_landmark_full.tflite", 160, frozen_stages=3, stages=_FULL),
    "efficientnet-lite0-hand": HandBackbone(
        "hand_landmark_full.tflite",
        160,
        frozen_stages=3,
        stages=_LITE0,
        stem=32,
        top=(320, 1280),
        rate=1.2e-4,
    ),
}


def _passing(
    presence: Floats, landmarks: Floats, narrow: int, wide: int
) -> tuple[list[list[np.ndarray]], list[np.ndarray]]:
    """Two new layers, and the heads' kernels after them, that give the same answers as before.

    The answers pass through as a positive and a negative part. The other channels start at random.
    """
    rng, answers = np.random.default_rng(0), np.hstack([presence, landmarks])
    features, count = answers.shape
    gains = np.array([0.2] + [3.0] * (count - 1))  # they bring a cell's answers to just within ReLU6's range
    projection = np.hstack([answers * gains, rng.normal(0, features**-0.5, (features, narrow - count))])
    parts = np.hstack([np.eye(narrow, count), -np.eye(narrow, count)])
    widening = np.hstack([parts, rng.normal(0, narrow**-0.5, (narrow, wide - 2 * count))])
    heads = np.pad(parts[:count].T / gains, ((0, wide - 2 * count), (0, 0)))
    top = [[kernel[None, None], np.zeros(kernel.shape[1])] for kernel in (projection, widening)]
    return top, [heads[:, :1], heads[:, 1:]]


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
