"""The trainable network: a backbone, and heads for presence, landmarks and the sign."""

from pathlib import Path

import keras
import numpy as np
from keras import layers

from edge_sign.bundle import WEIGHTS, Bundle
from edge_sign.sign.gradcam import Dense, GradCam
from edge_sign_train import poses
from edge_sign_train.backbones import BACKBONES

POSE_LAYERS = ("pose_hidden", "pose_logits")
HAND_LAYERS = ("backbone", "presence", "landmarks")
"""The layers that know hands but no alphabet."""


def build_network(backbone: str, classes: int) -> keras.Model:
    """The sign is the mean of two branches that make different errors: appearance and pose."""
    size = BACKBONES[backbone].size
    crop = keras.Input((size, size, 3), name="crop")
    direction = keras.Input((2,), name="direction")
    features = BACKBONES[backbone].build()(crop)
    pooled = layers.GlobalAveragePooling2D()(features)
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
    outputs = {
        "logits": layers.Average()(branches),
        "presence": layers.Dense(1, name="presence")(pooled),
        "landmarks": landmarks,
        "features": features,
        "hidden": layers.Concatenate()([appearance, pose]),
    }
    return keras.Model({"crop": crop, "direction": direction}, outputs)


def gradcam_of(network: keras.Model) -> GradCam:
    """Both branches as one hidden layer. Landmarks are linear in the pooled features, so they fold in."""
    landmarks, appearance, pose, *to_logits = (
        network.get_layer(name).get_weights()[0]
        for name in ("landmarks", "appearance_hidden", "pose_hidden", "appearance_logits", "pose_logits")
    )
    to_hidden = np.hstack([appearance[:-2], landmarks @ pose[:-2]])  # the last two rows take the direction
    unused = np.empty(0, np.float32)  # the network gives its hidden layer, so no bias is needed to compute it
    return GradCam((Dense(to_hidden.T, unused, "relu"), Dense(np.vstack(to_logits).T / 2, unused)))


def save_weights(network: keras.Model, path: Path) -> None:
    """Save in float16, and round the network to match, so that exports equal what was saved."""
    arrays = {
        f"{layer.name}/{index}": weights.astype(np.float16)
        for layer in network.layers
        for index, weights in enumerate(layer.get_weights())
    }
    np.savez(path, allow_pickle=False, **arrays)
    _load_weights(network, path)


def load_network(bundle: Bundle) -> keras.Model:
    """A bundle's network in Keras."""
    if bundle.manifest.backbone not in BACKBONES:
        raise bundle.damaged(f"its backbone {bundle.manifest.backbone!r} is unknown")
    network = build_network(bundle.manifest.backbone, len(bundle.manifest.labels))
    _load_weights(network, bundle.file(WEIGHTS))
    return network


def _load_weights(network: keras.Model, path: Path) -> None:
    with np.load(path, allow_pickle=False) as arrays:
        for layer in network.layers:
            names = [f"{layer.name}/{index}" for index in range(len(layer.weights))]
            layer.set_weights([arrays[name].astype(np.float32) for name in names])
