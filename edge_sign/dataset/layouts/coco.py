"""COCO: JSON files of images, categories and boxes."""

import json
from collections.abc import Iterator
from typing import Any

from edge_sign.dataset.example import Fault
from edge_sign.dataset.layouts.marks import Mark, box_between, missing
from edge_sign.dataset.tables import as_text
from edge_sign.dataset.tree import Tree
from edge_sign.errors import EdgeSignError, gist


def read(tree: Tree) -> Iterator[Mark | Fault]:
    for annotation in tree.ending({".json"}):
        content = tree.read(annotation)
        if '"file_name"' not in as_text(content, annotation, errors="replace"):
            continue
        try:
            fields = json.loads(as_text(content, annotation))
            if "categories" in fields and "annotations" in fields:
                yield from _read(tree, annotation, fields)
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
            raise EdgeSignError(f"{annotation} is not sound COCO ({gist(error)}). Export it again.") from None


def _read(tree: Tree, annotation: str, fields: dict[str, Any]) -> Iterator[Mark | Fault]:
    labels = {category["id"]: str(category["name"]).strip() for category in fields["categories"]}
    images = {image["id"]: (image, tree.find(image["file_name"], annotation)) for image in fields["images"]}
    yield from (missing(image["file_name"], annotation) for image, name in images.values() if not name)
    for sign in fields["annotations"]:
        (image, name), label = images[sign["image_id"]], labels[sign["category_id"]]
        left, top, width, height = map(float, sign.get("bbox") or (0, 0, 0, 0))
        size = (float(image.get(side) or 0) for side in ("width", "height"))
        if name and label:
            yield Mark(name, label, annotation, box_between((left, left + width), (top, top + height), *size))
