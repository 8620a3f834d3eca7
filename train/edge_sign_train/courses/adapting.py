"""Adapts a model to a few new pictures, while it rehearses what it knew.

Only the sign head learns. So the model follows hands exactly as before, and its memories stay true.
"""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import losses

from edge_sign.arrays import Floats
from edge_sign.bundle import HANDSHAPES, MEMORIES
from edge_sign.dataset.example import Example
from edge_sign.recognizer import Recognizer
from edge_sign_train.batches import TEMPERATURE
from edge_sign_train.courses.crops import Crops
from edge_sign_train.feeding import Source
from edge_sign_train.memories import Memories, Rehearsal
from edge_sign_train.network import POSE_LAYERS, head_of, load_network
from edge_sign_train.remembering import features_of, remember
from edge_sign_train.shelf import Shelf

_STEPS = 1200
_VIEWS_OF_A_HAND, _FEWEST_VIEWS, _MOST_VIEWS = 40, 1500, 6000
_BLENDS = 20_000
_UNTAUGHT = -6.0  # a new class's first logit


class Adapting(Crops):
    def initialise(self) -> None:
        assert self.plan.start
        self._original = self.plan.start
        earlier = load_network(self._original)
        added = len(self.plan.labels) - len(self._original.manifest.labels)
        for layer in (each for each in self.network.layers if each.weights):
            weights = earlier.get_layer(layer.name).get_weights()
            if layer.name.endswith("_logits"):
                weights = [
                    np.pad(weights[0], ((0, 0), (0, added))),
                    np.append(weights[1], [_UNTAUGHT] * added),
                ]
            layer.set_weights(weights)
            layer.trainable = layer.name.startswith("appearance") or layer.name in POSE_LAYERS
        self.rate = 5e-4

    def build_trainer(self) -> keras.Model:
        self.losses = {
            "sign": losses.CategoricalCrossentropy(from_logits=True, label_smoothing=self.recipe.smoothing),
            "distilled": losses.KLDivergence(),
        }
        self.loss_weights = {"sign": 1.0, "distilled": 8.0}
        head = head_of(self.network)
        logits = keras.ops.pad(head.output, ((0, 0), (0, 1)))
        return keras.Model(head.input, {"sign": logits, "distilled": keras.ops.softmax(logits / TEMPERATURE)})

    def prepare(self, training: list[Example], validation: list[Example], shelf: Shelf) -> None:
        super().prepare(training, validation, shelf)
        material, rng = self.material, np.random.default_rng(self.recipe.seed)
        count = min(max(_VIEWS_OF_A_HAND * len(material.hands), _FEWEST_VIEWS), _MOST_VIEWS)
        hands = [material.hands[each] for each in rng.choice(len(material.hands), count, p=material.odds)]
        classes = [material.labels.index(hand.example.label) for hand in hands]
        if material.non_signs:
            hands += [
                material.non_signs[each] for each in rng.integers(len(material.non_signs), size=count // 5)
            ]
            classes += [len(material.labels)] * (count // 5)
        self._memories = Memories.load(self._original.file(MEMORIES))
        rehearsed = self._memories.joined(self._memories.blended(_BLENDS, rng))
        answers = head_of(self.network).predict(rehearsed.inputs, 4096, verbose=0)
        new = features_of(self.network, hands, material.scenes, rng)
        self._rehearsal = Rehearsal(new, np.array(classes), rehearsed, answers, self.recipe.batch_size)

    def steps(self) -> int:
        return super().steps() if self.recipe.steps or self.recipe.epochs else _STEPS

    def begin(self) -> None:
        pass

    def before(self, step: int) -> None:
        pass

    def source(self) -> Source:
        return self._rehearsal

    def write_own(self, folder: Path, network: keras.Model) -> dict[str, Any]:
        """A few pictures cannot calibrate all the classes, so the original's settings stand."""
        self._memories.joined(remember(network, self.material)).save(folder / MEMORIES)
        original, unconfirmed = self._original.manifest, set[str]()
        if confirmer := self._original.confirmer():
            confirmer.copy(folder / confirmer.folder.name)
            # It has not seen this user's way of signing these, so it may not overrule them.
            unconfirmed = {*original.unconfirmed, *(hand.example.label for hand in self.material.hands)}
        kept = "temperature", "accept_threshold", "presence_threshold", "rejects", "confirmer"
        return {name: getattr(original, name) for name in kept} | {"unconfirmed": tuple(sorted(unconfirmed))}

    def handshapes(self, recognizer: Recognizer) -> Floats:
        own = np.load(self._original.file(HANDSHAPES), allow_pickle=False)
        return np.concatenate([own, super().handshapes(recognizer)[len(own) :]])
