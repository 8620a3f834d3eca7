"""What int8 loses in converted bundles, beside what each format's stock converter loses.

The stock converters get crops cut as `edge-sign convert` cuts its own, and their default settings,
except that onnxruntime is asked for a scale for each channel, as its manual advises.
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.bundle import Bundle, Export
from edge_sign.dataset.opening import open_dataset
from edge_sign.evaluation import score
from edge_sign.isolation import Worker
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.runtimes import SUFFIXES
from edge_sign_convert.crops import cut_crops
from edge_sign_convert.formats import CALIBRATION_CROPS
from edge_sign_convert.gate import runner_for
from edge_sign_convert.holdout import hold_out


def quantize_as_stock(bundle, crops):
    import nncf
    import openvino
    import tensorflow as tf
    from onnxruntime.quantization import quantize_static

    from edge_sign_convert.formats.onnx import FeedReader
    from edge_sign_convert.keras_export import converter_for, reading_graph
    from edge_sign_train.network import load_network

    folder, feeds = bundle.folder, crops.feeds(CALIBRATION_CROPS)
    with converter_for(*reading_graph(load_network(bundle))) as converter:
        converter.optimizations, converter.representative_dataset = [tf.lite.Optimize.DEFAULT], lambda: feeds
        (folder / "stock.tflite").write_bytes(converter.convert())
    quantize_static(folder / "model-float32.onnx", folder / "stock.onnx", FeedReader(feeds), per_channel=True)
    model = nncf.quantize(openvino.Core().read_model(folder / "model-float32.xml"), nncf.Dataset(feeds))
    openvino.save_model(model, folder / "stock.xml", compress_to_fp16=False)


def row(bundle, calibration, scored, scratch):
    bundle = replace(bundle, folder=shutil.copytree(bundle.folder, scratch / "bundle"))
    reference, exports = Recognizer(Runner.of(bundle)), bundle.manifest.exports
    examples = hold_out(calibration, bundle.manifest).calibration
    with Worker(scratch) as worker:
        worker(
            quantize_as_stock, bundle, cut_crops(reference, examples, CALIBRATION_CROPS, scratch / "crops")
        )
    ours = [export for export in exports if export.precision == "int8"]
    stock = [Export(f"stock{SUFFIXES[export.format]}", export.format, "int8") for export in ours]
    base, *results = score(
        [reference, *(Recognizer(runner_for(bundle, each)) for each in ours + stock)], scored
    )
    losses = [result.loss_against(base)[0] * 100 for result in results]
    floats = {export.format: bundle.size(export) for export in exports if export.precision == "float32"}
    cells = [
        f"{losses[index]:.1f} / {losses[index + len(ours)]:.1f}; "
        f"{bundle.size(export) / floats[export.format]:.0%}"
        + ", mixed" * export.mixed
        + ", failed the gate" * (not export.passed)
        for index, export in enumerate(ours)
    ]
    return f"| `{bundle.manifest.backbone}` | {base.accuracy:.1%} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundles", nargs="+", help="as `edge-sign convert` wrote them, in all three formats")
    parser.add_argument("--calibrate-on", type=Path, required=True, help="the dataset that convert was given")
    parser.add_argument("--score-on", type=Path, required=True)
    arguments = parser.parse_args()
    print("Points lost by ours / by the stock converter; our size against float32.\n")
    print("| Backbone | Float | TFLite | ONNX | OpenVINO |\n|---|---|---|---|---|")
    with open_dataset(arguments.calibrate_on) as calibration, open_dataset(arguments.score_on) as scored:
        for name in arguments.bundles:
            with TemporaryDirectory() as scratch:
                print(
                    row(Bundle.open(name), calibration.examples, scored.examples, Path(scratch)), flush=True
                )


if __name__ == "__main__":
    main()
