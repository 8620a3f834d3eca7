"""A drawn picture that this machine reads with confidence, and that a board must read alike."""

from itertools import islice

from edge_sign.bench.samples import drawable
from edge_sign.bundle import Bundle
from edge_sign.camera.encoding import as_png
from edge_sign.drawn.clip import still_of
from edge_sign.drawn.signs import signs_of
from edge_sign.errors import EdgeSignError
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner

_CANDIDATES = 32
_CLEAR = 0.9  # the share of the classes' probability that rounding cannot overturn


def known_picture(bundle: Bundle) -> tuple[bytes, str]:
    """A PNG, and the label that the float model gives it."""
    recognizer, trials = Recognizer(Runner.of(bundle)), []
    for sign in islice((each for each in signs_of(drawable(bundle)) if each.shape is not None), _CANDIDATES):
        picture = still_of(sign)
        reading = recognizer.read_still(picture)
        if reading.label is not None and reading.probabilities is not None:
            trials.append((reading.confidence / float(reading.probabilities.sum()), reading.label, picture))
            if trials[-1][0] > _CLEAR:
                break
    if not trials:
        raise EdgeSignError(f"{bundle.name} finds no hand in any drawn sign. Train it for longer.")
    _, label, picture = max(trials, key=lambda trial: trial[0])
    return as_png(picture), label
