"""OpenVINO IR, read from ONNX and quantized by NNCF."""

import math
from collections.abc import Collection
from pathlib import Path
from xml.etree import ElementTree

import nncf
import openvino
from nncf.quantization.range_estimator import RangeEstimatorParametersSet

from edge_sign_convert.crops import Crops
from edge_sign_convert.formats import CALIBRATION_CROPS, within

MADE_FROM = "onnx"
_WEIGHTED = ("Convolution", "GroupConvolution", "MatMul")


def write_float32(source: Path, path: Path) -> None:
    inputs = openvino.Core().read_model(source).inputs
    shapes = {each.any_name: [1, *list(each.partial_shape)[1:]] for each in inputs}
    _save(openvino.convert_model(source, input=shapes), path)  # unlike reading it, this folds constants


def write_float16(float32: Path, path: Path) -> None:
    _save(openvino.Core().read_model(float32), path, halve=True)


class OpenVinoQuantizer:
    def __init__(self, float32: Path, crops: Crops) -> None:
        self._path, self._feeds = float32, crops.feeds(CALIBRATION_CROPS)
        model = openvino.Core().read_model(float32)
        self.layers = [math.prod(node.input_value(1).shape) for node in _weighted(model)]

    def write(self, path: Path, floats: Collection[int] = ()) -> bool:
        model = openvino.Core().read_model(self._path)
        nodes = ((node.friendly_name, node.get_type_name() in _WEIGHTED) for node in model.get_ordered_ops())
        model = nncf.quantize(
            model,
            nncf.Dataset(self._feeds),
            subset_size=len(self._feeds),
            preset=nncf.QuantizationPreset.MIXED,  # asymmetric activations
            ignored_scope=nncf.Scope(names=within(floats, nodes), validate=False),
            # By default it averages each crop's extremes, which clips a small tensor such as the direction.
            advanced_parameters=nncf.AdvancedQuantizationParameters(
                activations_range_estimator_params=RangeEstimatorParametersSet.MINMAX,
            ),
        )
        _save(model, path)
        return not all(_integer(node.input_value(1).node) for node in _weighted(model))


def _save(model: openvino.Model, path: Path, halve: bool = False) -> None:
    """With short names and no indentation, or the graph adds a quarter to a small int8 file."""
    for number, node in enumerate(model.get_ordered_ops()):
        node.friendly_name = f"n{number}"
    openvino.save_model(model, path, compress_to_fp16=halve)
    graph = ElementTree.parse(path)
    ElementTree.indent(graph, "")
    graph.write(path, "utf-8")


def _weighted(model: openvino.Model) -> list[openvino.Node]:
    return [node for node in model.get_ordered_ops() if node.get_type_name() in _WEIGHTED]


def _integer(node: openvino.Node) -> bool:
    """Whether a layer's weights come from an integer constant, or through a quantizer."""
    while node.get_input_size() and node.get_type_name() != "FakeQuantize":
        node = node.input_value(0).node
    return node.get_type_name() == "FakeQuantize" or node.get_element_type().is_integral()


quantizer = OpenVinoQuantizer
