"""Unpacks what the starters train on, from the datasets' zips: `material.py DATA FOLDER`.

Which handshapes of other alphabets are an ASL letter, and which are none, is model-labelled from samples.
"""

import sys
import zipfile
from pathlib import Path

from PIL import Image

from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.reading import readable
from edge_sign.dataset.sampling import thin
from edge_sign.staging import staged

KEPT_FOR_SCORING = 100  # rooms, the last by name
MISFILED = "muneeb/Y/", "muneeb/K/", "kaggle/T/"  # horns, a V, and a T from another alphabet
NON_SIGNS = {
    "asl-train": MISFILED[:1],
    "digits": ("3/", "4/", "5/", "7/", "8/"),
    "arasl2018": ("al/", "aleff/", "haa/", "khaa/", "la/", "sheen/"),
}
BORROWED = {
    "digits": {"0": "O", "2": "V", "6": "W", "9": "F"},
    "nsl-voc": {letter: letter for letter in "ABDEILRVWY"} | {"O": "F"},
    "arasl2018": {
        "ain": "H", "dha": "K", "kaaf": "B", "laam": "L", "meem": "I",
        "ra": "X", "ta": "D", "taa": "U", "ya": "Y",
    },
}  # fmt: skip
MOST_OF_A_CLASS = 250


def names(archive, prefix=""):
    return sorted(name for name in archive.namelist() if name.startswith(prefix) and name[-1] != "/")


def borrow(data, folder):
    """Other alphabets' signs that are ASL letters, with each dataset as one signer."""
    for name, letters in BORROWED.items():
        with open_dataset(data / f"{name}.zip") as dataset:
            alike = thin([each for each in dataset.examples if each.label in letters], MOST_OF_A_CLASS)
            for number, (example, picture) in enumerate(readable(alike)):
                (target := folder / name / letters[example.label]).mkdir(parents=True, exist_ok=True)
                Image.fromarray(picture).save(target / f"{number}.png", compress_level=1)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with staged(Path(sys.argv[2])) as folder:
        with zipfile.ZipFile(data / "no-sign.zip") as archive:
            archive.extractall(folder, names(archive, "rooms/")[:-KEPT_FOR_SCORING])
        with zipfile.ZipFile(data / "asl-train.zip") as archive:
            archive.extractall(
                folder / "asl-train", [n for n in names(archive) if not n.startswith(MISFILED)]
            )
        borrow(data, folder / "asl-borrowed")
        for dataset, classes in NON_SIGNS.items():
            with zipfile.ZipFile(data / f"{dataset}.zip") as archive:
                for pictures in (names(archive, each) for each in classes):
                    step = 1 + len(pictures) // MOST_OF_A_CLASS
                    archive.extractall(folder / "non-signs" / dataset, pictures[::step])
