"""Teaches a network to follow a hand and read its sign, from crops."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import losses

from edge_sign.arrays import Floats
from edge_sign.bundle import MEMORIES
from edge_sign.dataset.example import Example
from edge_sign.hand.crop import Crop
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.batches import TEMPERATURE, Batches
from edge_sign_train.courses import Course
from edge_sign_train.decoys import find_decoys
from edge_sign_train.feeding import Source
from edge_sign_train.hands import find_hands
from edge_sign_train.handshapes import typical_handshapes
from edge_sign_train.material import gather
from edge_sign_train.network import POSE_LAYERS
from edge_sign_train.poses import fit_poses
from edge_sign_train.remembering import remember
from edge_sign_train.shelf import Shelf

_CONFIRMER = "confirmer"
_STEPS_BETWEEN_SEARCHES = 300  # for decoys
_MOST_DECOYS = 3000  # the newest
_MOST_POSE_STEPS = 12000


class Crops(Course):
    def build_trainer(self) -> keras.Model:
        self.losses = {
            "sign": losses.CategoricalCrossentropy(from_logits=True, label_smoothing=self.recipe.smoothing),
            "distilled": losses.CategoricalCrossentropy(from_logits=True),
            "landmarks": losses.MeanAbsoluteError(),
            "presence": losses.BinaryCrossentropy(from_logits=True),
        }
        self.loss_weights = {"sign": 1.0, "distilled": 1.0, "landmarks": 50.0, "presence": 1.0}
        # The appearance branch is scored alone, so that it cannot lean on the pose branch.
        # The logit of no sign is 0.
        logits = keras.ops.pad(self.network.get_layer("appearance_logits").output, ((0, 0), (0, 1)))
        outputs = {name: self.network.output[name] for name in ("landmarks", "presence")}
        return keras.Model(self.network.input, {"sign": logits, "distilled": logits / TEMPERATURE, **outputs})

    def prepare(self, training: list[Example], validation: list[Example], shelf: Shelf) -> None:
        self.material = material = gather(self.plan, training, shelf)
        self.pictures = len({hand.example.name for hand in material.hands})
        self.remarks += material.remarks
        hands = find_hands(validation, shelf).hands
        crops = [Crop.around(hand.landmarks) for hand in hands]
        pixels = [
            crop.cut(hand.picture(), self.architecture.side) for crop, hand in zip(crops, hands, strict=True)
        ]
        inputs = {"crop": np.array(pixels), "direction": np.array([crop.direction() for crop in crops])}
        self.checked = inputs, np.array([self.plan.labels.index(hand.example.label) for hand in hands])

    def begin(self) -> None:
        """Train the pose branch, on landmarks alone."""
        steps, noise = min(self.steps() * 6, _MOST_POSE_STEPS), BACKBONES[self.recipe.backbone].landmark_error
        pose = fit_poses(
            self.material, steps, noise, self.recipe.smoothing, np.random.default_rng(self.recipe.seed)
        )
        for name, weights in zip(POSE_LAYERS, (pose[:2], pose[2:]), strict=True):
            self.network.get_layer(name).set_weights(weights)

    def source(self) -> Source:
        pose = [array for name in POSE_LAYERS for array in self.network.get_layer(name).get_weights()]
        teacher = Runner.of(self.plan.tutor) if self.plan.tutor else None
        return Batches(self.material, self.architecture.side, self.recipe.batch_size, pose, teacher)

    def before(self, step: int) -> None:
        if self.material.backgrounds and step % _STEPS_BETWEEN_SEARCHES == 0:
            rng = np.random.default_rng([self.recipe.seed, step, 1])
            found = find_decoys(self.network, self.material.backgrounds, rng)
            self.decoys = np.concatenate([self.decoys, found])[-_MOST_DECOYS:]

    def write_own(self, folder: Path, network: keras.Model) -> dict[str, Any]:
        remember(network, self.material).save(folder / MEMORIES)
        if not (self.recipe.confirm and self.plan.tutor):
            return {"rejects": True}
        self.plan.tutor.copy(folder / _CONFIRMER)
        return {"rejects": True, "confirmer": _CONFIRMER}

    def handshapes(self, recognizer: Recognizer) -> Floats:
        return typical_handshapes(self.material, recognizer)
