"""Runs a TFLite file."""

import warnings
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from edge_sign.runtimes import Names
from edge_sign.stderr import silenced

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # it announces the end of Python 3.10, which JetPack 6 has
    from ai_edge_litert.interpreter import Interpreter


class LiteRt:
    def __init__(self, file: Path | bytes, threads: int = 1, inputs: Names = (), outputs: Names = ()) -> None:
        # Bytes, because LiteRT cannot open a path with Arabic letters on Windows.
        content = file.read_bytes() if isinstance(file, Path) else file
        self._interpreter = interpreter = Interpreter(model_content=content, num_threads=threads)
        given, taken = interpreter.get_input_details(), interpreter.get_output_details()
        if inputs:
            signature = interpreter.get_signature_runner()
            given = [signature.get_input_details()[name] for name in inputs]
            taken = [signature.get_output_details()[name] for name in outputs]
            del signature  # LiteRT refuses to run while a second reference to the interpreter lives
        with silenced():  # it announces its delegate
            interpreter.allocate_tensors()
        self._inputs = [tensor["index"] for tensor in given]
        self._outputs = [tensor["index"] for tensor in taken]

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        interpreter = self._interpreter
        for index, array in zip(self._inputs, arrays, strict=True):
            interpreter.set_tensor(index, array[None])
        interpreter.invoke()
        return [interpreter.get_tensor(index)[0] for index in self._outputs]
