"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from edge_sign.dataset.data import LAYOUTS
from edge_sign.runtimes import PRECISIONS, RUNTIMES

Model = Annotated[str, Option(metavar="asl|arsl|PATH", help="A starter model, or a bundle's folder.")]
Runtime = Annotated[
    str | None, Option(metavar="|".join(RUNTIMES), help="By default, the fastest on this machine.")
]
Precision = Annotated[
    str | None, Option(metavar="|".join(PRECISIONS), help="By default, the fastest that passed the gate.")
]
Threads = Annotated[int, Option(min=1, max=256, metavar="N", help="Threads for the networks.")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines and nothing else.")]

Datasets = Annotated[list[Path], Argument(metavar="DATA...", help="Folders, zips or CSV files, which merge.")]
LabelMap = Annotated[
    Path | None, Option(metavar="FILE", help="A CSV of from and to, which renames or drops classes.")
]
Layout = Annotated[str | None, Option(metavar="NAME", help=f"Where it is in doubt: {', '.join(LAYOUTS)}.")]

SOURCE_HELP = (
    "A camera's number or device, picamera, csi, a stream's URL, or a video. By default a camera is found."
)
Source = Annotated[str | None, Option(help=SOURCE_HELP)]
Rotation = Annotated[int, Option(metavar="0|90|180|270", help="Turn the camera's picture clockwise.")]
Focus = Annotated[
    float | None, Option(metavar="METRES", help="Fix a Raspberry Pi camera's focus. By default it follows.")
]
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="0 is any free port.")]
Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen. Beyond loopback, a token is needed.")]
Token = Annotated[
    str | None, Option(envvar="EDGE_SIGN_TOKEN", help="What viewers must give. By default a new one is made.")
]
