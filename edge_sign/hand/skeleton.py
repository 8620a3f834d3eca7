"""How the 21 landmarks join up."""

from itertools import pairwise

WRIST = 0
FINGERS = ((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (17, 18, 19, 20))
"""Thumb first, each from base to tip."""
PALM = (WRIST, *(finger[0] for finger in FINGERS))
BONES = tuple(bone for finger in FINGERS for bone in pairwise((WRIST, *finger)))
