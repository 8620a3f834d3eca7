"""How a file's answers compare with the float model's, on the same pictures."""

from statistics import fmean
from typing import Any

import numpy as np

from edge_sign.evaluation import Evaluation


def compare(evaluation: Evaluation, reference: Evaluation) -> dict[str, Any]:
    pairs = list(zip(evaluation.readings, reference.readings, strict=True))
    agreed = [(ours.heatmap, theirs.heatmap) for ours, theirs in pairs if ours.label == theirs.label]
    correlations = [
        np.corrcoef(ours.ravel(), theirs.ravel())[0, 1]
        for ours, theirs in agreed
        if ours is not None and theirs is not None and ours.std() and theirs.std()
    ]
    loss, interval = evaluation.loss_against(reference)
    before = reference.by("label")
    drops = {
        label: before[label] - now for label, now in evaluation.by("label").items() if now < before[label]
    }
    return {
        "accuracy": evaluation.accuracy,
        "accuracy_interval": evaluation.interval,
        "loss": loss,
        "loss_interval": interval,
        "agreement": len(agreed) / len(pairs),
        "worse_classes": dict(sorted(drops.items(), key=lambda item: -item[1])),
        "heatmap_correlation": fmean(correlations) if correlations else None,
    }
