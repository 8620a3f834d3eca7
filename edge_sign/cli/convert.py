"""`edge-sign convert`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from edge_sign.cli.extras import require_train_extra
from edge_sign.cli.options import Json, LabelMap, Layout
from edge_sign.cli.printing import points, print_json, print_table
from edge_sign.dataset.data import Data

if TYPE_CHECKING:
    from edge_sign_convert.conversion import Conversion


def convert(
    model: Annotated[
        str, Argument(help="A starter, a bundle, or a Keras, SavedModel, ONNX or timm classifier.")
    ],
    data: Annotated[
        list[Path], Option(metavar="DATA", help="Labelled pictures, to calibrate and to score. Repeatable.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or a bundle of the same model.")],
    label_map: LabelMap = None,
    layout: Layout = None,
    format: Annotated[
        list[str] | None, Option(metavar="tflite|onnx|openvino", help="Make only this. Repeatable.")
    ] = None,
    precision: Annotated[
        list[str] | None, Option(metavar="float16|int8", help="Make only this, and float32. Repeatable.")
    ] = None,
    labels: Annotated[Path | None, Option(metavar="FILE", help="A classifier's labels, one a line.")] = None,
    input_size: Annotated[
        int | None, Option(min=1, help="A classifier's side in pixels, if it takes any.")
    ] = None,
    normalisation: Annotated[
        str | None,
        Option(
            "--normalisation",
            "--normalization",
            help="A classifier's scaling: 0..255, 0..1, -1..1, imagenet, caffe or MEAN/DEVIATION.",
        ),
    ] = None,
    bgr: Annotated[
        bool, Option("--bgr", help="The classifier takes blue first, as OpenCV gives it.")
    ] = False,
    reads: Annotated[
        str, Option(metavar="picture|hand", help="What the classifier was trained on.")
    ] = "picture",
    backbone: Annotated[str | None, Option(help="The network that timm weights are for.")] = None,
    resize: Annotated[
        str | None,
        Option(metavar="bilinear|antialias|nearest|area", help="How the classifier's pictures were resized."),
    ] = None,
    json: Json = False,
) -> None:
    """Write a bundle with every format and precision, and check each file's accuracy."""
    require_train_extra("Converting")
    from edge_sign_convert import conversion
    from edge_sign_convert.classifiers.description import Description

    description = Description(labels, input_size, normalisation, bgr, reads, backbone, resize)
    result = conversion.convert(
        model, Data(data, label_map, layout), out, description, format or (), precision or ()
    )
    if not json:
        _print(result)
        return
    for export in result.bundle.manifest.exports:
        print_json(**asdict(export), bytes=result.bundle.size(export))
    print_json(bundle=str(out), missing=result.missing)


def _print(result: "Conversion") -> None:
    bundle, exports = result.bundle, result.bundle.manifest.exports
    print_table(
        ("Format", "Precision", "MB", "Accuracy", "Points lost (95%)", "Agrees", "Gate"),
        [
            (
                export.format,
                export.kind,
                f"{bundle.size(export) / 1e6:.1f}",
                f"{export.accuracy:.1%}",
                points(export.gate["loss"], export.gate["loss_low"], export.gate["loss_high"]),
                f"{export.gate['agreement']:.1%}",
                "passed" if export.passed else "FAILED",
            )
            for export in exports
        ],
    )
    gate, classes = exports[0].gate, len(bundle.manifest.labels)
    takes = f", each framed {gate['takes']} ways" * (gate["takes"] > 1)
    print(f"Accuracy is on {gate['pictures']} pictures{takes}: {gate['whose']}.")
    print(f"Agreement with the first file is on {gate['crops']} augmented crops of them.")
    if bundle.manifest.confirmer:
        print("These are the small network's, alone. Its confirmer's own manifest has that one's.")
    if not all(export.gate["conclusive"] for export in exports):
        print(
            "Where an interval spans 0.5, these pictures are too few to tell if the loss is under 0.5 points."
        )
    if (exports[0].accuracy or 0) < min(2 / classes, 0.6):
        print("The float model itself is near chance. Check the labels' order, the scaling and the dataset.")
    for export in exports:
        if not export.passed:
            print(f"{export.file} failed, and is never picked by default. {export.remark}")
    for format, reason in result.missing.items():
        print(f"It has no {format} files: {reason}.")
    print(f"Wrote {bundle.folder}, with {', '.join(dict.fromkeys(export.format for export in exports))}.")
