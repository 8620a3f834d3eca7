"""The command line. It only parses and prints; commands import what they need as they run."""

import signal
import sys

import typer

from edge_sign.cli.bench import bench
from edge_sign.cli.collect import collect
from edge_sign.cli.convert import convert
from edge_sign.cli.demo import demo
from edge_sign.cli.deploy import deploy
from edge_sign.cli.doctor import doctor
from edge_sign.cli.evaluate import evaluate
from edge_sign.cli.inspect import inspect
from edge_sign.cli.kiosk import kiosk
from edge_sign.cli.predict import predict
from edge_sign.cli.run import run
from edge_sign.cli.train import train
from edge_sign.errors import EdgeSignError

app = typer.Typer(
    help="Read fingerspelling from a camera, offline, and see why each sign was read.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, predict, run, kiosk, collect, inspect, train, convert, bench, deploy, doctor):
    app.command()(command)
app.command("eval")(evaluate)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as for Ctrl-C, closing any recording
    try:
        app()
    except EdgeSignError as error:
        sys.exit(f"edge-sign: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"edge-sign: {place}{error.strerror or error}. Check the path, its permissions and the disk."
        )
