"""Each runtime by itself, in a new user's process."""

import os
import subprocess
import sys

import pytest
from PIL import Image

MODULES = {"litert": "ai_edge_litert", "onnx": "onnxruntime", "openvino": "openvino"}
SCRIPT = """
import sys
folder, picture, runtime, *absent = sys.argv[1:]
sys.modules.update(dict.fromkeys(absent))

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "os.fork", "subprocess.Popen"):
        print(event)
        raise OSError(event)

from edge_sign import Recognizer, read_picture
sys.addaudithook(refuse)
for precision in ("float32", "float16", "int8"):
    recognizer = Recognizer(folder, explain=True, runtime=runtime, precision=precision)
    reading = recognizer.read(read_picture(picture))
    print(reading.label, reading.heatmap.max())
"""


@pytest.mark.parametrize("runtime", MODULES)
def test_it_needs_no_other_runtime_and_reports_to_nobody(converted, drawn, tmp_path, runtime):
    """The libraries go quiet by themselves under CI, so its variables are left out.

    Their telemetry starts by writing an identifier into the home folder.
    """
    Image.fromarray(drawn("L")).save(picture := tmp_path / "L.png")
    (home := tmp_path / "home").mkdir()
    absent = [
        "tensorflow",
        "keras",
        "onnx",
        "nncf",
        *(each for name, each in MODULES.items() if name != runtime),
    ]
    command = [sys.executable, "-c", SCRIPT, converted.folder, picture, runtime, *absent]
    result = subprocess.run(
        command, env={"HOME": str(home), "PATH": os.defpath}, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("L 1.0\n" * 3, "")
    assert not list(home.iterdir())
