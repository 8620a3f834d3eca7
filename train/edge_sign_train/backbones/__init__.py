"""Every backbone that `--backbone` names."""

from typing import Protocol

import keras

from edge_sign_train.backbones import mediapipe, timm


class Backbone(Protocol):
    rate: float
    """The learning rate that suits its weights."""
    landmark_error: float
    """In crop sides: about how far off its landmarks are after a default run."""

    @property
    def size(self) -> int:
        """Side of the crop, in pixels."""

    @property
    def origin(self) -> str:
        """Where its weights come from, for the model card."""

    def build(self) -> keras.Model:
        """From RGB, 0 to 255, to the last feature map. The weights are not loaded yet."""

    def load(self, network: keras.Model) -> None:
        """Give a network that was built on this backbone the pretrained weights."""


BACKBONES: dict[str, Backbone] = {**mediapipe.BACKBONES, **timm.BACKBONES}
