"""The shape, type and channel order of every array that crosses a module."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rgb: TypeAlias = NDArray[np.uint8]
"""(height, width, 3): red, green, blue."""

Mask: TypeAlias = NDArray[np.uint8]
"""(height, width): 255 on the hand, 0 off it."""

Landmarks: TypeAlias = NDArray[np.float32]
"""(21, 3) in MediaPipe's order: x right, y down, z away from the camera, all in one unit."""

Affine: TypeAlias = NDArray[np.float32]
"""(2, 3): takes the column (x, y, 1) to (x, y)."""

Heatmap: TypeAlias = NDArray[np.float32]
"""(rows, columns) from 0 to 1, one cell per cell of the network's last feature map."""

Floats: TypeAlias = NDArray[np.float32]
"""Any other float array; its shape is given where it is declared."""
