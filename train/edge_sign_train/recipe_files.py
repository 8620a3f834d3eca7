"""Recipes as TOML files."""

import dataclasses
import json
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomllib
from pydantic import TypeAdapter, ValidationError

from edge_sign.bundle import starter_folders
from edge_sign.dataset.tables import as_text
from edge_sign.errors import EdgeSignError, gist
from edge_sign_train.recipe import SPLITS, Recipe

BUILT_IN = Path(__file__).with_name("recipes")
_MOST_BYTES = 100_000
_FIELDS = {"from" if each.name == "adapt" else each.name: each.name for each in dataclasses.fields(Recipe)}
_LISTS = "validate_on", "backgrounds", "hands", "non_signs"
_PATHS = "backgrounds", "hands", "non_signs", "credits", "teacher", "start", "adapt", "split"


def read_recipe(name: str | Path, **changes: Any) -> Recipe:
    """A file's recipe, or a built-in one by name, with `changes` to its fields.

    >>> read_recipe("arabic-cnn-gradcam", backbone="resnet50").size
    224
    """
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(str(name), Path(name))
    if not path.is_file():
        raise EdgeSignError(f"There is no recipe {name}. Give a TOML file, or one of {', '.join(built_in)}.")
    if path.stat().st_size > _MOST_BYTES:
        raise EdgeSignError(f"{path} is over 100 kB. Give a recipe.")
    try:
        written = tomllib.loads(as_text(path.read_bytes(), str(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EdgeSignError(
            f"{path} is not TOML ({gist(error)}). Put text in quotes, and Windows paths in single ones."
        ) from None
    fields = dict(_field(path, key, value) for key, value in written.items())
    if changes.keys() & {"steps", "epochs"}:  # either replaces the other
        fields |= {"steps": None, "epochs": None}
    try:
        return TypeAdapter(Recipe).validate_json(json.dumps(fields | changes, default=str), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise EdgeSignError(f"In {path}, {first['loc'][0]} is {first['input']!r}. {first['msg']}.") from None


def _field(path: Path, key: str, value: object) -> tuple[str, object]:
    spelled = key.lower().replace("-", "_")
    if spelled not in _FIELDS:
        likely = get_close_matches(spelled.removeprefix("learning_"), _FIELDS, 1)
        remedy = f"Did you mean {likely[0]}?" if likely else f"Its keys can be {', '.join(_FIELDS)}."
        raise EdgeSignError(f"{path} has the unknown key {key!r}. {remedy}")
    name = _FIELDS[spelled]

    def placed(each: object) -> object:
        """A path in a recipe is relative to it."""
        if name in _PATHS and isinstance(each, str) and each not in (*starter_folders(), *SPLITS):
            return each if name == "split" and "." not in each else path.parent / each.replace("\\", "/")
        return each

    if name in _LISTS:
        return name, list(map(placed, value if isinstance(value, list) else [value]))
    return name, placed(value)
