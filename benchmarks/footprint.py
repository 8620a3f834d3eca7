"""Times whole commands from a cold process, and reads their peak memory: `footprint.py VIDEO`. Linux only."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

RUNS = 5
# Made in a process of their own: a child's peak memory starts from its parent's.
MAKE_PICTURES = """
import sys
from PIL import Image
from edge_sign import open_source
with open_source(sys.argv[1]) as frames:
    picture = Image.fromarray(next(frame for frame in frames if frame.seconds > 1).pixels)
picture.save("frame.jpg")
picture.resize((9440, 5310)).save("50-megapixels.jpg")
"""


def measure(arguments, folder):
    """Seconds, and peak resident megabytes."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("edge-sign"), *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main():
    video = Path(sys.argv[1]).resolve()
    print("\n| Command | Median time | Peak memory |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", MAKE_PICTURES, video], cwd=folder, check=True)
        Path(folder, video.name).symlink_to(video)
        for arguments in (
            ["--help"],
            ["predict", "frame.jpg"],
            ["predict", "50-megapixels.jpg"],
            ["run", "--source", video.name],
            ["run", "--source", video.name, "--save", "out.mp4"],
        ):
            seconds, megabytes = zip(*(measure(arguments, folder) for _ in range(RUNS)), strict=True)
            print(
                f"| `edge-sign {' '.join(arguments)}` | {median(seconds):.2f} s | {max(megabytes):.0f} MB |"
            )


if __name__ == "__main__":
    main()
