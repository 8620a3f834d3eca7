"""Scores the starter models on the scoring sets, through `Recognizer`."""

import argparse
import json
import math
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from edge_sign import Recognizer, open_source, transcribe
from edge_sign.bundle import CARD, Bundle
from edge_sign.dataset.opening import open_dataset, open_pictures
from edge_sign.dataset.reading import readable

DRIFT_FRAMES = 15
SCORING_ROOMS = 100  # the last by name
CARD_HEADING = "## New signers"
CONDITIONS = {
    "clean": lambda picture: picture,
    "other_hand": lambda picture: cv2.flip(picture, 1),
    "darkened": lambda picture: cv2.convertScaleAbs(picture, alpha=0.35),
    "blurred": lambda picture: cv2.GaussianBlur(picture, (0, 0), max(picture.shape) / 200),
    "half_size": lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
}


def drifting(picture, rng):
    """The picture sliding by 6% of its size, turning by 5 degrees and growing or shrinking by 5%."""
    height, width = picture.shape[:2]
    heading, (turn, zoom) = rng.uniform(0, 2 * math.pi), rng.choice([-1, 1], 2)
    for part in np.linspace(0, 1, DRIFT_FRAMES):
        motion = cv2.getRotationMatrix2D((width / 2, height / 2), 5 * turn * part, 1 + 0.05 * zoom * part)
        motion[:, 2] += 0.06 * part * np.array([width * math.cos(heading), height * math.sin(heading)])
        yield cv2.warpAffine(picture, motion, (width, height), borderMode=cv2.BORDER_REPLICATE)


def tracked_reading(recognizer, picture, rng):
    recognizer.reset()
    *_, last = map(recognizer.read, drifting(picture, rng))
    return last


def calibration_error(confidences, right):
    """The mean gap between confidence and accuracy, over ten bins."""
    bins = np.minimum(np.array(confidences) * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def score_signs(recognizer, data):
    rng = np.random.default_rng(0)
    columns, by_signer, errors = defaultdict(list), defaultdict(list), Counter()
    confidences, accepted = [], []
    with open_dataset(data) as dataset:
        for example, picture in readable(dataset.examples):
            still, mirrored = (recognizer.read_still(each) for each in (picture, picture[:, ::-1]))
            tracked = tracked_reading(recognizer, picture, rng)
            right = still.label == example.label
            for name, reading in (("accuracy", still), ("mirrored", mirrored), ("tracked", tracked)):
                columns[name].append(reading.label == example.label)
            columns["same_when_mirrored"].append(still.label == mirrored.label)
            columns["hand_found"].append(still.label is not None)
            confidences.append(still.confidence)
            accepted.append(still.accepted)
            by_signer[example.signer].append((right, tracked.label == example.label))
            if not right:
                errors[f"{example.label} as {still.label or 'no hand'}"] += 1
    right, accepted = np.array(columns["accuracy"]), np.array(accepted)
    return {
        "count": len(right),
        **{name: fmean(column) for name, column in columns.items()},
        "right_that_are_accepted": accepted[right].mean(),
        "accepted_that_are_right": right[accepted].mean(),
        "calibration_error": calibration_error(confidences, right),
        "signers_still_and_tracked": {
            signer: np.mean(each, axis=0).round(3).tolist() for signer, each in by_signer.items() if signer
        },
        "errors": dict(errors.most_common(6)),
    }


def score_conditions(recognizer, data):
    rng, right = np.random.default_rng(0), defaultdict(list)
    with open_dataset(data) as dataset:
        for example, picture in readable(dataset.examples):
            for name in list(CONDITIONS)[1:]:
                changed = CONDITIONS[name](picture)
                readings = recognizer.read_still(changed), tracked_reading(recognizer, changed, rng)
                right[name].append([each.label == example.label for each in readings])
    return {
        f"{name}_still_and_tracked": np.mean(each, axis=0).round(4).tolist() for name, each in right.items()
    }


def score_no_sign(recognizer, data):
    with open_pictures(data) as pictures:
        rooms = sorted((each for each in pictures if each.name.startswith("rooms/")), key=lambda e: e.name)
        others = [each for each in pictures if each.name.startswith("other-hands/")]
        rooms, others = (
            [recognizer.read_still(picture) for _, picture in readable(group)]
            for group in (rooms[-SCORING_ROOMS:], others)
        )
    return {
        "rooms_with_a_label": fmean(reading.label is not None for reading in rooms),
        "rooms_accepted": fmean(reading.accepted for reading in rooms),
        "other_hands_accepted": fmean(reading.accepted for reading in others),
        "other_hands_written_if_held": fmean(reading.accepted or reading.likely for reading in others),
    }


def spell(recognizer, video):
    with open_source(video) as frames:
        return "".join(written.letter for written in transcribe(frames, recognizer))


def add_to_card(card, alphabet, precision, scores):
    section = (
        f"{CARD_HEADING}\n\n"
        f"{scores['accuracy']:.1%} of the {scores['count']} pictures of `{alphabet}-unseen` were read right "
        f"in {precision}, and {scores['tracked']:.1%} while tracking.\n"
        "They show other people, and played no part in training or calibration.\n"
        f"The commonest errors: {', '.join(f'{name} ({n})' for name, n in scores['errors'].items())}.\n\n"
    )
    before, limits, after = card.read_text("utf-8").partition("## Limits")
    card.write_text(before.partition(CARD_HEADING)[0] + section + limits + after, "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with asl-unseen.zip, no-sign.zip and videos/")
    parser.add_argument("--only", choices=["asl", "arsl"])
    parser.add_argument("--model", help="with --only: a bundle to score in the starter's place")
    parser.add_argument("--precision", default="int8")
    parser.add_argument("--conditions", action="store_true", help="also on worse pictures")
    parser.add_argument("--card", action="store_true", help="write the result into the model card")
    arguments = parser.parse_args()
    if arguments.model and not arguments.only:
        parser.error("--model needs --only")
    for alphabet in [arguments.only] if arguments.only else ["asl", "arsl"]:
        model = arguments.model or alphabet
        with Recognizer(model, precision=arguments.precision) as recognizer:
            scores = score_signs(recognizer, arguments.data / f"{alphabet}-unseen.zip")
            scores |= score_no_sign(recognizer, arguments.data / "no-sign.zip")
            if arguments.conditions:
                scores |= score_conditions(recognizer, arguments.data / f"{alphabet}-unseen.zip")
            if alphabet == "asl":
                videos = sorted((arguments.data / "videos").iterdir())
                scores["videos"] = {video.name: spell(recognizer, video) for video in videos}
        rounded = {name: round(each, 4) if isinstance(each, float) else each for name, each in scores.items()}
        print(json.dumps({"model": model, "precision": arguments.precision, **rounded}, indent=2))
        if arguments.card:
            add_to_card(Bundle.open(model).folder / CARD, alphabet, arguments.precision, scores)


if __name__ == "__main__":
    main()
