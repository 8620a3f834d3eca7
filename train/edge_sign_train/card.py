"""The model card that goes into a bundle."""

from pathlib import Path

from jinja2 import StrictUndefined, Template

from edge_sign.bundle import Manifest
from edge_sign.evaluation import Evaluation
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.material import Material
from edge_sign_train.recipe import BATCH_SIZE, Recipe


def model_card(
    name: str,
    data: str,
    manifest: Manifest,
    recipe: Recipe,
    material: Material,
    result: Evaluation,
    credits: str,
) -> str:
    """Markdown. It names datasets and models by their last path part, never by where they lay."""
    source = Path(__file__).with_name("card.md.jinja").read_text("utf-8")
    template = Template(source, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        name=name,
        data=data,
        manifest=manifest,
        recipe=recipe,
        material=material,
        result=result,
        credits=credits.strip(),
        origin=BACKBONES[manifest.backbone].origin,
        batch_size=BATCH_SIZE,
        basename=lambda path: Path(path).name,
    )
