import numpy as np
import pytest

from edge_sign.camera.lighting import photographed
from edge_sign.hand.crop import Crop
from edge_sign_convert.crops import Crops


@pytest.fixture(scope="session")
def make_crops(drawn, tmp_path_factory):
    def make(size, count, inputs=("crop", "direction")):
        rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("crops") / "crops.npy"
        crops = [Crop(320, 240, rng.uniform(300, 420), rng.normal(0, 0.4)) for _ in range(count)]
        cut = (crop.cut(drawn(rng.choice(list("BLVY"))), size) for crop in crops)
        np.save(path, [photographed(pixels, rng, sharp=False) for pixels in cut])
        return Crops(path, np.array([crop.direction() for crop in crops]), inputs)

    return make
