"""Every backbone that `--backbone` names."""

from dataclasses import Field
from pathlib import Path
from typing import Any, ClassVar, Protocol

import keras

from edge_sign.errors import EdgeSignError
from edge_sign_train.backbones import mediapipe, resnet, timm


class Backbone(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    size: int
    """Side of its input, in pixels."""
    frozen_stages: int
    rate: float
    """The learning rate that suits its weights."""
    landmark_error: float
    """In crop sides: about how far off its landmarks are after a default run."""

    @property
    def origin(self) -> str:
        """Where its weights come from, for the model card."""

    def build(self) -> keras.Model:
        """From RGB, 0 to 255, to the last feature map. The weights are not loaded yet."""

    def load(self, network: keras.Model) -> None:
        """Give a network that was built on this backbone the pretrained weights."""


_IMAGENET: dict[str, timm.Pretrained] = {**timm.BACKBONES, **resnet.BACKBONES}
BACKBONES: dict[str, Backbone] = {**mediapipe.BACKBONES, **_IMAGENET}


def open_classifier(backbone: str, path: Path, shape: tuple[int, int]) -> keras.Model:
    """For `edge-sign convert`, which finds this as an entry point."""
    if backbone not in _IMAGENET:
        raise EdgeSignError(f"There is no timm backbone {backbone!r}. Choose from {', '.join(_IMAGENET)}.")
    return _IMAGENET[backbone].classifier(path, shape)
