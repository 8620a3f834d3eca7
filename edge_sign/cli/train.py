"""`edge-sign train`."""

from json import loads
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from edge_sign.cli.extras import require_train_extra
from edge_sign.cli.options import Datasets, Json, LabelMap, Layout
from edge_sign.cli.printing import accuracy_of, print_json
from edge_sign.dataset.data import Data
from edge_sign_train.recipe import CHOICES, SPLITS, Recipe


def _option(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def train(
    data: Datasets,
    out: Annotated[Path, _option("DIR", "A new folder for the bundle and its report.")],
    label_map: LabelMap = None,
    layout: Layout = None,
    recipe: Annotated[
        str | None,
        _option("FILE", "A TOML recipe, or arabic-cnn-gradcam or arasl-small. Options override it."),
    ] = None,
    adapt: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Add these pictures to what this model knows.")
    ] = None,
    backbone: Annotated[
        str | None,
        _option(
            "NAME",
            "hand-lite (the default), hand-full, efficientnet-lite0-hand, mobilenetv3-small, "
            "mobilenetv3-large, efficientnet-lite0, efficientnet-b0, efficientnet-b2 or resnet50.",
        ),
    ] = None,
    reads: Annotated[str | None, _option("hand|picture", "A crop of the hand, by default.")] = None,
    size: Annotated[
        int | None, _option("N", "The input's side in pixels; by default the backbone's.")
    ] = None,
    split: Annotated[str | None, _option("NAME", f"{', '.join(SPLITS)}, or a run's split.json.")] = None,
    folds: Annotated[int | None, _option("N", "Cross-validate, with a model for each fold.")] = None,
    validate_on: Annotated[list[str] | None, _option("SIGNER", "Hold out this signer. Repeatable.")] = None,
    balance: Annotated[
        str | None, _option("|".join(CHOICES["balance"]), "Of classes; by default weights.")
    ] = None,
    per_class: Annotated[
        int | None, _option("N", "Most pictures of a class from one signer; or 600.")
    ] = None,
    steps: Annotated[int | None, _option("N", "Batches to train on; by default 500 to 4000.")] = None,
    epochs: Annotated[int | None, _option("N", "Passes over the pictures, in place of --steps.")] = None,
    rate: Annotated[float | None, _option("X", "The learning rate; by default the backbone's.")] = None,
    patience: Annotated[int | None, _option("N", "Stop after this many checks with no better loss.")] = None,
    teacher: Annotated[str | None, _option("MODEL", "Distil from this model.")] = None,
    confirm: Annotated[
        bool | None,
        Option(
            "--confirm/--no-confirm",
            help="Keep the teacher, or train one, to confirm each sign. By default, from 500 pictures.",
            show_default=False,
        ),
    ] = None,
    start: Annotated[str | None, _option("MODEL", "Begin with this model's weights.")] = None,
    backgrounds: Annotated[list[Path] | None, _option("DATA", "Pictures with no hand. Repeatable.")] = None,
    hands: Annotated[list[Path] | None, _option("DATA", "Unlabelled pictures of hands. Repeatable.")] = None,
    non_signs: Annotated[
        list[Path] | None, _option("DATA", "Hands that must write nothing. Repeatable.")
    ] = None,
    credits: Annotated[Path | None, _option("FILE", "Markdown on the data's sources, for the card.")] = None,
    seed: Annotated[int | None, _option("N", "For the split and the augmentation; or 0.")] = None,
    json: Json = False,
) -> None:
    """Train a model on labelled pictures, and write a bundle that runs and its report.

    A run that was stopped goes on when the same command is given again.
    """
    given = {name: each for name, each in locals().items() if name in Recipe.__dataclass_fields__}
    changes: dict[str, Any] = {
        name: tuple(each) if isinstance(each, list) else each
        for name, each in given.items()
        if each not in (None, [])
    }
    require_train_extra("Training")
    from edge_sign.report.writing import HTML, JSON
    from edge_sign_train import run
    from edge_sign_train.recipe_files import read_recipe

    dataset = Data(data, label_map, layout)
    result = run.train(dataset, out, read_recipe(recipe, **changes) if recipe else Recipe(**changes))
    training = loads((out / JSON).read_bytes())["training"]
    if json:
        print_json(
            bundle=str(out),
            accuracy=result.accuracy,
            count=result.count,
            interval=result.interval,
            signers=result.by("signer"),
            unreadable=result.unreadable,
            **{name: training[name] for name in ("split", "leaked", "accuracy_without_leaks", "device")},
            folds=[fold["accuracy"] for fold in training["folds"]],
        )
        return
    print(f"{accuracy_of(result)}. {training['scored_on']}")
    if len(training["folds"]) > 1:
        scores = ", ".join(f"{fold['accuracy']:.1%}" for fold in training["folds"])
        print(f"Folds: {scores}; their mean is {training['mean_accuracy']:.1%}. The model is the first's.")
    for warning in training["warnings"]:
        print(warning)
    if result.unreadable:
        print(f"Files left out: {result.unreadable}. The report lists them.")
    print(f"Wrote {out}, and its report, {out / HTML}. Try it with: edge-sign run --model {out}")
