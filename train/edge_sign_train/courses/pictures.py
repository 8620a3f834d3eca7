"""Teaches a network to classify whole pictures, as the papers do."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import losses

from edge_sign.arrays import Rgb
from edge_sign.camera.encoding import as_jpeg
from edge_sign.dataset.example import Example
from edge_sign.dataset.reading import examine, readable, workers_for
from edge_sign.runner import Runner
from edge_sign.sign.framing import resized
from edge_sign_convert.classifiers.importing import add_finder
from edge_sign_train.batches import TEMPERATURE
from edge_sign_train.courses import Course
from edge_sign_train.feeding import Source
from edge_sign_train.material import odds_of
from edge_sign_train.shelf import Shelf
from edge_sign_train.wholes import RESIZE, Wholes


class Pictures(Course):
    def build_trainer(self) -> keras.Model:
        self.losses = {
            "sign": losses.CategoricalCrossentropy(from_logits=True, label_smoothing=self.recipe.smoothing),
            "distilled": losses.CategoricalCrossentropy(from_logits=True),
        }
        logits = self.network.output["logits"]
        return keras.Model(self.network.input, {"sign": logits, "distilled": logits / TEMPERATURE})

    def prepare(self, training: list[Example], validation: list[Example], shelf: Shelf) -> None:
        labels, side, teacher = self.plan.labels, self.architecture.side, self.plan.teacher
        kept = max(side, *(teacher.manifest.input_shape if teacher else (0,)))

        def packed(_: Example, picture: Rgb) -> bytes:
            return as_jpeg(
                resized(picture, (kept, kept), RESIZE) if max(picture.shape) > kept else picture, 98
            )

        read = examine(training, [packed] * workers_for(len(training)), [], "Resizing pictures")
        examples, pictures = zip(*((example, shelf.put(jpeg)) for example, jpeg in read), strict=True)
        self.pictures = len(pictures)
        self._wholes = Wholes(
            pictures,
            np.array([labels.index(example.label) for example in examples]),
            odds_of(examples, self.plan.survey, self.recipe),
            (self.recipe.batch_size, side, len(labels)),
            self.recipe.augment,
            Runner.of(teacher) if teacher else None,
        )
        held = [
            (labels.index(each.label), resized(picture, (side, side), RESIZE))
            for each, picture in readable(validation)
        ]
        self.checked = (
            {"crop": np.array([pixels for _, pixels in held])},
            np.array([truth for truth, _ in held]),
        )

    def source(self) -> Source:
        return self._wholes

    def write_own(self, folder: Path, network: keras.Model) -> dict[str, Any]:
        mirrors = self.recipe.augment != "none"  # only a network that has seen both hands can read both
        return {"reads": "picture", "resize": RESIZE, "mirrors": mirrors, "finder_size": add_finder(folder)}
