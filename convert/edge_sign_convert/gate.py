"""The accuracy gate: holds each file, in its own runtime, to the float model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from edge_sign.arrays import Floats
from edge_sign.bundle import MOST_LOSS, Bundle, Export, hashes
from edge_sign.dataset.example import Example
from edge_sign.evaluation import score
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.sign.network import open_network, softmax, with_no_sign
from edge_sign_convert.crops import Crops

LEAST_AGREEMENT = 0.97
MOST_LANDMARK_ERROR = 0.01  # crop sides, on average
LEAST_PRESENCE_AGREEMENT = 0.99
FLOAT32_TOLERANCE = 1e-3
_READINGS, _MOST_TAKES = 1200, 4


@dataclass(frozen=True)
class Answers:
    """What a network says of some crops. Each array has a row for each crop."""

    logits: Floats
    landmarks: Floats
    present: np.ndarray

    @classmethod
    def of(cls, runner: Runner, crops: Crops, most: int | None = None) -> "Answers":
        network, manifest = open_network(runner), runner.bundle.manifest
        outputs = (network(*crop) for crop in islice(crops, most))
        rows = [(each.logits, each.landmarks, each.presence) for each in outputs]
        logits, landmarks, presence = map(np.array, zip(*rows, strict=True))
        logits = with_no_sign(logits) if manifest.rejects else logits
        return cls(logits, landmarks, presence >= manifest.presence_threshold)

    def divergence(self, reference: "Answers") -> float:
        """The mean Kullback-Leibler divergence of the softened sign from the reference's."""
        ours, theirs = (softmax(each.logits, 2) + 1e-9 for each in (self, reference))
        return float((theirs * np.log(theirs / ours)).sum(axis=1).mean())


def runner_for(draft: Bundle, export: Export) -> Runner:
    """For a file that has just been written into a bundle's folder. A confirmer would hide its faults."""
    manifest = replace(draft.manifest, sha256=hashes(draft.folder), confirmer=None)
    return Runner.of(Bundle(draft.folder, manifest), export)


class Gate:
    """`examples` and `crops` are held out from calibration. `draft` lists the float model first."""

    def __init__(self, draft: Bundle, examples: Sequence[Example], whose: str, crops: Crops) -> None:
        self.draft, self._whose, self._crops = draft, whose, crops
        runner = runner_for(draft, draft.manifest.exports[0])
        self._answers = Answers.of(runner, crops)
        takes = min(max(_READINGS // len(examples), 1), _MOST_TAKES)
        (self._reference,) = score([Recognizer(runner)], examples, takes)

    def judge(self, export: Export, hurry: bool = False) -> Export:
        """The export with its scores and verdict. In a `hurry`, failing on crops ends the scoring."""
        runner = runner_for(self.draft, export)
        scores, faults = self._compare(Answers.of(runner, self._crops), export)
        if faults and hurry:
            return replace(export, passed=False, remark=f"It {faults[0]}.", gate=scores)
        evaluation = self._reference
        if export.file != self.draft.manifest.exports[0].file:
            examples = list(dict.fromkeys(evaluation.examples))
            (evaluation,) = score([Recognizer(runner)], examples, evaluation.takes, quiet=True)
        loss, (low, high) = evaluation.loss_against(self._reference)
        if loss > MOST_LOSS:
            faults.insert(0, f"loses {loss * 100:.2f} points of accuracy, over {MOST_LOSS * 100}")
        scores |= {"loss": loss, "loss_low": low, "loss_high": high}
        gate = {name: round(float(each), 4) for name, each in scores.items()}
        facts = {
            "pictures": evaluation.count,
            "takes": evaluation.takes,
            "whose": self._whose,
            "crops": len(self._crops),
        }
        return replace(
            export,
            accuracy=round(evaluation.accuracy, 4),
            passed=not faults,
            remark=f"It {'; it '.join(faults)}." if faults else "",
            gate=gate | facts | {"conclusive": not low <= MOST_LOSS < high},
        )

    def _compare(self, answers: Answers, export: Export) -> tuple[dict[str, float], list[str]]:
        reference, faults = self._answers, []
        hands = reference.present if reference.present.any() else slice(None)
        same = answers.logits.argmax(axis=1) == reference.logits.argmax(axis=1)
        scores = {"agreement": same[hands].mean()}
        if scores["agreement"] < LEAST_AGREEMENT:
            faults.append(
                f"agrees with float on {scores['agreement']:.1%} of crops, under {LEAST_AGREEMENT:.0%}"
            )
        if reference.landmarks.size:
            scores["landmark_error"] = error = abs(answers.landmarks - reference.landmarks)[hands].mean()
            scores["presence_agreement"] = presence = (answers.present == reference.present).mean()
            if not error <= MOST_LANDMARK_ERROR:
                faults.append(f"moves landmarks by {error:.1%} of the crop, over {MOST_LANDMARK_ERROR:.0%}")
            if presence < LEAST_PRESENCE_AGREEMENT:
                faults.append(
                    f"agrees on presence in {presence:.1%} of crops, under {LEAST_PRESENCE_AGREEMENT:.0%}"
                )
        exact = export.precision == "float32" and self.draft.has_float
        if exact and not matches(answers.logits, reference.logits):
            faults.append(f"differs from the float model by over {FLOAT32_TOLERANCE}")
        return scores, faults


def matches(ours: Floats, theirs: Floats) -> bool:
    """Whether two float32 networks agree, at the scale of their outputs."""
    return bool(abs(ours - theirs).max() <= FLOAT32_TOLERANCE * max(1, abs(theirs).max()))
