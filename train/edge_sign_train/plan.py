"""All that can be settled, or refused, before any training."""

import hashlib
from dataclasses import dataclass, replace

from edge_sign.bundle import MEMORIES, WEIGHTS, Bundle
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.likeness import Survey, survey
from edge_sign.dataset.names import key
from edge_sign.dataset.opening import Dataset
from edge_sign.dataset.split import Split
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note, note_each
from edge_sign.runner import Runner
from edge_sign.sign.network import open_network
from edge_sign.text.alphabets import texts_for
from edge_sign_train.recipe import Recipe
from edge_sign_train.splitting import splits

_FEWEST_CONFIRMED = 500  # pictures; with fewer, a user is better served by a quick run


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    name: str
    data: str
    labels: tuple[str, ...]
    texts: tuple[str, ...]
    teacher: Bundle | None
    start: Bundle | None
    """The model that is started from, or adapted."""
    credits: str
    survey: Survey
    faults: list[Fault]
    splits: list[Split]

    @property
    def elders(self) -> list[Bundle]:
        """The models that this one learns from."""
        return [bundle for bundle in (self.teacher, self.start) if bundle]

    @property
    def tutor(self) -> Bundle | None:
        """The teacher's network that teaches: its confirmer, if it has one for all its classes."""
        return _stronger(self.teacher) if self.teacher else None

    @property
    def seen(self) -> set[str]:
        return {signer for bundle in self.elders for signer in bundle.manifest.trained_on}

    def identity(self) -> str:
        """It differs between runs that may not share a checkpoint."""
        models = [bundle.manifest.sha256 for bundle in self.elders]
        facts = hashlib.sha256(ascii((replace(self.recipe, workers=None), models)).encode())
        for part in (part for split in self.splits for part in split.parts.values()):
            facts.update(b"|")
            for example in part:
                facts.update(ascii((example.name, example.label, example.digest())).encode())
        return facts.hexdigest()


def make_plan(recipe: Recipe, name: str, data: str, dataset: Dataset) -> Plan:
    teacher, start = _teacher(recipe), _start(recipe)
    for source in (*recipe.backgrounds, *recipe.hands, *recipe.non_signs):
        if not any(path.is_file() for path in source.parents) and not source.exists():
            raise EdgeSignError(f"{source} does not exist. Give a folder or a zip of pictures.")
    credits = recipe.credits.read_text("utf-8-sig", errors="replace") if recipe.credits else ""
    if dataset.empty_classes:
        raise _empty(dataset.empty_classes[0], "is empty")
    examples, labels = dataset.examples, tuple(sorted({example.label for example in dataset.examples}))
    if start and recipe.adapt:
        examples, labels = _joined(examples, start)
        recipe = replace(recipe, backbone=start.manifest.backbone, size=start.manifest.input_size)
    elif len(labels) < 2:
        raise EdgeSignError(f"The dataset has one class, {labels[0]!r}. Training needs at least two.")
    elif teacher and not _knows(teacher, labels):
        raise EdgeSignError(f"The teacher {recipe.teacher} has other classes. Train it on this dataset.")
    elif (elder := teacher or start) and _knows(elder, labels):
        examples, labels = relabelled(examples, elder.manifest.labels), elder.manifest.labels
    kept = start.manifest.texts if start and recipe.adapt else ()
    texts = (*kept, *texts_for(labels)[len(kept) :])

    found = survey(examples)
    note_each("Left out", [fault.message for fault in found.faults])
    if lost := sorted(_classes(examples) - _classes(found.examples)):
        raise _empty(lost[0], "has no picture that can be read")
    faults = [*dataset.faults, *found.faults]
    if recipe.confirm is None:
        usual = recipe.backbone == Recipe.backbone and recipe.reads == "hand" and not (teacher or start)
        recipe = replace(recipe, confirm=usual and len(found.examples) >= _FEWEST_CONFIRMED)
    plan = Plan(recipe, name, data, labels, texts, teacher, start, credits, found, faults, splits=[])
    return replace(plan, splits=_inherited(plan) or splits(found, recipe, plan.seen))


def _teacher(recipe: Recipe) -> Bundle | None:
    teacher = Bundle.open(recipe.teacher) if recipe.teacher else None
    if teacher and teacher.manifest.reads != {"hand": "tracked"}.get(recipe.reads, recipe.reads):
        raise EdgeSignError(
            f"{teacher.name} sees another part of a picture than this model would. "
            f"Give a teacher that was trained with --reads {recipe.reads}."
        )
    if teacher:
        tutor = _stronger(teacher)
        open_network(Runner.of(tutor))  # so that damage shows here, and not in a worker
        if recipe.confirm and not tutor.manifest.can_confirm(teacher.manifest.labels):
            raise EdgeSignError(f"{teacher.name} cannot confirm. Omit --teacher, and one is trained for it.")
    return teacher


def _stronger(teacher: Bundle) -> Bundle:
    confirmer = teacher.confirmer()
    return confirmer if confirmer and not teacher.manifest.unconfirmed else teacher


def _start(recipe: Recipe) -> Bundle | None:
    if not (model := recipe.adapt or recipe.start):
        return None
    start = Bundle.open(model)
    manifest = start.manifest
    if WEIGHTS not in manifest.sha256:
        raise EdgeSignError(f"{start.name} has no trainable weights. Give asl, arsl or a model of your own.")
    if recipe.adapt and MEMORIES not in manifest.sha256:
        raise EdgeSignError(
            f"{start.name} has no {MEMORIES}, so it would forget its signs. Use --start, with every class."
        )
    if recipe.adapt and (
        recipe.backbone not in (Recipe.backbone, manifest.backbone)
        or recipe.size not in (None, manifest.input_size)
    ):
        raise EdgeSignError("--from keeps its model's network. Omit --backbone and --size.")
    if not recipe.adapt and manifest.backbone != recipe.backbone:
        raise EdgeSignError(f"{start.name} has another backbone. Add --backbone {manifest.backbone}.")
    return start


def _knows(model: Bundle, labels: tuple[str, ...]) -> bool:
    return set(map(key, model.manifest.labels)) == set(map(key, labels))


def _joined(examples: list[Example], model: Bundle) -> tuple[list[Example], tuple[str, ...]]:
    """A model's classes, and then the new ones. A folder may be named for what its class writes."""
    own = model.manifest.labels
    known = {
        key(name): label
        for names in (model.manifest.texts, own)
        for name, label in zip(names, own, strict=True)
    }
    examples = [replace(each, label=known.get(key(each.label), each.label)) for each in examples]
    return examples, (*own, *sorted({example.label for example in examples} - set(own)))


def _inherited(plan: Plan) -> list[Split]:
    """What a teacher has trained on cannot score its student, so on the same pictures its split holds."""
    recipe = plan.recipe
    if recipe.split == "auto" and not (recipe.folds or recipe.validate_on or recipe.steered):
        for bundle in plan.elders:
            split = Split.of_run(bundle.folder, plan.survey.examples)
            covered = sum(map(len, split.parts.values())) == len(plan.survey.examples)
            if covered and split.validation and _classes(split.training) == _classes(plan.survey.examples):
                note(f"Keeping the split of {bundle.name}.")
                return [split]
    return []


def _classes(examples: list[Example]) -> set[str]:
    return {example.label for example in examples}


def _empty(label: str, how: str) -> EdgeSignError:
    return EdgeSignError(f"The class {label!r} {how}. Add pictures, remove it, or drop it with --label-map.")
