"""The Pi 5 kit on an emulated Cortex-A76, with Debian's Python for Arm. It proves results, never speed."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from platformdirs import user_cache_path

CPU = """processor\t: 0
Features\t: fp asimd fphp asimdhp asimdrdm asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x4
CPU part\t: 0xd0b
CPU revision\t: 1

"""
# The installer's own steps, but for compiling, which takes an emulator minutes.
UNPACK = """
import compileall, json, pathlib, platform, sys
kit, folder = map(pathlib.Path, sys.argv[1:])
sys.path.insert(0, str(kit / "system"))
from installer import layers
assert platform.machine() == "aarch64"
layers.LAYERS, compileall.compile_dir = folder, lambda *_, **__: None
for name, layer in json.loads((kit / "kit.json").read_text())["layers"].items():
    layers.verify(kit, layer)
    layers.unpack(kit, layer)
    (folder / name).symlink_to(layer["id"])
"""
READ = """
import json, pathlib, sys, numpy, edge_sign_devices.service, edge_sign_devices.trial
from edge_sign import Recognizer, read_picture
model = edge_sign_devices.service.model_of(pathlib.Path(sys.argv[1]))
pictures = [read_picture(path) for path in sys.argv[2:]]
recognizers = [Recognizer(model, explain=True, precision=each) for each in ("float32", "int8")]
print(json.dumps([numpy.__version__, [[each.read_still(p).label for p in pictures] for each in recognizers]]))
"""


def debian_for_arm(codename):
    """Python and what the desktop image has for sound, unpacked but not configured."""
    root = user_cache_path("edge-sign") / "tests" / codename
    if (root / "proc/cpuinfo").exists():
        return root
    for folder in ("lists/partial", "archives/partial", "proc", "usr/lib"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "status").touch()
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (root / "sources.list").write_text(
        f"deb [signed-by={keyring}] http://deb.debian.org/debian {codename} main\n"
    )
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "APT::Sandbox::User": "root",
        "Dir::State::Lists": root / "lists",
        "Dir::State::Status": root / "status",
        "Dir::Cache": root,
        "Dir::Etc::SourceList": root / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    packages = (
        "python3",
        "libstdc++6",
        "libpulse0",
        "libasound2" if codename == "bookworm" else "libasound2t64",
    )
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", *packages], check=True)
    for package in root.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    (root / "proc/cpuinfo").write_text(CPU)
    return root


@pytest.mark.parametrize(("codename", "numpy"), [("bookworm", "1.24.2"), ("trixie", "2.2.4")])
def test_the_kit_unpacks_offline_and_reads_as_this_machine_does(kits, drawn, tmp_path, codename, numpy):
    if not (all(map(shutil.which, ["qemu-aarch64-static", "apt-get", "unshare"])) and os.geteuid() == 0):
        pytest.skip("it takes root on Debian, and qemu-user-static")
    kit, root, release = kits("rpi5", codename), debian_for_arm(codename), tmp_path / "release"

    def emulated(program, *arguments, **environment):
        command = [
            "unshare",
            "--net",
            "qemu-aarch64-static",
            "-cpu",
            "cortex-a76",
            "-L",
            root,
            program,
            *arguments,
        ]
        return subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.environ["PATH"], **environment})

    emulated(root / "usr/bin/python3", "-B", "-c", UNPACK, kit, release)
    letters = "BLY"
    for letter in letters:
        Image.fromarray(drawn(letter)).save(tmp_path / f"{letter}.png")
    pictures = [release / "system/known.png", *(f"{letter}.png" for letter in letters)]
    path = f"{release}/product:{release}/libraries"
    output = emulated(
        root / "usr/bin/python3",
        "-c",
        READ,
        release,
        *pictures,
        PYTHONPATH=path,
        HOME=tmp_path,
    )
    known = json.loads((kit / "system/trial.json").read_text())["label"]
    assert json.loads(output) == [numpy, [[known, *letters]] * 2]

    speech = Path(release, "speech/usr/lib/aarch64-linux-gnu")
    sound = emulated(
        release / "speech/usr/bin/espeak-ng",
        "-v",
        "ar",
        "--stdout",
        "سلام",
        LD_LIBRARY_PATH=speech,
        ESPEAK_DATA_PATH=speech,
    )
    assert sound.startswith(b"RIFF")
    assert len(sound) > 10_000
