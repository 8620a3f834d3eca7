"""What systemd runs on a board: the kiosk, with the release's model and the board's settings."""

import json
import signal
import sys
from contextlib import suppress
from pathlib import Path

from edge_sign.errors import EdgeSignError
from edge_sign.kiosk.alphabet import open_recognizers
from edge_sign.kiosk.app import Kiosk
from edge_sign.web.guard import Address
from edge_sign.web.opening import page_opener
from edge_sign_devices.installer.layout import CHOICE, SETTINGS, URL, model_of
from edge_sign_devices.settings import VIEWS, Settings


def serve(release: Path) -> None:
    settings, choice = Settings.read(SETTINGS), json.loads((release / CHOICE).read_bytes())
    recognizers = open_recognizers(
        [model_of(release)], settings.threads, choice["runtime"], choice["precision"]
    )
    opener = page_opener(settings.source, lambda: kiosk.bundle, settings.rotation, settings.focus)

    def announce(url: object) -> None:
        URL.write_text(f"{url}{VIEWS[settings.view]}\n")
        URL.chmod(0o644)  # for the desktop's user

    kiosk: Kiosk = Kiosk(recognizers, opener, settings.clear_after)
    kiosk.serve(Address(port=settings.port), announce)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            serve(Path(sys.argv[1]))
    except EdgeSignError as error:
        sys.exit(f"edge-sign: {error}")
