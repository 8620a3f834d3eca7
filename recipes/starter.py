"""Puts a converted bundle among the starters, less the files that do not ship: `starter.py BUNDLE`.

An alphabet's EfficientNet is also its confirmer, so that one copy, inside the alphabet's folder, serves both.
"""

import shutil
import sys
from dataclasses import replace

from edge_sign.bundle import CARD, HANDSHAPES, HEAD, STARTERS, Bundle, hashes
from edge_sign.staging import staged

LEFT_OUT = "model-float16.tflite", "model-float32.onnx", "model-int8.onnx"


def shipped(manifest, default):
    """The wheel has room for the other models only in int8, unless that has failed the gate."""
    if default:
        return [file for file in manifest.sha256 if file not in LEFT_OUT]
    float32, int8 = manifest.exports
    return [HANDSHAPES, HEAD, int8.file, *([] if int8.passed else [float32.file])]


if __name__ == "__main__":
    bundle = Bundle.open(sys.argv[1])
    manifest, name = bundle.manifest, bundle.folder.name
    alphabet, _, family = name.partition("-")
    folder = STARTERS / alphabet / name if family == "efficientnet" else STARTERS / name
    with staged(folder, replace_folder=True) as draft:
        draft.mkdir()
        files = shipped(manifest, not family)
        for file in (CARD, *files):
            shutil.copyfile(bundle.folder / file, draft / file)
        if manifest.confirmer:  # the starter that it was copied from, without what conversion has added
            manifest = replace(manifest, confirmer=f"{name}-efficientnet")
            Bundle.open(manifest.confirmer).copy(draft / manifest.confirmer)
        exports = tuple(each for each in manifest.exports if each.file in files)
        replace(manifest, exports=exports, sha256=hashes(draft)).write(draft)
