"""Chooses which of a bundle's files to run: the fastest on this machine, of those that passed the gate."""

import hashlib
import math
import os
import platform
from contextlib import suppress
from itertools import product

import cv2
from platformdirs import user_cache_path

from edge_sign.bundle import Bundle
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.runner import Runner
from edge_sign.runtimes import PRECISIONS, RUNTIMES
from edge_sign.sign.network import open_network
from edge_sign.staging import staged
from edge_sign.stopwatch import laps

_ROUNDS, _SECONDS = 3, 0.015  # for each file; taking turns spreads a busy moment over all of them


def choose(
    bundle: Bundle, runtime: str | None = None, precision: str | None = None, threads: int = 1
) -> Runner:
    """What is asked for is what runs, or an error says why it cannot. The rest is left to a timing."""
    candidates = runners(bundle, runtime, precision, threads)
    candidates = [each for each in candidates if runtime or each.runtime.automatic] or candidates
    passed = [each for each in candidates if each.export.passed]
    if not (passed or precision):
        raise EdgeSignError(
            f"No file of {bundle.name} for {candidates[0].runtime.name} passed the accuracy gate: "
            f"{candidates[0].export.remark} Choose another --runtime, or insist with --precision."
        )
    if passed and not passed[0].runtime.automatic:  # an engine takes minutes to build, so only one is built
        return passed[-1]
    chosen = _fastest(passed or candidates)
    if not chosen.export.passed:
        note(f"Warning: {chosen.export.file} failed the accuracy gate. {chosen.export.remark}")
    return chosen


def confirming(runner: Runner) -> Runner | None:
    """What runs the bundle's confirmer: the same runtime and precision, or the nearest that it has."""
    if not (bundle := runner.bundle.confirmer()):
        return None
    sound = [each for each in runners(bundle, threads=runner.threads) if each.export.passed]
    usable = [each for each in sound if each.runtime == runner.runtime or not each.runtime.gpu]
    return max(
        usable or [choose(bundle)],
        key=lambda each: (each.runtime == runner.runtime, each.export.precision == runner.export.precision),
    )


def runners(
    bundle: Bundle, runtime: str | None = None, precision: str | None = None, threads: int = 1
) -> list[Runner]:
    """Every pair of a file and an installed runtime that fits what was asked. There is at least one."""
    for asked, known, kind in ((runtime, RUNTIMES, "runtime"), (precision, PRECISIONS, "precision")):
        if asked and asked not in known:
            raise EdgeSignError(f"There is no {kind} {asked!r}. Choose from {', '.join(known)}.")
    if threads < 1:
        raise EdgeSignError(f"threads is {threads}. Give 1 or more.")
    if runtime and not RUNTIMES[runtime].version():
        raise RUNTIMES[runtime].missing()
    if runtime and precision and precision not in RUNTIMES[runtime].precisions:
        raise EdgeSignError(f"The {runtime} runtime does not take {precision} files. Use float16.")
    fitting = [
        Runner(bundle, export, each, threads)
        for each, export in product(RUNTIMES.values(), bundle.manifest.exports)
        if each.format == export.format and export.precision in each.precisions
        if runtime in (None, each.name) and precision in (None, export.precision)
    ]
    if not fitting:
        wanted = " ".join(filter(None, (runtime and RUNTIMES[runtime].format, precision)))
        raise EdgeSignError(
            f"{bundle.name} has no {wanted} file. "
            f"`edge-sign convert {bundle.name} --data DATA --out DIR` makes every one that it can have."
        )
    present = {each.name for each in {runner.runtime for runner in fitting} if each.version()}
    if not present:
        raise fitting[0].runtime.missing()
    return [runner for runner in fitting if runner.runtime.name in present]


def _fastest(candidates: list[Runner]) -> Runner:
    if len(candidates) == 1:
        return candidates[0]
    machine = platform.node(), os.cpu_count(), cv2.getCPUFeaturesLine(), candidates[0].threads
    versions = sorted((each.name, each.version()) for each in {runner.runtime for runner in candidates})
    files = [(str(each), each.bundle.manifest.sha256.get(each.export.file)) for each in candidates]
    key = hashlib.sha256(repr((machine, versions, files)).encode()).hexdigest()
    memory = user_cache_path("edge-sign") / "fastest" / key
    with suppress(OSError, ValueError, KeyError):
        return {str(each): each for each in candidates}[memory.read_text()]
    fastest = _race(candidates)
    with suppress(OSError), staged(memory) as draft:  # a read-only system only has to time them again
        draft.write_text(str(fastest))
    return fastest


def _race(candidates: list[Runner]) -> Runner:
    networks = {}
    for index, runner in enumerate(candidates):
        try:
            networks[index] = open_network(runner)
        except EdgeSignError:
            if not runner.runtime.gpu or all(each.runtime.gpu for each in candidates):
                raise  # a GPU runtime may be installed with no GPU to run on; any other failure is damage
    best = dict.fromkeys(networks, math.inf)
    for _, (index, network) in product(range(_ROUNDS), networks.items()):
        best[index] = min(best[index], *laps(network.rehearse, _SECONDS, least=3))
    return candidates[min(best, key=best.__getitem__)]
