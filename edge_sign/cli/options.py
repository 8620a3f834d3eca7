"""Options that several commands share."""

from typing import Annotated

from typer import Option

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
