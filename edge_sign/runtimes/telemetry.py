"""Libraries that report their use to their makers by default are stopped here."""

import os
import sys


def switch_off() -> None:
    """Call this before importing onnxruntime, openvino, nncf or huggingface_hub."""
    os.environ.update(ORT_DISABLE_TELEMETRY="1", NNCF_CI="1", HF_HUB_DISABLE_TELEMETRY="1")
    # OpenVINO has no switch, but uses a stub when this module cannot be imported.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
