"""Puts the palm detector into the package at build time, so that running downloads nothing."""

import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PalmDetectorHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from edge_sign.errors import EdgeSignError
        from edge_sign.hand import pretrained

        try:
            source = pretrained.fetch(pretrained.PALM_DETECTOR.name)
        except EdgeSignError as error:
            raise SystemExit(str(error)) from None
        shutil.copyfile(source, Path(self.root, "edge_sign", "hand", source.name))
