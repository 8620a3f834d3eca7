"""Parts a hand from its surroundings, by its landmarks."""

import cv2
import numpy as np

from edge_sign.arrays import Landmarks, Mask, Rgb
from edge_sign.hand.crop import Crop
from edge_sign.hand.skeleton import BONES, PALM, WRIST


def hand_mask(picture: Rgb, landmarks: Landmarks) -> Mask:
    """Grow the skeleton out to the picture's edges, but no further than a hand could reach."""
    points = landmarks[:, :2].round().astype(np.int32)
    knuckles = landmarks[list(PALM[2:])].mean(axis=0)
    palm = max(float(np.linalg.norm(knuckles - landmarks[WRIST])), Crop.around(landmarks).side / 4)
    elbow = (landmarks[WRIST] + (landmarks[WRIST] - knuckles) * 1.5)[:2].round().astype(np.int32)
    seeds = np.ones(picture.shape[:2], np.uint8)  # 0 undecided, 1 background, 2 hand
    cv2.line(seeds, points[WRIST].tolist(), elbow.tolist(), 0, max(1, round(palm * 1.2)))
    hull = cv2.convexHull(points[list(PALM)])
    cv2.polylines(seeds, [hull], True, 0, max(1, round(palm * 0.8)))
    for value, width in ((0, 0.55), (2, 0.1)):
        cv2.polylines(seeds, list(points[list(BONES)]), False, value, max(1, round(palm * width)))
    cv2.fillConvexPoly(seeds, hull, 2)
    regions = cv2.watershed(picture, seeds.astype(np.int32))
    hand = np.pad(regions[1:-1, 1:-1] != 1, 1, mode="edge")  # watershed marks the frame as a boundary
    return hand.astype(np.uint8) * np.uint8(255)


def without_hand(picture: Rgb, landmarks: Landmarks) -> list[Rgb]:
    """The picture without its hand, if enough of it is left to serve as a background."""
    box = box_around(Crop.around(landmarks), 1.0)
    if picture[box].size > picture.size * 0.4 or max(picture.shape) < 200:
        return []
    scene = picture.copy()
    rim = cv2.resize(picture[box], (8, 8), interpolation=cv2.INTER_NEAREST)
    rim[1:-1, 1:-1] = rim[[0, -1]].mean(axis=(0, 1))
    scene[box] = cv2.resize(rim, picture[box].shape[1::-1])
    return [as_scene(scene)]


def as_scene(picture: Rgb, longest: int = 384) -> Rgb:
    """A picture at the size that backgrounds are kept at."""
    scale = min(1, longest / max(picture.shape))
    return np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def box_around(crop: Crop, sides: float) -> tuple[slice, slice]:
    reach = crop.side * sides / 2
    rows, columns = (slice(max(0, int(at - reach)), max(1, int(at + reach))) for at in (crop.y, crop.x))
    return rows, columns
