"""Times one file. Run it in a fresh process, so that the load time and memory are the file's own."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import psutil

from edge_sign.arrays import Rgb
from edge_sign.bundle import HEAD
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.screen.overlay import annotate
from edge_sign.selection import confirming
from edge_sign.sign.framing import frame_of, pixels_of
from edge_sign.sign.gradcam import GradCam, heatmap_of
from edge_sign.sign.network import UPRIGHT, open_finder, open_network
from edge_sign.sign.reading import Reading
from edge_sign.stopwatch import laps

_SECONDS, _LEAST_FRAMES = 1.5, 300
_STAGE_SECONDS = 0.15


def time_file(runner: Runner, clips: list[Path]) -> dict[str, Any]:
    """`clips` are .npy files of frames. Times are in milliseconds."""
    start = time.perf_counter()
    recognizer = Recognizer(runner, explain=True)
    load = time.perf_counter() - start
    recognizer.read(np.array(np.load(clips[0], mmap_mode="r")[-1]))
    memory = psutil.Process().memory_info().rss

    videos = [np.load(clip) for clip in clips]
    tracked: list[float] = []
    others: list[float] = []
    seen = videos[0][0], Reading()
    end = time.perf_counter() + _SECONDS
    while time.perf_counter() < end or len(tracked) + len(others) < _LEAST_FRAMES:
        for video in videos:
            recognizer.reset()
            held = False
            for frame in video:
                start = time.perf_counter()
                reading = recognizer.read(frame)
                (tracked if held and reading.crop else others).append(time.perf_counter() - start)
                held = reading.crop is not None
                seen = (frame, reading) if held else seen
    times = np.array(tracked or others) * 1000
    median, p95, p99 = np.percentile(times, (50, 95, 99)).tolist()
    return {
        "load_ms": load * 1000,
        "memory_mb": memory / 1e6,
        "frames": len(times),
        "tracked": bool(tracked),
        "latency_ms": {"mean": times.mean(), "median": median, "p95": p95, "p99": p99},
        "frames_per_second": 1000 / times.mean(),
        **_stages(runner, *seen, float(times.mean())),
    }


def _stages(runner: Runner, frame: Rgb, reading: Reading, whole: float) -> dict[str, dict[str, float]]:
    """Each stage is timed alone. What is left of a frame's time is tracking, with any confirming."""
    manifest, network, palms = runner.bundle.manifest, open_network(runner), PalmDetector(runner)
    crop = reading.crop or frame_of(manifest, frame, None)
    pixels = pixels_of(manifest, frame, crop)
    stages = {
        "crop": _milliseconds(lambda: pixels_of(manifest, frame, crop)),
        "network": _milliseconds(lambda: network(pixels, UPRIGHT)),
    }
    if manifest.reads != "tracked":
        stages["hand finder"] = _milliseconds(open_finder(runner).rehearse)
    if HEAD in manifest.sha256:
        gradcam = GradCam.load(runner.bundle.file(HEAD))
        outputs = network(pixels, UPRIGHT)
        stages["heat map"] = _milliseconds(
            lambda: heatmap_of(gradcam.evidence(replace(outputs), 0))
        )  # a copy keeps no map
    stages["tracking"] = max(0, whole - sum(stages.values()))
    occasional = {
        "palm detector": _milliseconds(lambda: list(palms.find(frame, Crop.whole(frame)))),
        "drawing": _milliseconds(lambda: annotate(frame, reading, reading.text)),
    }
    if second := confirming(runner):
        occasional["confirmer"] = _milliseconds(open_network(second).rehearse)
    return {"stages_ms": stages, "occasional_ms": occasional}


def _milliseconds(call: Callable[[], object]) -> float:
    return fmean(laps(call, _STAGE_SECONDS, least=6)[1:]) * 1000
