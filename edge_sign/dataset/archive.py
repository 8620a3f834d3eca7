"""Unpacks a zip that is a dataset."""

import shutil
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from edge_sign.errors import EdgeSignError

MOST_BYTES = 20 * 10**9
MOST_FILES = 2_000_000
_IS_UTF8 = 0x800


def unpack(source: Path, folder: Path) -> None:
    """Every member is checked before any is written."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MOST_FILES or size > MOST_BYTES:
                raise EdgeSignError(f"{source} unpacks to over 20 GB or 2 million files. Unpack it yourself.")
            if size > shutil.disk_usage(folder).free:
                raise EdgeSignError(
                    f"{source} does not fit in {folder.parent}. Unpack it yourself, or set TMPDIR."
                )
            for member in members:
                member.filename = _name(member, source)
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeDecodeError) as error:
        raise EdgeSignError(f"{source} is not a readable zip ({error}). Give a folder or a zip.") from None


def _name(member: zipfile.ZipInfo, source: Path) -> str:
    name = member.filename.replace("\\", "/")  # as PowerShell writes it
    if not member.flag_bits & _IS_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
            name = name.encode("cp437").decode()
    path = PureWindowsPath(name)
    if name != "/" and (path.anchor or ".." in path.parts):
        raise EdgeSignError(f"{source} has a file outside its own folder, {name!r}. Do not use this zip.")
    return name
