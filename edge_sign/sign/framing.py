"""What each kind of network is shown of a frame."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from edge_sign.arrays import Landmarks, Rgb
from edge_sign.bundle import Manifest
from edge_sign.hand.crop import Crop

_BOX_MARGIN = 1.4  # about as loose as hand datasets are cropped
_INTERPOLATIONS = {"bilinear": cv2.INTER_LINEAR, "nearest": cv2.INTER_NEAREST_EXACT, "area": cv2.INTER_AREA}


def frame_of(manifest: Manifest, frame: Rgb, landmarks: Landmarks | None) -> Crop:
    """The part of the frame that a model reads. Only a whole-picture classifier can do without landmarks."""
    if manifest.reads == "picture" or landmarks is None:
        height, width = frame.shape[:2]
        return replace(Crop.whole(frame), side=width, aspect=height / width)
    return (
        Crop.around(landmarks) if manifest.reads == "tracked" else Crop.enclosing(landmarks, 0, _BOX_MARGIN)
    )


def pixels_of(manifest: Manifest, frame: Rgb, crop: Crop) -> Rgb:
    """The crop at the model's input size. A classifier gets it resized as it was in training."""
    height, width = manifest.input_shape
    if manifest.reads == "tracked":
        return crop.cut(frame, height)
    if manifest.reads == "hand" or crop != frame_of(manifest, frame, None):
        frame = crop.cut(frame, min(max(round(crop.side), height), 4 * height))
    return resized(frame, (height, width), manifest.resize)


def resized(picture: Rgb, shape: tuple[int, int], method: str) -> Rgb:
    """`shape` is height and width, and `method` is as in a manifest."""
    if method == "antialias":
        return np.asarray(Image.fromarray(picture).resize(shape[::-1], Image.Resampling.BILINEAR))
    return np.asarray(cv2.resize(picture, shape[::-1], interpolation=_INTERPOLATIONS[method]))
