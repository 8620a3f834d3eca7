"""Grad-CAM with no gradients.

The sign head pools the feature map, applies one hidden ReLU layer and then a linear one. So a
class's gradient is the same at every cell of the map: the hidden layer's weights times the class's
output weights, over the units that are on. That is exactly Grad-CAM's weight for each channel.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_sign.arrays import Floats, Heatmap
from edge_sign.sign.network import Outputs


@dataclass(frozen=True)
class GradCam:
    to_hidden: Floats
    """(units, channels): from pooled features to the hidden layer."""
    to_logits: Floats
    """(classes, units)."""

    @classmethod
    def load(cls, path: Path) -> "GradCam":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["to_hidden"].astype(np.float32), arrays["to_logits"].astype(np.float32))

    def save(self, path: Path) -> None:
        to_hidden, to_logits = (np.ascontiguousarray(w, np.float16) for w in (self.to_hidden, self.to_logits))
        np.savez(path, to_hidden=to_hidden, to_logits=to_logits)

    def heatmap(self, outputs: Outputs, index: int) -> Heatmap:
        """Where in the crop the evidence for class `index` lies."""
        channel_weights = (self.to_logits[index] * (outputs.hidden > 0)) @ self.to_hidden
        heat = np.maximum(outputs.features @ channel_weights, 0)
        return heat / (heat.max() or np.float32(1))
