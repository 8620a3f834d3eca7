"""One board's life, in order, over a real sshd and under a real systemd."""

import json
import re
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from edge_sign.bench import measuring
from edge_sign.bundle import STARTERS, Bundle
from edge_sign.cli import app
from edge_sign_devices import deployment, kit

ODD = "$(touch pwned) 'نموذج' %i;"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Two bundles of one file each, which keeps the board's benchmark short."""
    folders = [tmp_path_factory.mktemp("models") / name for name in (ODD, "second")]
    for folder in folders:
        manifest = Bundle.open(shutil.copytree(STARTERS / "asl", folder)).manifest
        files = {name: digest for name, digest in manifest.sha256.items() if not re.search("onnx|int8", name)}
        replace(manifest, exports=manifest.exports[:1], sha256=files, confirmer=None).write(folder)
    return folders


@pytest.fixture
def deploy(board, monkeypatch):
    """Runs the command. Its result lists the hosts for which sudo's password was asked."""
    monkeypatch.chdir(board.folder)

    def run(*arguments, password=board.password):
        asked = []
        monkeypatch.setattr(deployment, "getpass", lambda prompt: asked.append(prompt) or password)
        (board.folder / "asked").write_text("")
        result = CliRunner().invoke(
            app, ["deploy", "--target", "rpi5", *map(str, arguments)], catch_exceptions=False
        )
        result.asked = [*(board.folder / "asked").read_text().splitlines(), *asked]
        return result

    return run


@pytest.fixture
def no_laptop_bench(monkeypatch, board):
    (run,) = [json.loads((board.folder / "edge-sign-boards/report.json").read_text())["runs"][1]]
    monkeypatch.setattr(measuring, "measure", lambda *_: run)


def status(deploy):
    return json.loads(deploy("status", "--host", "pi", "--json").stdout.splitlines()[0])


def test_what_is_wrong_is_found_before_anything_changes(board, deploy):
    before = board.state()

    def refusal(*arguments, **options):
        result = deploy(*arguments, **options)
        assert result.exit_code == 1
        return result.stderr

    assert "Connect once with plain ssh" in refusal("--host", "stranger")
    assert "that its ssh is switched on" in refusal("--host", "ssh://127.0.0.1:1")
    assert "not trixie" in refusal("--host", "pi", "--os", "trixie")
    assert "sudo was refused" in refusal("--host", "guest")
    assert "sudo was refused" in refusal("--host", "pi", password="wrong")
    assert "not installed there" in refusal("status", "--host", "pi")

    board.pose_as("Raspberry Pi 4 Model B Rev 1.5")
    assert "is not a Raspberry Pi 5" in refusal("--host", "pi")
    board.pose_as("Raspberry Pi 5 Model B Rev 1.0")

    module = "/usr/lib/python3/dist-packages/picamera2.py"
    board.sh(f"rm {module}; mount -t tmpfs -o size=40m tmpfs /opt")
    said = refusal("--host", "pi")
    board.sh(f"touch {module}; umount /opt")
    assert "sudo apt install python3-picamera2" in said
    assert "The disk has 42 MB free" in said

    assert "Copy " in deploy("--host", "pi", "--dry-run").stdout
    assert board.state() == before
    assert board.sh("ls -A /home/pi/.cache", check=False) == ""


def test_a_first_deployment_serves_with_no_camera(board, deploy, models, signers):
    result = deploy(
        "--host", "pi", "--model", models[0], "--port", board.port, "--view", "glasses", "--data", signers
    )
    assert result.exit_code == 0, result.stderr
    assert len(result.asked) == 2  # once for ssh, and once for sudo
    assert "Warning: Camera 0 is missing" in result.stderr
    found = status(deploy)
    assert (found["model"], found["service"], found["health"]["status"]) == (ODD, "active", "no-camera")
    assert board.sh("ps -o user:20= -p $(systemctl show -P MainPID edge-sign)") == "edge-sign"
    assert board.sh(f"ss -Hltn 'sport = {board.port}'").split()[3] == f"127.0.0.1:{board.port}"
    assert (
        board.sh("find /home /opt /var/tmp /tmp -name pwned -o -name data.zip -o -name edge-sign-kit") == ""
    )

    pi, laptop = json.loads((board.folder / "edge-sign-boards/report.json").read_text())["runs"]
    assert pi["machine"]["processor"].startswith("Raspberry Pi 5")
    assert pi["models"][0]["files"][0]["accuracy"] == laptop["models"][0]["files"][0]["accuracy"] > 0.9

    assert board.sh("cat /var/log/raspi-config").splitlines() == [
        "pi nonint do_boot_behaviour B4",
        "pi nonint do_blanking 1",
    ]
    board.sh("su pi -c 'timeout 2 sh -c \". ~/.config/labwc/autostart; wait\"'", check=False)
    assert re.fullmatch(rf".* --kiosk .* http://127.0.0.1:{board.port}/glasses", board.sh("cat /tmp/shown"))


def test_a_second_run_changes_nothing(board, deploy, models, no_laptop_bench):
    before = board.state()
    result = deploy("--host", "pi", "--model", models[0], "--view", "glasses")
    assert "nothing changed" in result.stderr
    assert board.state() == before


def test_a_cut_copy_leaves_the_release_that_worked(board, deploy, models):
    before = board.state()
    result = deploy("--host", "cut", "--model", models[1])
    assert result.exit_code == 1
    assert "Run this again" in result.stderr
    assert board.sh("find /home/pi -name '*.part'")
    assert board.state() == before


def test_an_update_keeps_the_settings_and_sends_no_wheel(board, deploy, models, no_laptop_bench):
    board.sh("sed -i 's/^source = auto/source = demo  # by hand/' /etc/edge-sign/settings.ini")
    settings, first = board.sh("cat /etc/edge-sign/settings.ini"), status(deploy)["release"]
    result = deploy("--host", "stranger", "--host", "pi", "--model", models[1])
    assert (result.exit_code, result.stdout.partition(".")[0]) == (1, "Installed on 1 of 2")
    assert re.findall(r"Unpacking: (\w+)", result.stderr) == ["bundle"]
    assert float(re.search(r"Copying ([\d.]+) MB", result.stderr)[1]) < 5  # the cut copy left the rest
    found = status(deploy)
    assert (found["model"], found["previous"], found["health"]["status"]) == ("second", first, "ok")
    assert board.sh("cat /etc/edge-sign/settings.ini") == settings


def test_the_sandboxed_service_speaks_writes_nothing_and_is_watched(board):
    ask = "import urllib.request as u; print(u.urlopen('http://127.0.0.1:%d/speech', b'').read(4))"
    assert board.sh(f'sleep 2; python3 -c "{ask % board.port}"') == "b'RIFF'"
    probe = "grep ^write_bytes /proc/$(systemctl show -P MainPID edge-sign)/io"
    probe += "; systemctl show -P WatchdogTimestampMonotonic edge-sign"
    written, beat, _, written_later, beat_later = board.sh(f"{probe}; sleep 3; echo; {probe}").splitlines()
    assert written == written_later
    assert int(beat_later) > int(beat)
    assert "The kiosk has it" in board.sh("su pi -c 'edge-sign doctor'")


def test_a_release_that_fails_its_self_test_never_serves(board, deploy, models, monkeypatch):
    picture, _ = kit.known_picture(Bundle.open("asl"))
    monkeypatch.setattr(kit, "known_picture", lambda _: (picture, "Q"))
    before = board.state()
    assert "The self-test failed" in deploy("--host", "pi", "--model", models[1]).stderr
    assert board.state() == before


def test_an_unhealthy_update_is_switched_back(board, deploy, models):
    before, settings = status(deploy), board.sh("cat /etc/edge-sign/settings.ini")
    result = deploy("--host", "pi", "--model", models[0], "--source", "/no/such.mp4")
    assert result.exit_code == 1
    assert re.search(r"/no/such.mp4 does not exist.* is back, and healthy", result.stderr)
    after = status(deploy)
    assert (after["release"], after["previous"], after["health"]["status"]) == (
        before["release"],
        before["previous"],
        "ok",
    )
    assert board.sh("cat /etc/edge-sign/settings.ini") == settings
    assert "/no/such.mp4 does not exist" in deploy("logs", "--host", "pi").stdout


def test_rollback_returns_to_the_release_before(deploy):
    before = status(deploy)
    assert deploy("rollback", "--host", "pi").exit_code == 0
    after = status(deploy)
    assert (after["release"], after["previous"], after["health"]["status"]) == (
        before["previous"],
        before["release"],
        "ok",
    )


def test_status_fails_while_the_service_is_down_and_deploying_mends_it(
    board, deploy, models, no_laptop_bench
):
    board.sh("systemctl stop edge-sign")
    result = deploy("status", "--host", "pi")
    assert result.exit_code == 1
    assert "The service is inactive" in result.stdout
    assert deploy("--host", "pi", "--model", models[0]).exit_code == 0
    assert "ms from camera to result" in deploy("status", "--host", "pi").stdout


def test_uninstall_leaves_only_the_settings(board, deploy):
    board.sh("su pi -c 'echo \"my-panel &\" >> ~/.config/labwc/autostart'")
    assert deploy("uninstall", "--host", "pi").exit_code == 0
    left = board.sh(
        "find /opt /etc /usr/local/bin /var/cache /home/pi/.config -name 'edge-sign*'; "
        "pgrep -f '[e]dge_sign_devices'",
        check=False,
    )
    assert left == "/etc/edge-sign"
    assert board.sh("cat /home/pi/.config/labwc/autostart") == "my-panel &"


def test_a_kit_installs_from_a_stick_unless_it_is_damaged(board, deploy, models):
    stick = board.folder / "firmware/usb stick"  # the one folder that the board shares
    assert deploy("--os", "bookworm", "--model", models[1], "--out", stick).exit_code == 0
    install = "cd /; SUDO_USER=pi sh '/sys/firmware/usb stick/install.sh'"
    (wheel,) = stick.glob("wheels/ballast*")
    whole = wheel.read_bytes()
    wheel.write_bytes(whole[:-1])
    assert "is missing or damaged" in board.sh(install, check=False)
    wheel.write_bytes(whole)
    assert "is running" in board.sh(install)
    assert status(deploy)["health"]["status"] == "ok"  # with the settings that were kept
