"""MediaPipe Hands for peer.py, in an environment of its own: pictures in, a line of landmarks each out."""

import json
import pickle
import sys

import numpy as np
from mediapipe.python.solutions.hands import Hands

if __name__ == "__main__":
    hands = Hands(static_image_mode=True, max_num_hands=1, min_detection_confidence=0.3)
    while sys.stdin.buffer.peek(1):
        shape, pixels = pickle.load(sys.stdin.buffer)
        picture = np.frombuffer(pixels, np.uint8).reshape(shape)
        found = hands.process(picture).multi_hand_landmarks
        if not found:  # as in edge-sign, a border helps with a hand that fills the picture
            picture = np.pad(picture, [(max(shape) * 2 // 5,) * 2] * 2 + [(0, 0)])
            found = hands.process(picture).multi_hand_landmarks
        height, width, _ = picture.shape
        points = found[0].landmark if found else ()
        print(json.dumps([(each.x * width, each.y * height, each.z * width) for each in points]), flush=True)
