"""Times `Recognizer.read`, heat map included, beside MediaPipe Hands on the same decoded frames.

Each contender has a process of its own, all on one core. They take turns, a pass of the video
each, so that a change in the machine's pace falls on all of them. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from contender import FINDING, TRACKING

from edge_sign import open_source

MOST_FRAMES = 300


def race(contenders, frames_file, peer_python, passes):
    """For each contender, (passes, 2, frames): seconds and whether a hand was found."""
    results = {name: [] for name in contenders}
    script, pipe = Path(__file__).with_name("contender.py"), subprocess.PIPE
    with ExitStack() as stack:
        workers = {}
        for name in contenders:
            command = [
                sys.executable if name.startswith("edge-sign") else peer_python,
                script,
                name,
                frames_file,
            ]
            worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
            workers[name] = stack.enter_context(worker)
        for _ in range(passes + 1):
            for name, worker in workers.items():
                print(file=worker.stdin, flush=True)
                answer = worker.stdout.readline() or sys.exit(f"{name} did not run. See why: {worker.args}")
                results[name].append(json.loads(answer))
    return {name: np.array(each[1:]) for name, each in results.items()}  # the first pass warms up


def report(results):
    """A frame counts when every contender had the hand in it and in the frame before."""
    found = np.all([each[:, 1] for each in results.values()], axis=0)
    counted = np.pad(found[:, 1:] & found[:, :-1], ((0, 0), (1, 0)))
    if not counted.any():
        sys.exit("No frame of this video had a hand that every contender found.")
    milliseconds = {name: each[:, 0] * 1000 for name, each in results.items()}
    ours = next(iter(milliseconds.values()))[counted].mean()
    print(
        f"\n| {counted.mean():.0%} of frames count | Mean | 99th percentile | Times the first | All frames |"
    )
    print("|---|---|---|---|---|")
    for name, times in milliseconds.items():
        mean, tail = times[counted].mean(), np.percentile(times[counted], 99)
        print(f"| {name} | {mean:.2f} ms | {tail:.2f} ms | {mean / ours:.1f}x | {times.mean():.2f} ms |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video")
    parser.add_argument("--peer-python", required=True, help="a Python that has mediapipe==0.10.21")
    parser.add_argument("--passes", type=int, default=20)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder, open_source(arguments.video) as source:
        frames = np.array([frame.pixels for frame in islice(source, MOST_FRAMES)])
        np.save(Path(folder, "frames.npy"), frames)
        print(f"{len(frames)} frames of {frames.shape[2]}x{frames.shape[1]}")
        for contenders, passes in ((TRACKING, arguments.passes), (FINDING, 1 + arguments.passes // 5)):
            report(race(contenders, Path(folder, "frames.npy"), arguments.peer_python, passes))


if __name__ == "__main__":
    main()
