"""Times `inspect` and a short `train` on ArASL2018, and on ten times as many pictures. Linux only."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from edge_sign.dataset.opening import open_dataset

TIMES = 10


def timed(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "edge_sign", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"It failed: {command}")
    return f"{time.perf_counter() - start:.0f} s, {usage.ru_maxrss / 1024:.0f} MB"


def multiply(examples, folder):
    """Each further copy is rolled sideways and down, so that it is no duplicate."""
    for example in examples:
        (folder / example.label).mkdir(exist_ok=True)
        picture = cv2.imread(example.path, cv2.IMREAD_GRAYSCALE)
        for copy in range(1, TIMES):
            rolled = np.roll(picture, (copy // 3 * 6, copy % 3 * 6), (0, 1))
            cv2.imwrite(folder / example.label / f"{copy} {example.path.stem}.jpg", rolled)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="arasl2018.zip")
    with open_dataset(parser.parse_args().dataset) as dataset, TemporaryDirectory() as scratch:
        folder = shutil.copytree(dataset.examples[0].path.parents[1], Path(scratch, "data"))
        for times in (1, TIMES):
            if times > 1:
                multiply(dataset.examples, folder)
            out = Path(scratch, str(times))
            print(f"{times * len(dataset.examples):,} pictures:")
            print("  inspect", timed("inspect", folder, "--out", out.with_suffix(".jpg")), flush=True)
            options = "--reads", "picture", "--steps", "100", "--balance", "undersample", "--out", out
            print("  train", timed("train", folder, *options), flush=True)


if __name__ == "__main__":
    main()
