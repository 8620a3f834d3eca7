"""Trains and scores the peer: MediaPipe Hands' landmarks, into a small dense network.

It learns from the landmarks that `edge-sign train` finds with MediaPipe's full network, since MediaPipe
Hands finds few of ArASL2018's. It is scored on MediaPipe Hands' own, and a missed hand is an error.
"""

import argparse
import json
import pickle
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from accuracy import CONDITIONS
from sklearn.neural_network import MLPClassifier

from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.reading import readable
from edge_sign.dataset.sampling import thin
from edge_sign_train.hands import find_hands
from edge_sign_train.shelf import Shelf

EXAMPLES, EPOCHS, MOST_OF_A_CLASS = 60_000, 12, 300
TURN = 0.22, 0.28, 0.17  # radians about each axis, as standard deviations


def features(landmarks):
    centred = landmarks - landmarks.mean(axis=0)
    return (centred / centred[:, :2].std()).ravel()


def fit(data, rng):
    """On either hand, turned in three dimensions, with each signer's each letter equally often."""
    with open_dataset(data) as dataset, TemporaryDirectory() as scratch:
        hands = find_hands(thin(dataset.examples, MOST_OF_A_CLASS), Shelf(Path(scratch, "crops"))).hands
    bursts = defaultdict(list)
    for hand in hands:
        bursts[hand.example.signer, hand.example.label].append(hand)
    groups, rows, labels = list(bursts.values()), [], []
    for group in (groups[index] for index in rng.integers(len(groups), size=EXAMPLES)):
        hand = group[rng.integers(len(group))]
        turned = hand.landmarks * (rng.choice([-1, 1]), 1, 1) @ cv2.Rodrigues(rng.normal(0, TURN))[0]
        rows.append(features(turned) + rng.normal(0, 0.03, 63))
        labels.append(hand.example.label)
    network = MLPClassifier((256, 128), alpha=0.01, random_state=0)
    for _ in range(EPOCHS):
        network.partial_fit(np.float32(rows), labels, classes=sorted(set(labels)))
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path)
    parser.add_argument("scoring", type=Path)
    parser.add_argument("--peer-python", required=True, help="a Python that has mediapipe==0.10.21")
    arguments = parser.parse_args()
    network, right, pipe = (
        fit(arguments.training, np.random.default_rng(0)),
        defaultdict(list),
        subprocess.PIPE,
    )
    command = [arguments.peer_python, Path(__file__).with_name("peer_landmarks.py")]
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as mediapipe,
        open_dataset(arguments.scoring) as dataset,
    ):
        for example, picture in readable(dataset.examples):
            for name, change in CONDITIONS.items():
                changed = change(picture)
                mediapipe.stdin.write(pickle.dumps((changed.shape, changed.tobytes())))
                mediapipe.stdin.flush()
                landmarks = np.array(json.loads(mediapipe.stdout.readline()))
                label = network.predict([features(landmarks)])[0] if landmarks.size else None
                right[name].append(label == example.label)
                if name == "clean":
                    right["hand_found"].append(label is not None)
                    right[f"signer {example.signer}"].append(label == example.label)
    print(json.dumps({name: round(np.mean(each), 4) for name, each in right.items()}, indent=2))


if __name__ == "__main__":
    main()
