"""Times training's input pipeline alone, and then the network alone, on one batch over and over."""

import argparse
import time
from itertools import islice, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.dataset.opening import open_dataset
from edge_sign_train.bundling import open_course
from edge_sign_train.feeding import feed
from edge_sign_train.fitting import fit
from edge_sign_train.hardware import Hardware
from edge_sign_train.plan import make_plan
from edge_sign_train.recipe import Recipe
from edge_sign_train.recipe_files import read_recipe

WARM_UP, TIMED = 10, 60


def milliseconds(items):
    """For each item, once warm."""
    times = [time.perf_counter() for _ in islice(items, WARM_UP + TIMED + 1)]
    return (times[-1] - times[WARM_UP]) / TIMED * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--recipe")
    arguments = parser.parse_args()
    recipe = read_recipe(arguments.recipe, steps=2) if arguments.recipe else Recipe(steps=2)
    with open_dataset(arguments.data) as dataset, TemporaryDirectory() as scratch:
        plan, hardware = make_plan(recipe, "", "", dataset), Hardware(recipe)
        course = open_course(plan, plan.splits[0], hardware, Path(scratch, "crops"))
        fit(course, recipe, hardware, Path(scratch, "checkpoint.npz"))
        with feed(course.source(), 0, 0, lambda: course.decoys, hardware.workers) as batches:
            drawing, batch = milliseconds(batches), next(batches)
        stepping = milliseconds(course.trainer.train_on_batch(*each) for each in repeat(batch))
    print(f"On {hardware}, a batch of {recipe.batch_size} takes:")
    print(
        f"{drawing:.1f} ms to draw, with {hardware.workers} worker(s), and {stepping:.1f} ms to learn from."
    )


if __name__ == "__main__":
    main()
