"""The trainable networks: a backbone, and heads for the sign and, on a crop, for presence and landmarks."""

from dataclasses import dataclass, replace
from pathlib import Path

import keras
import numpy as np
from keras import layers

from edge_sign.bundle import WEIGHTS, Bundle
from edge_sign.sign.gradcam import Dense, GradCam
from edge_sign_train import poses
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.feeding import Arrays

POSE_LAYERS = ("pose_hidden", "pose_logits")
HAND_LAYERS = ("backbone", "presence", "landmarks")
"""The layers that know hands but no alphabet."""
_PREDICTED_PIXELS = 32 * 128 * 128  # at once


@dataclass(frozen=True)
class Architecture:
    backbone: str
    classes: int
    size: int | None = None
    """By default the backbone's own."""
    tracks: bool = True
    """Whether it reads a crop and follows the hand, or classifies a whole picture."""
    freeze: bool = True

    @property
    def side(self) -> int:
        return self.size or BACKBONES[self.backbone].size

    def build(self, mixed: bool = False) -> keras.Model:
        """With `mixed` precision the heads stay in float32, since landmarks need its digits."""
        backbone = replace(BACKBONES[self.backbone], size=self.side)
        keras.config.set_dtype_policy("mixed_float16" if mixed else "float32")
        try:
            body = (backbone if self.freeze else replace(backbone, frozen_stages=0)).build()
        finally:
            keras.config.set_dtype_policy("float32")
        crop = keras.Input((self.side, self.side, 3), name="crop")
        features = body(crop)
        pooled = layers.GlobalAveragePooling2D(name="pooled")(features)
        if not self.tracks:
            logits = layers.Dense(self.classes, name="appearance_logits")(layers.Dropout(0.15)(pooled))
            return keras.Model({"crop": crop}, {"logits": logits, "features": features})
        direction = keras.Input((2,), name="direction")
        outputs = _heads(pooled, direction, self.classes) | {"features": features}
        return keras.Model({"crop": crop, "direction": direction}, outputs)


def _heads(
    pooled: keras.KerasTensor, direction: keras.KerasTensor, classes: int
) -> dict[str, keras.KerasTensor]:
    """The sign is the mean of two branches that make different errors: appearance and pose."""
    centred = keras.initializers.Constant([0.5, 0.5, 0] * 21)  # until a backbone's own weights replace it
    landmarks = layers.Dense(63, kernel_initializer="zeros", bias_initializer=centred, name="landmarks")(
        pooled
    )
    appearance = layers.Concatenate()([layers.Dropout(0.15)(pooled), direction])
    appearance = layers.Dense(128, activation="relu", name="appearance_hidden")(appearance)
    pose = layers.Concatenate()([landmarks, direction])
    pose = layers.Dense(poses.UNITS, activation="relu", name="pose_hidden", trainable=False)(pose)
    branches = [
        layers.Dense(classes, name="appearance_logits")(appearance),
        layers.Dense(classes, name="pose_logits", trainable=False)(pose),
    ]
    return {
        "logits": layers.Average()(branches),
        "presence": layers.Dense(1, name="presence")(pooled),
        "landmarks": landmarks,
        "hidden": layers.Concatenate()([appearance, pose]),
    }


def head_of(network: keras.Model) -> keras.Model:
    """The network's own layers, from pooled features and direction to logits."""
    inputs = {"pooled": network.get_layer("pooled").output, "direction": network.input["direction"]}
    return keras.Model(inputs, network.output["logits"])


def predict(network: keras.Model, inputs: Arrays) -> Arrays:
    return network.predict(
        inputs, max(_PREDICTED_PIXELS // network.input["crop"].shape[1] ** 2, 1), verbose=0
    )


def gradcam_of(network: keras.Model) -> GradCam:
    """Both branches as one hidden layer. Landmarks are linear in the pooled features, so they fold in."""
    if "landmarks" not in network.output:
        kernel, bias = network.get_layer("appearance_logits").get_weights()
        return GradCam((Dense(kernel.T, bias),))
    landmarks, appearance, pose, *to_logits = (
        network.get_layer(name).get_weights()[0]
        for name in ("landmarks", "appearance_hidden", "pose_hidden", "appearance_logits", "pose_logits")
    )
    to_hidden = np.hstack([appearance[:-2], landmarks @ pose[:-2]])  # the last two rows take the direction
    unused = np.empty(0, np.float32)  # the network gives its hidden layer, so no bias is needed to compute it
    return GradCam((Dense(to_hidden.T, unused, "relu"), Dense(np.vstack(to_logits).T / 2, unused)))


def save_weights(network: keras.Model, path: Path) -> None:
    """In float16. A file that is exported from the weights as loaded again equals what was saved."""
    arrays = {
        f"{layer.name}/{index}": weights.astype(np.float16)
        for layer in network.layers
        for index, weights in enumerate(layer.get_weights())
    }
    np.savez(path, allow_pickle=False, **arrays)


def load_weights(network: keras.Model, path: Path, only: tuple[str, ...] | None = None) -> keras.Model:
    """Every layer's or, with `only`, those of these names that the file has."""
    with np.load(path, allow_pickle=False) as arrays:
        for layer in network.layers:
            names = [f"{layer.name}/{index}" for index in range(len(layer.weights))]
            if only is None or (layer.name in only and names[0] in arrays):
                layer.set_weights([arrays[name].astype(np.float32) for name in names])
    return network


def load_network(bundle: Bundle) -> keras.Model:
    """A bundle's network in Keras."""
    manifest = bundle.manifest
    if manifest.backbone not in BACKBONES:
        raise bundle.damaged(f"its backbone {manifest.backbone!r} is unknown")
    architecture = Architecture(
        manifest.backbone, len(manifest.labels), manifest.input_size, manifest.reads == "tracked"
    )
    return load_weights(architecture.build(), bundle.file(WEIGHTS))
