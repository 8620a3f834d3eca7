"""What a new release must pass on the board before it serves: `trial RELEASE [DATA]` prints JSON."""

import json
import sys
from pathlib import Path
from typing import Any

from edge_sign.bench.measuring import measure
from edge_sign.camera.pictures import read_picture
from edge_sign.errors import EdgeSignError
from edge_sign.kiosk.speech import speak
from edge_sign.recognizer import Recognizer
from edge_sign_devices.installer.layout import model_of


def self_test(release: Path) -> Recognizer:
    """Choose the file to run, by timing unless the board names one, and hold it to the known picture."""
    trial = json.loads((release / "system" / "trial.json").read_bytes())
    recognizer = Recognizer(
        model_of(release), explain=True, runtime=trial["runtime"], precision=trial["precision"]
    )
    label = recognizer.read_still(read_picture(release / "system" / "known.png")).label
    if label != trial["label"]:
        raise EdgeSignError(
            f"The self-test failed: {recognizer.runner} reads the known picture as {label!r}, and the "
            f"machine that made the kit as {trial['label']!r}. Convert the model again."
        )
    speak("test")
    return recognizer


def trial(release: Path, data: Path | None) -> dict[str, Any]:
    runner = self_test(release).runner
    choice = {"runtime": runner.runtime.name, "precision": runner.export.precision}
    # Each further batch size would cost a GPU another engine, and minutes.
    run = measure([runner.bundle.folder], data, gpu_batches=False)
    (chosen,) = (file for file in run["models"][0]["files"] if choice.items() <= file.items())
    return {"choice": choice | {"frames_per_second": chosen["frames_per_second"]}, "run": run}


if __name__ == "__main__":
    try:
        print(json.dumps(trial(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)))
    except EdgeSignError as error:
        sys.exit(str(error))
