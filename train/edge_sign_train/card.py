"""The model card that goes into a bundle."""

from pathlib import Path

from jinja2 import StrictUndefined, Template

from edge_sign.bundle import Manifest
from edge_sign.dataset.split import Split
from edge_sign.evaluation import Evaluation
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.checkpoints import History
from edge_sign_train.courses import Course
from edge_sign_train.reporting import scored_on


def model_card(course: Course, split: Split, manifest: Manifest, history: History, result: Evaluation) -> str:
    """Markdown. It names datasets and models by their last path part, never by where they lay."""
    source = Path(__file__).with_name("card.md.jinja").read_text("utf-8")
    template = Template(source, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        plan=course.plan,
        recipe=course.recipe,
        course=course,
        manifest=manifest,
        steps=history.steps,
        result=result,
        split=split,
        scored_on=scored_on(split),
        leaked=len(course.plan.survey.leaks(split.training, split.scored)),
        origin=BACKBONES[manifest.backbone].origin,
        basename=lambda path: Path(path).resolve().name,
    )
