"""Installs a kit on a board over ssh, and manages it afterwards."""

import csv
import json
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from getpass import getpass
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edge_sign.bench.report import Run
from edge_sign.bundle import Bundle
from edge_sign.camera.encoding import as_png
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.opening import open_dataset
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note, track
from edge_sign_devices.boards import Board, System
from edge_sign_devices.installer import checks, facts
from edge_sign_devices.installer.layout import CURRENT, KIT, PYTHON, REPORT
from edge_sign_devices.kit import Kit
from edge_sign_devices.ssh import Connection, Finished, connect

ACTIONS = "status", "logs", "rollback", "uninstall"
_DATA = "data.zip"


def ask_password(host: str) -> str:
    try:
        return getpass(f"sudo password for {host}: ")
    except EOFError:
        raise EdgeSignError("sudo needs a password there. Run this in a terminal.") from None


@dataclass(frozen=True)
class Deployment:
    """With no `system`, each board gets the kit for the one that it runs. The kit is left in `out`.

    >>> Deployment(board_named("rpi5"), Bundle.open("asl"), Path("kit")).install("pi@kiosk")  # doctest: +SKIP
    """

    board: Board
    bundle: Bundle
    out: Path
    system: System | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    data: Path | None = None
    password: Callable[[str], str] = ask_password
    _kits: dict[str, Kit] = field(default_factory=dict, init=False, repr=False, compare=False)

    def kit(self, system: System | None = None) -> Kit:
        """Hosts with the same system share one, which is packed once."""
        system = self.system or system or self.board.systems[0]
        return self._kits.setdefault(system.name, Kit(self.board, system, self.bundle, self.settings))

    def plan(self, host: str) -> list[str]:
        """What `install` would do. It inspects the board, and changes nothing."""
        with connect(host) as connection:
            kit, found = self._inspect(connection, host, 0)
        manifest, files = kit.manifest, _to_send(kit, found)
        lacking = checks.missing_layers(manifest, found)
        changes = [f"Set {key} to {value}." for key, value in self.settings.items()]
        if found["release"] == manifest["release"]:
            return [f"{found['model']} already has release {found['release']}.", *changes]
        size = sum(layer["bytes"] for layer in lacking.values())
        return [
            f"{found['model']}, with {kit.system.title}, has {found['release'] or 'no edge-sign'}.",
            f"Copy {len(files)} files, at most {size / 1e6:.0f} MB: {', '.join(lacking) or 'the installer'}.",
            f"Install release {manifest['release']}, choose a file, and run the self-test.",
            *changes,
            "Switch to it, and switch back if it is not healthy.",
            f"Have the desktop log {found['user']} in and show the page, with no blanking.",
        ]

    def install(self, host: str) -> Run:
        """Return the board's benchmark."""
        with self._packed_data() as data, connect(host) as connection:
            kit, found = self._inspect(connection, host, data.stat().st_size if data else 0)
            kit.write(self.out)
            staging = found["staging"]
            files = {path: self.out / path for path in _to_send(kit, found)} | ({_DATA: data} if data else {})
            note(f"Copying {sum(path.stat().st_size for path in files.values()) / 1e6:.1f} MB.")
            for name in track(files, "Copying", len(files)):
                connection.put(files[name], f"{staging}/{name}")
            command = [PYTHON, "-B", f"{staging}/system/installer", "install", "--user", found["user"]]
            finished = _relayed(connection, command + (["--data", f"{staging}/{_DATA}"] if data else []))
            connection.run(["rm", "-rf", "--", staging])
            _check(finished)
            run = json.loads(_check(connection.run(["cat", (CURRENT / REPORT).as_posix()]))[0])
        run["machine"]["processor"] = f"{found['model']} ({run['machine']['processor']})"
        return run | {"data": self.data.resolve().name if self.data else run["data"]}

    def _inspect(self, connection: Connection, host: str, extra_bytes: int) -> tuple[Kit, dict[str, Any]]:
        needs = json.dumps([asdict(system) for system in (self.system, *self.board.systems) if system])
        source = Path(facts.__file__).read_text("utf-8")
        found = json.loads(_check(connection.run([PYTHON, "-", needs], source))[-1])
        kit = self.kit(
            next((each for each in self.board.systems if each.codename == found["codename"]), None)
        )
        if problems := checks.problems(kit.manifest, found, extra_bytes):
            raise EdgeSignError(" ".join(problems))
        connection.gain_sudo(lambda: self.password(host))
        return kit, found

    @contextmanager
    def _packed_data(self) -> Iterator[Path | None]:
        """Only the labelled pictures travel, whatever else their folder holds."""
        if self.data is None:
            yield None
            return
        with TemporaryDirectory(prefix="edge-sign-") as scratch:
            with (
                open_dataset(self.data) as dataset,
                zipfile.ZipFile(Path(scratch, _DATA), "w") as archive,
            ):
                rows = [("file", "label", "signer")]
                for number, example in enumerate(relabelled(dataset.examples, self.bundle.manifest.labels)):
                    name = f"{number}.png" if example.cut else f"{number}{example.path.suffix}"
                    archive.writestr(
                        name, as_png(example.picture()) if example.cut else example.path.read_bytes()
                    )
                    rows.append((name, example.label, example.signer or ""))
                with TextIOWrapper(archive.open("labels.csv", "w"), "utf-8", newline="") as table:
                    csv.writer(table).writerows(rows)
            yield Path(scratch, _DATA)


def manage(
    host: str,
    action: str,
    show: Callable[[str], None] = print,
    as_json: bool = False,
    password: Callable[[str], str] = ask_password,
) -> None:
    """One of `ACTIONS`, by the board's own installer. `show` gets each line that it prints."""
    installer = (CURRENT / "system" / "installer").as_posix()
    with connect(host) as connection:
        if connection.run(["test", "-d", installer]).status:
            raise EdgeSignError("edge-sign is not installed there. Deploy it with --target.")
        if action != "status":
            connection.gain_sudo(lambda: password(host))
        finished = connection.sudo([PYTHON, "-B", installer, action, *["--json"] * as_json])
    for line in finished.lines[: -1 if finished.status else None]:
        show(line)
    _check(finished)


def _to_send(kit: Kit, found: dict[str, Any]) -> list[str]:
    """The installer always, and the files of layers that the board lacks, unless a cut copy left them."""
    layers = checks.missing_layers(kit.manifest, found) | {"system": kit.manifest["layers"]["system"]}
    files = {path: digest for layer in layers.values() for path, digest in layer["files"].items()}
    return [*(path for path, digest in files.items() if found["staged"].get(path) != digest), KIT]


def _relayed(connection: Connection, command: list[str]) -> Finished:
    def show(line: str) -> None:
        if not line.startswith(checks.FAILURE):
            note(line)

    return connection.sudo(command, show)


def _check(finished: Finished) -> list[str]:
    if finished.status:
        raise EdgeSignError(
            (finished.lines or ["It failed without a word."])[-1].removeprefix(checks.FAILURE)
        )
    return finished.lines
