"""Fills in a report's page."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_COMMON = Path(__file__).with_name("paper")


def render(template: Path, /, **fields: object) -> str:
    """A template may include its neighbours, and the frame and style that all reports have."""
    environment = Environment(
        loader=FileSystemLoader([template.parent, _COMMON]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template.name).render(fields)
