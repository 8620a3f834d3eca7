"""Trains one split's model, and makes a bundle of it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np

from edge_sign.bundle import CARD, HANDSHAPES, HEAD, WEIGHTS, Bundle, Export, Manifest, hashes
from edge_sign.dataset.sampling import spread, thin
from edge_sign.dataset.split import SPLIT, Split, signers_of
from edge_sign.errors import EdgeSignError
from edge_sign.evaluation import Evaluation, score
from edge_sign.progress import note
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.staging import staged
from edge_sign_convert.keras_export import export_tflite
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.calibration import ACCEPT_THRESHOLD, temperature_for
from edge_sign_train.card import model_card
from edge_sign_train.checkpoints import History
from edge_sign_train.courses import Course
from edge_sign_train.courses.adapting import Adapting
from edge_sign_train.courses.crops import Crops
from edge_sign_train.courses.pictures import Pictures
from edge_sign_train.fitting import fit
from edge_sign_train.hardware import Hardware
from edge_sign_train.network import gradcam_of, load_weights, save_weights
from edge_sign_train.plan import Plan
from edge_sign_train.reporting import Fold
from edge_sign_train.shelf import Shelf

_EXPORT = Export("model-float32.tflite", "tflite", "float32")
_MOST_CALIBRATED = 1000
_CONFIRMER = "efficientnet-lite0-hand"


def open_course(plan: Plan, split: Split, hardware: Hardware, shelf: Path) -> Course:
    if plan.recipe.backbone not in BACKBONES:
        raise EdgeSignError(
            f"There is no backbone {plan.recipe.backbone!r}. Choose from {', '.join(BACKBONES)}."
        )
    keras.backend.clear_session()
    keras.utils.set_random_seed(plan.recipe.seed)
    kind = Adapting if plan.recipe.adapt else {"hand": Crops, "picture": Pictures}[plan.recipe.reads]
    return kind(plan, split, Shelf(shelf), hardware)


def finished_fold(plan: Plan, split: Split, hardware: Hardware, folder: Path) -> Fold:
    """A fold that an earlier attempt finished is only scored again."""
    checkpoint, facts = folder.with_suffix(".npz"), folder.with_suffix(".json")
    evaluation = None
    if not folder.exists():
        plan = _with_teacher(plan, split, hardware, folder)
        course = open_course(plan, split, hardware, folder.with_name("crops"))
        note(f"Training on {hardware}: {course.pictures} pictures, {len(plan.labels)} classes.")
        history = fit(course, plan.recipe, hardware, checkpoint)
        facts.write_text(json.dumps({"history": history.as_json(), "remarks": course.remarks}))
        with staged(folder) as draft:
            draft.mkdir()
            evaluation = _write(course, split, history, draft)
    checkpoint.unlink(missing_ok=True)
    bundle, known = Bundle.open(folder), json.loads(facts.read_text())
    evaluation = evaluation or score([Recognizer(Runner.of(bundle))], split.scored)[0]
    return Fold(split, bundle, evaluation, History.from_json(known["history"]), known["remarks"])


def _with_teacher(plan: Plan, split: Split, hardware: Hardware, folder: Path) -> Plan:
    """Train the confirmer, if one is wanted and none was given. It needs half the small network's steps."""
    recipe = plan.recipe
    if plan.teacher or not recipe.confirm:
        return plan
    steps = max(recipe.steps_for(len(thin(split.training, recipe.per_class)), len(plan.labels)) // 2, 1)
    recipe = replace(
        recipe, backbone=_CONFIRMER, size=None, steps=steps, epochs=None, start=None, confirm=False
    )
    note("First the confirmer, a larger network that will teach the small one.")
    alone = replace(plan, recipe=recipe, name="confirmer", start=None)
    fold = finished_fold(alone, split, hardware, folder.with_name(f"{folder.name}-confirmer"))
    return replace(plan, teacher=fold.bundle)


def _write(course: Course, split: Split, history: History, folder: Path) -> Evaluation:
    plan, architecture = course.plan, course.architecture
    note("Converting to TFLite.")
    save_weights(course.network, folder / WEIGHTS)
    # What is exported is in float32, on one device, and exactly as it was saved.
    network = load_weights(architecture.build(), folder / WEIGHTS)
    gradcam_of(network).save(folder / HEAD)
    export_tflite(network, folder / _EXPORT.file)
    fields = course.write_own(folder, network)
    manifest = Manifest(
        labels=plan.labels,
        texts=plan.texts,
        backbone=architecture.backbone,
        input_size=architecture.side,
        exports=(_EXPORT,),
        sha256=hashes(folder),
        trained_on=tuple(sorted(plan.seen | signers_of(split.training))),
        validated_on=tuple(sorted(signers_of(split.validation) - signers_of(split.training))),
        accept_threshold=ACCEPT_THRESHOLD,
    )
    manifest = replace(manifest, **fields)

    def recognizer(**changes: Any) -> Recognizer:
        return Recognizer(Runner.of(Bundle(folder, replace(manifest, **changes))))

    if "temperature" not in fields:
        (calibration,) = score([recognizer(confirmer=None)], spread(split.validation, _MOST_CALIBRATED))
        manifest = replace(manifest, temperature=temperature_for(calibration, manifest))
    (evaluation,) = score([recognizer()], split.scored)
    if (handshapes := course.handshapes(recognizer())) is not None:
        np.save(folder / HANDSHAPES, handshapes)
    export = replace(_EXPORT, accuracy=round(evaluation.accuracy, 4))
    manifest = replace(manifest, exports=(export,), sha256=hashes(folder))
    manifest.write(folder)
    (folder / CARD).write_text(
        model_card(course, split, manifest, history, evaluation), "utf-8", "backslashreplace"
    )
    split.write(folder / SPLIT, plan.recipe.seed)
    return evaluation
