"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[str, Option(metavar="asl|arsl|PATH", help="A starter model, or a bundle's folder.")]
Threads = Annotated[int, Option(min=1, max=256, metavar="N", help="Threads for the networks.")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines and nothing else.")]
