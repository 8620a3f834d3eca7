"""A second opinion on each pose, from a network that is too slow to run on every frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge_sign.arrays import Floats, Rgb
from edge_sign.bundle import Manifest
from edge_sign.hand.palms import PalmDetector
from edge_sign.hand.tracker import Look, Sighting, Tracker
from edge_sign.runner import Runner
from edge_sign.sign.judge import Judge
from edge_sign.sign.network import Outputs, open_network, softmax

SHARE = 0.5
"""Of a confirmed score. The rest is the small network's."""
_STEADY = 4  # frames for which a pose must last; sooner, the hand may still be on its way to a sign
_DOUBTED = 6  # frames between passes while it and the small network name different signs
_CHANGED = 0.25  # how far one of the small network's probabilities may move before it is another sign
_LONGEST = 45  # frames between passes over a held pose, lest a change that only this network sees be missed


@dataclass(frozen=True, slots=True)
class Verdict:
    """The confirmer's passes over one pose."""

    passes: Sequence[Outputs]
    scores: Floats


class Confirmer:
    """Looks at a pose as it steadies, and in the next frame mirrored, so that either hand reads alike."""

    def __init__(self, runner: Runner, confirmed: Manifest, palms: PalmDetector, explain: bool) -> None:
        manifest, network = runner.bundle.manifest, open_network(runner)
        self.tracker = Tracker(network, palms, manifest.presence_threshold)
        self._judge, self._cells = Judge(runner.bundle, explain), network.rehearse().features.shape[1::-1]
        self._judged = {
            index for index, label in enumerate(manifest.labels) if label not in confirmed.unconfirmed
        }
        self._columns = np.array([*sorted(self._judged), -1])  # both networks' scores end with no sign
        self.reset()

    def reset(self) -> None:
        self._verdict: Verdict | None = None
        self._pose: tuple[Look, Floats] | None = None  # as the small network first saw it
        self._mirrored, self._age = False, 0

    def follow(self, frame: Rgb, sighting: Sighting, probabilities: Floats) -> Verdict | None:
        """The verdict on a video's present pose. A hand that has just been found gets one at once."""
        look, pose = sighting.look, self._pose
        self._age += 1
        if not (pose and look.same_pose(pose[0]) and np.abs(probabilities - pose[1]).max() < _CHANGED):
            self._pose, self._verdict, self._age = (look, probabilities), None, 0
        verdict = self._verdict
        if self._stale(verdict, probabilities) if verdict else not pose or self._age >= _STEADY:
            self._mirrored, self._age = not self._mirrored, 0
            newest = self.tracker.look(frame, look.crop, self._mirrored).outputs
            self._pose = look, probabilities
            self._verdict = self.verdict([*verdict.passes[-1:], newest] if verdict else [newest])
        return self._verdict

    def _agrees(self, verdict: Verdict, probabilities: Floats) -> bool:
        """Whether it names the same sign as the small network, or has no say on that one."""
        best = int(probabilities[:-1].argmax())
        return best not in self._judged or best == self._columns[verdict.scores[:-1].argmax()]

    def _stale(self, verdict: Verdict, probabilities: Floats) -> bool:
        """A pose may still have been forming when it was first looked at."""
        return len(verdict.passes) == 1 or (
            self._age >= _DOUBTED and (self._age >= _LONGEST or not self._agrees(verdict, probabilities))
        )

    def verdict(self, passes: Sequence[Outputs]) -> Verdict:
        return Verdict(passes, self._judge.scores(passes)[self._columns])

    def weigh(self, verdict: Verdict, scores: Floats, probabilities: Floats) -> Floats:
        """Both networks' probabilities together. A class that this one does not judge keeps its own."""
        columns, weighed = self._columns, probabilities.copy()
        joint = softmax(SHARE * verdict.scores + (1 - SHARE) * scores[columns])
        weighed[columns] = joint * probabilities[columns].sum()
        return weighed

    def evidence(self, verdict: Verdict | None, evidence: Floats, index: int) -> Floats:
        """The small network's evidence for a class, on this one's finer grid, weighed as the scores are."""
        evidence = np.asarray(cv2.resize(evidence, self._cells))
        if not verdict or index not in self._judged:
            return evidence
        return SHARE * self._judge.evidence(verdict.passes, index) + (1 - SHARE) * evidence
