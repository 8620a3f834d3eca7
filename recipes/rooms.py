"""Unpacks the rooms that may serve as backgrounds: `rooms.py no-sign.zip FOLDER`."""

import sys
import zipfile
from pathlib import Path

from edge_sign.staging import staged

KEPT_FOR_SCORING = 100  # the last by name

if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as archive, staged(Path(sys.argv[2])) as folder:
        rooms = sorted(name for name in archive.namelist() if name.startswith("rooms/") and name[-1] != "/")
        archive.extractall(folder, rooms[:-KEPT_FOR_SCORING])
