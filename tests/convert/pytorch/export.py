"""Makes this folder's files with PyTorch's two exporters. It needs torch, onnx and onnxscript."""

from pathlib import Path

import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(
    nn.Conv2d(3, 8, 3, 2, 1),
    nn.BatchNorm2d(8),
    nn.Hardswish(),
    nn.Conv2d(8, 16, 3, 2, 1),
    nn.SiLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(16, 12),
    nn.BatchNorm1d(12),
    nn.Hardswish(),
    nn.Dropout(),
    nn.Linear(12, 3),
)
for _ in range(20):
    model(torch.randn(8, 3, 1, 1) + torch.randn(8, 3, 32, 32))
folder, example = Path(__file__).parent, (torch.zeros(1, 3, 32, 32),)
axes = {"crop": {0: "batch", 2: "height", 3: "width"}}
names = {"input_names": ["crop"], "output_names": ["logits"]}
torch.onnx.export(
    model.eval(),
    example,
    folder / "torchscript.onnx",
    dynamo=False,
    opset_version=11,
    dynamic_axes=axes,
    **names,
)
program = torch.onnx.export(nn.Sequential(model, nn.Softmax(1)).eval(), example, dynamo=True)
for node in program.model.graph:
    node.metadata_props.clear()  # stack traces, with the exporting machine's paths
program.save(folder / "dynamo.onnx", external_data=True)
