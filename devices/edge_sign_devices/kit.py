"""A kit: all that one board needs, in layers that are named by their content, so that none is sent twice."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from edge_sign.bundle import STARTERS, Bundle
from edge_sign.errors import EdgeSignError
from edge_sign.runtimes import RUNTIMES
from edge_sign.staging import staged
from edge_sign_devices.boards import BOARDS, Board, System
from edge_sign_devices.downloads import SPEECH, Locked, fetch, read_lock
from edge_sign_devices.installer.layout import KIT
from edge_sign_devices.product import files_below, product_wheel
from edge_sign_devices.selftest import known_picture
from edge_sign_devices.settings import Settings

Layer = dict[str, bytes | Locked]

_SYSTEM_FILES = "edge-sign", "display", "edge-sign.service", "autostart", "edge-sign.desktop", "settings.ini"
_LOOSE_FILES = "README.md", "install.sh"


@dataclass(frozen=True)
class Kit:
    """Making one downloads nothing until it is written. `settings` are those to change on the board.

    >>> board = board_named("rpi5")  # doctest: +SKIP
    >>> Kit(board, board.system("trixie"), Bundle.open("asl"), {}).write(Path("kit"))  # doctest: +SKIP
    """

    board: Board
    system: System
    bundle: Bundle
    settings: Mapping[str, str]

    def __post_init__(self) -> None:
        board, exports = self.board, self.bundle.manifest.exports
        camera = (Settings.parse(self.settings).source or "").partition(":")[0]
        if camera != board.ribbon and camera in (each.ribbon for each in BOARDS.values()):
            raise EdgeSignError(
                f"A {board.title} has no {camera}. Its ribbon camera is --source {board.ribbon}."
            )
        format = RUNTIMES[board.runtime or "litert"].format
        if not any(
            each.format == format and each.passed and board.precision in (None, each.precision)
            for each in exports
        ):
            wanted = f"--format {format}" + (f" --precision {board.precision}" if board.precision else "")
            raise EdgeSignError(
                f"{self.bundle.name} has no file that a {board.title} runs. Make one: "
                f"edge-sign convert {self.bundle.name} --data DATA --out DIR {wanted}"
            )

    @cached_property
    def layers(self) -> dict[str, Layer]:
        """Each layer's files, by their path in the kit."""
        wheel, content = product_wheel()
        picture, label = known_picture(self.bundle)
        trial = {"label": label, "runtime": self.board.runtime, "precision": self.board.precision}
        installer = files_below(Path(__file__).with_name("installer"))
        return {
            "libraries": {f"wheels/{each.file}": each for each in read_lock(self.system.name)},
            "product": {f"wheels/{wheel}": content},
            "speech": {f"speech/{each.file}": each for each in read_lock(SPEECH)},
            "bundle": self._model(),
            "system": {
                **{f"system/{name}": self._render(name) for name in _SYSTEM_FILES},
                **{f"system/installer/{name}": path.read_bytes() for name, path in installer},
                "system/known.png": picture,
                "system/trial.json": json.dumps(trial).encode(),
            },
        }

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """What kit.json holds."""
        layers: dict[str, dict[str, Any]] = {}
        for name, layer in self.layers.items():
            files = {
                path: each.sha256 if isinstance(each, Locked) else _sha256(each)
                for path, each in layer.items()
            }
            size = sum(each.size if isinstance(each, Locked) else len(each) for each in layer.values())
            layers[name] = {"id": f"{name}-{_id(files.items())}", "bytes": size, "files": files}
        version = metadata.version("edge-sign")
        return {
            "release": f"{version}-{_id((name, layer['id']) for name, layer in layers.items())}",
            "model": self.bundle.folder.resolve().name,
            "board": {"name": self.board.name, "title": self.board.title, "model": self.board.model},
            "system": asdict(self.system),
            "layers": layers,
            "settings": dict(self.settings),
        }

    def write(self, folder: Path) -> int:
        """An earlier kit there is replaced, whole or not at all. Return the size in bytes."""
        files = {path: each for layer in self.layers.values() for path, each in layer.items()}
        files |= {name: self._render(name) for name in _LOOSE_FILES}
        files[KIT] = json.dumps(self.manifest, indent=1).encode()
        _check_replaceable(folder)
        fetch([each for each in files.values() if isinstance(each, Locked)], self.system)
        with staged(folder, replace_folder=True) as draft:
            for path, each in files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                if isinstance(each, Locked):
                    shutil.copyfile(each.path, draft / path)
                else:
                    (draft / path).write_bytes(each)
        return sum((folder / path).stat().st_size for path in files)

    def _model(self) -> Layer:
        """A starter is already in the product, so an empty file of its name stands for it."""
        folder, files = self.bundle.folder, self.bundle.files()
        place = f"bundle/{folder.resolve().name.lstrip('.')}"
        if STARTERS in folder.parents:
            return {place: b""}
        return {f"{place}/{file}": path.read_bytes() for file, path in files.items()}

    def _render(self, name: str) -> bytes:
        """With Unix line endings, whatever this machine's are."""
        templates = Environment(
            loader=PackageLoader(__package__),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        return templates.get_template(name).render(board=self.board, system=self.system).encode()


def _check_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    try:
        layers = json.loads((folder / KIT).read_bytes())["layers"].values()
        own = {KIT, *_LOOSE_FILES, *(path for layer in layers for path in layer["files"])}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        own = set()
    others = (name for name, _ in files_below(folder) if name not in own)
    if not folder.is_dir() or any(others) or (not own and any(folder.iterdir())):
        raise EdgeSignError(f"{folder} holds files that are no kit's. Choose another --out, or move them.")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _id(pairs: Iterable[tuple[str, str]]) -> str:
    return _sha256(json.dumps(sorted(pairs)).encode())[:12]
