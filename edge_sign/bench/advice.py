"""Which file to use, from one machine's measurements."""

from typing import Any

from edge_sign.bundle import MOST_LOSS

Choice = tuple[dict[str, Any], dict[str, Any]]
"""A model, and one of its files."""


def recommend(run: dict[str, Any]) -> list[Choice]:
    """The fastest file that passed the gate and is within half a point of the best float model.

    With no accuracy to compare models by, each model's fastest file that passed.
    """
    if run["data"]:
        floor = max(model["files"][0]["accuracy"] for model in run["models"]) - MOST_LOSS
        groups = [
            [(model, file) for model in run["models"] for file in model["files"] if file["accuracy"] >= floor]
        ]
    else:
        groups = [[(model, file) for file in model["files"]] for model in run["models"]]
    sound = ([choice for choice in group if choice[1]["passed"]] for group in groups)
    return [min(group, key=lambda choice: choice[1]["latency_ms"]["mean"]) for group in sound if group]
