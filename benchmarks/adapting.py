"""Adapts the asl starter to three pictures a sign, and measures what it gains and what it forgets."""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign import Recognizer
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.sampling import thin
from edge_sign.evaluation import evaluate, score
from edge_sign_train.recipe import Recipe
from edge_sign_train.run import train

FEW = 3
CASES = {
    "Three new signs": ("digits.zip", lambda example: example.label in "378"),
    "One signer's own letters": (
        "asl-train.zip",
        lambda example: example.signer == "sana" and example.label < "N",
    ),
}


def accuracy(recognizer, examples):
    return score([recognizer], examples, quiet=True)[0].accuracy


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the datasets' zips")
    parser.add_argument("--strangers", type=Path, help="by default, asl-unseen.zip in that folder")
    arguments = parser.parse_args()
    strangers = arguments.strangers or arguments.data / "asl-unseen.zip"
    starter = Recognizer("asl", precision="float32")
    print(f"The starter reads {evaluate(starter, strangers).accuracy:.1%} of the strangers' pictures.")
    for title, (name, wanted) in CASES.items():
        with open_dataset(arguments.data / name) as dataset, TemporaryDirectory() as scratch:
            examples = list(filter(wanted, dataset.examples))
            few = thin(examples, FEW)
            for example in few:
                (folder := Path(scratch, "few", example.label)).mkdir(parents=True, exist_ok=True)
                shutil.copy(example.path, folder)
            train(Path(scratch, "few"), Path(scratch, "model"), Recipe(adapt="asl"))
            adapted, others = (
                Recognizer(Path(scratch, "model")),
                [each for each in examples if each not in few],
            )
            print(
                f"{title}: {accuracy(starter, others):.1%} to {accuracy(adapted, others):.1%} "
                f"of {len(others)} others. Strangers: {evaluate(adapted, strangers).accuracy:.1%}."
            )


if __name__ == "__main__":
    main()
