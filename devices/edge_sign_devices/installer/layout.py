"""Where things lie on a board."""

from pathlib import Path

NAME = "edge-sign"
"""Of the service, and of its account."""
PYTHON = "/usr/bin/python3"
"""The system's own, which sees apt's modules, whatever the user has put on their path."""
ROOT = Path("/opt/edge-sign")
LAYERS, RELEASES = ROOT / "layers", ROOT / "releases"
CURRENT, PREVIOUS = ROOT / "current", ROOT / "previous"
SETTINGS = Path("/etc/edge-sign/settings.ini")
CACHE = Path("/var/cache/edge-sign")
URL = Path("/run/edge-sign/url")
"""The page to show. The service writes it once it is up."""
UNIT = Path("/etc/systemd/system/edge-sign.service")
STREAM_PERMIT = Path("/etc/systemd/system/edge-sign.service.d/stream.conf")
COMMAND = Path("/usr/local/bin/edge-sign")
KIT, CHOICE, REPORT = "kit.json", "choice.json", "benchmark.json"
"""In a release. One that has its choice has passed its trial."""


def model_of(release: Path) -> str:
    """What `--model` would be: a bundle's folder, or the name of a starter."""
    (model,) = (release / "bundle").iterdir()
    return str(model) if model.is_dir() else model.name
