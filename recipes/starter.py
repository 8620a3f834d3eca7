"""Puts a converted bundle among the starters, less the files that no board runs: `starter.py BUNDLE`."""

import shutil
import sys
from dataclasses import replace

from edge_sign.bundle import STARTERS, Bundle, hashes
from edge_sign.staging import staged

LEFT_OUT = "model-float16.tflite", "model-float32.onnx", "model-int8.onnx"
OF_THE_RUN = "report.*", "split.json"  # the report shows the dataset's pictures

if __name__ == "__main__":
    bundle = Bundle.open(sys.argv[1])
    with staged(STARTERS / bundle.folder.name, replace_folder=True) as draft:
        shutil.copytree(bundle.folder, draft, ignore=shutil.ignore_patterns(*LEFT_OUT, *OF_THE_RUN))
        exports = tuple(each for each in bundle.manifest.exports if each.file not in LEFT_OUT)
        replace(bundle.manifest, exports=exports, sha256=hashes(draft)).write(draft)
