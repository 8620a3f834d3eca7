"""Times one contender for speed.py: `contender.py NAME FRAMES.npy`.

For each line on standard input it reads all the frames once, and prints each frame's seconds and
whether it held a hand. It imports only what its contender needs, so it runs in either environment.
"""

import json
import sys
import time

import numpy as np


def edge_sign(precision=None):
    from edge_sign import Recognizer

    recognizer = Recognizer("asl", explain=True, threads=1, precision=precision)
    return lambda frame: recognizer.read(frame).heatmap is not None


def mediapipe(complexity):
    from mediapipe.python.solutions.hands import Hands

    hands = Hands(static_image_mode=False, max_num_hands=1, model_complexity=complexity)
    return lambda frame: hands.process(frame).multi_hand_landmarks is not None


CONTENDERS = {
    "edge-sign": edge_sign,
    "edge-sign --precision float32": lambda: edge_sign("float32"),
    "MediaPipe default": lambda: mediapipe(1),
    "MediaPipe lite": lambda: mediapipe(0),
}

if __name__ == "__main__":
    read, frames = CONTENDERS[sys.argv[1]](), np.load(sys.argv[2])
    frames.flags.writeable = False  # lets MediaPipe use a frame without copying it
    for _ in sys.stdin:
        seconds, found = [], []
        for frame in frames:
            start = time.perf_counter()
            found.append(read(frame))
            seconds.append(time.perf_counter() - start)
        print(json.dumps([seconds, found]), flush=True)
