"""The training loop: schedules, checks on validation, early stopping and checkpoints."""

import math
import time
from collections.abc import Generator
from pathlib import Path

import keras
import numpy as np
from keras import optimizers

from edge_sign.errors import EdgeSignError
from edge_sign.progress import note, track
from edge_sign_train.checkpoints import Check, Checkpoint, History
from edge_sign_train.courses import Course
from edge_sign_train.feeding import feed
from edge_sign_train.hardware import Hardware, keep_freed_memory
from edge_sign_train.recipe import Recipe
from edge_sign_train.schedules import best_check, rate_share

_HEAD_RATE = 2e-3
_CHECKS, _FEWEST_STEPS_BETWEEN = 20, 40  # in a run that is not counted in epochs
_SECONDS_BETWEEN_CHECKPOINTS = 60  # at most; each check writes one too


def fit(course: Course, recipe: Recipe, hardware: Hardware, checkpoint: Path) -> History:
    """Train the course's network, from the checkpoint if there is one."""
    with hardware.placing():
        loop = _Loop(course, recipe, checkpoint)
        course.trainer.compile(
            optimizers.LossScaleOptimizer(loop.optimizer) if hardware.mixed else loop.optimizer,
            loss=course.losses,
            loss_weights=course.loss_weights,
            weighted_metrics={"sign": [keras.metrics.CategoricalAccuracy(name="accuracy")]},
            jit_compile=False,  # XLA's depthwise convolutions are slower
        )
        course.trainer.optimizer.build(course.trainer.trainable_variables)
    if checkpoint.exists():
        loop.restore(Checkpoint.read(checkpoint))
    else:
        course.begin()
    if not loop.ended:
        done = loop.history.steps
        with feed(course.source(), recipe.seed, done, lambda: course.decoys, hardware.workers) as batches:
            course.trainer.fit(
                batches, steps_per_epoch=loop.steps - done, shuffle=False, verbose=0, callbacks=[loop]
            )
    if loop.best:
        course.network.set_weights(loop.best)
    return loop.history


class _Loop(keras.callbacks.Callback):
    def __init__(self, course: Course, recipe: Recipe, checkpoint: Path) -> None:
        super().__init__()
        self._course, self._recipe, self._checkpoint = course, recipe, checkpoint
        self.steps = course.steps()
        self._between = (
            self.steps // recipe.epochs
            if recipe.epochs
            else max(self.steps // _CHECKS, _FEWEST_STEPS_BETWEEN)
        )
        self.history, self.best = History(), list[np.ndarray]()
        # A new head learns faster than pretrained layers, unless the recipe gives one rate for all.
        rates = recipe.rate or course.rate, recipe.rate or _HEAD_RATE
        self._rates = [(_adamw(recipe.weight_decay), rate) for rate in rates]
        (body, _), (head, _) = self._rates
        self.optimizer = optimizers.MultiOptimizer(optimizers.OptimizerMap(body, {"appearance.*": head}))

    @property
    def ended(self) -> bool:
        curve, patience = self.history.curve, self._recipe.patience
        return self.history.steps >= self.steps or bool(
            patience and len(curve) - 1 - best_check(curve) >= patience
        )

    def restore(self, checkpoint: Checkpoint) -> None:
        for variable, value in zip(self._variables(), checkpoint.variables, strict=True):
            variable.assign(value)
        self.history, self.best = checkpoint.history, list(checkpoint.best)
        self._course.decoys = checkpoint.decoys
        note(f"Resuming from step {self.history.steps} of {self.steps}.")

    def on_train_begin(self, logs: object = None) -> None:
        left = self.steps - self.history.steps
        self._bar: Generator[int, None, None] = track(range(left), "Training", left)
        self._saved = time.monotonic()

    def on_train_batch_begin(self, batch: int, logs: object = None) -> None:
        next(self._bar)
        if batch == 1:
            keep_freed_memory()
        self._course.before(self.history.steps)
        share = rate_share(self._recipe.schedule, self.history.steps, self.steps, self.history.curve)
        for optimizer, rate in self._rates:
            optimizer.learning_rate = rate * share

    def on_train_batch_end(self, batch: int, logs: dict[str, float]) -> None:
        if not math.isfinite(logs["loss"]):
            self._checkpoint.unlink(missing_ok=True)
            raise EdgeSignError("Training diverged. Run it again with a lower --rate, or another --seed.")
        history = self.history
        history.steps += 1
        due = history.steps % self._between == 0 or history.steps == self.steps
        if due:
            accuracy = next(float(each) for name, each in logs.items() if name.endswith("accuracy"))
            history.curve.append(
                Check(history.steps, float(logs["loss"]), accuracy, *self._course.validate())
            )
            self.model.reset_metrics()
            if self._recipe.patience and best_check(history.curve) == len(history.curve) - 1:
                self.best = self._course.network.get_weights()
            self.model.stop_training = self.ended
        if due or time.monotonic() - self._saved > _SECONDS_BETWEEN_CHECKPOINTS:
            history.seconds += time.monotonic() - self._saved
            self._saved = time.monotonic()
            values = [keras.ops.convert_to_numpy(variable) for variable in self._variables()]
            Checkpoint(history, values, self.best, self._course.decoys).write(self._checkpoint)

    def on_train_end(self, logs: object = None) -> None:
        if self.history.steps == self.steps:
            next(self._bar, None)
        else:
            self._bar.close()
            note(f"Stopped early, at step {self.history.steps}: the validation loss no longer fell.")

    def _variables(self) -> list[keras.Variable]:
        trainer = self._course.trainer
        return [*self._course.network.variables, *trainer.optimizer.variables]


def _adamw(weight_decay: float) -> optimizers.Optimizer:
    optimizer = optimizers.AdamW(0.0, weight_decay=weight_decay)
    optimizer.exclude_from_weight_decay(var_names=["bias", "beta", "gamma"])
    return optimizer
