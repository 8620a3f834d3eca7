from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sign import Reading
from edge_sign.dataset.example import Example
from edge_sign.evaluation import Evaluation
from edge_sign.report import metrics


def evaluation(pairs, confidence=0.9):
    return Evaluation(
        [Example(Path(), str(number), truth) for number, (truth, _) in enumerate(pairs)],
        [Reading(read, confidence=confidence) if read else Reading() for _, read in pairs],
    )


def test_figures_worked_out_on_paper():
    # A has TP 6, FN 2, FP 1 and TN 3; B is its mirror image. C has no picture, and is not averaged.
    result = evaluation(["AA"] * 6 + ["AB"] * 2 + ["BA"] + ["BB"] * 3)
    assert metrics.Confusion.of(result, ("A", "B", "C")).overall() == pytest.approx(
        {
            "accuracy": 9 / 12,
            "balanced_accuracy": 3 / 4,
            "precision": (6 / 7 + 3 / 5) / 2,
            "recall": 3 / 4,
            "specificity": 3 / 4,
            "f1": (12 / 15 + 6 / 9) / 2,
            "iou": (6 / 9 + 3 / 6) / 2,
            "youden": 1 / 2,
            "yule_q": (18 - 2) / (18 + 2),
            "mcc": (18 - 2) / (7 * 8 * 4 * 5) ** 0.5,
        }
    )
    assert metrics.calibration(result)["error"] == pytest.approx(0.9 - 0.75)


def test_no_hand_is_an_error_unless_the_class_is_nothing():
    result = evaluation([("A", None), ("A", "A"), ("nothing", None)])
    rows = metrics.classes(metrics.Confusion.of(result, ("A", "nothing")))
    assert {name: row["recall"] for name, row in rows.items()} == {"A": 0.5, "nothing": 1}


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from(["A", "B", "C", None])), min_size=1))
def test_an_interval_holds_its_figure(pairs):
    result = evaluation(pairs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(metrics, "_DRAWS", 20)
        figures = metrics.summary(result, metrics.Confusion.of(result, ("A", "B", "C")))
    assert figures["accuracy"]["value"] == pytest.approx(result.accuracy)
    assert all(
        each["interval"][0] - 1e-9 <= each["value"] <= each["interval"][1] + 1e-9 for each in figures.values()
    )


def test_a_perfect_score_on_few_pictures_is_not_certain():
    result = evaluation(["AA", "BB"] * 5)
    figures = metrics.summary(result, metrics.Confusion.of(result, ("A", "B")))
    assert 0.5 < figures["f1"]["interval"][0] < 0.85
    assert figures["yule_q"]["interval"][0] < 0.99
