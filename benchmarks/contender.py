"""Times one contender for speed.py: `contender.py NAME FRAMES.npy`.

For each line on standard input it reads all the frames once, and prints each frame's seconds and
whether it held a hand. It imports only what its contender needs, so it runs in either environment.
"""

import json
import sys
import time

import numpy as np


def edge_sign(model="asl", precision=None, tracks=True):
    from edge_sign import Recognizer

    recognizer = Recognizer(model, explain=True, threads=1, precision=precision)

    def read(frame):
        if not tracks:
            recognizer.reset()
        return recognizer.read(frame).heatmap is not None

    return read


def mediapipe(complexity=1, tracks=True):
    from mediapipe.python.solutions.hands import Hands

    hands = Hands(static_image_mode=not tracks, max_num_hands=1, model_complexity=complexity)
    return lambda frame: hands.process(frame).multi_hand_landmarks is not None


TRACKING = {
    "edge-sign": edge_sign,
    "edge-sign --precision float32": lambda: edge_sign(precision="float32"),
    "edge-sign --model asl-mobilenetv3": lambda: edge_sign("asl-mobilenetv3"),
    "edge-sign --model asl-efficientnet": lambda: edge_sign("asl-efficientnet"),
    "MediaPipe default": mediapipe,
    "MediaPipe lite": lambda: mediapipe(0),
}
FINDING = {
    "edge-sign, each frame new": lambda: edge_sign(tracks=False),
    "MediaPipe default, each frame new": lambda: mediapipe(tracks=False),
    "MediaPipe lite, each frame new": lambda: mediapipe(0, tracks=False),
}

if __name__ == "__main__":
    read, frames = (TRACKING | FINDING)[sys.argv[1]](), np.load(sys.argv[2])
    frames.flags.writeable = False  # lets MediaPipe use a frame without copying it
    for _ in sys.stdin:
        seconds, found = [], []
        for frame in frames:
            start = time.perf_counter()
            found.append(read(frame))
            seconds.append(time.perf_counter() - start)
        print(json.dumps([seconds, found]), flush=True)
