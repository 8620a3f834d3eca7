"""A model in, and a bundle with every format and precision out, whole or not at all."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from edge_sign.bundle import MANIFEST, WEIGHTS, Bundle, Manifest, hashes
from edge_sign.dataset.data import Data, DataLike
from edge_sign.dataset.example import Example
from edge_sign.dataset.labels import relabelled
from edge_sign.dataset.opening import open_dataset
from edge_sign.errors import EdgeSignError, gist
from edge_sign.isolation import Worker
from edge_sign.progress import note
from edge_sign.runtimes import PRECISIONS, SUFFIXES
from edge_sign.staging import staged
from edge_sign_convert import building
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.importing import fingerprint, import_classifier, opener_for


@dataclass(frozen=True)
class Conversion:
    bundle: Bundle
    missing: dict[str, str]
    """Each format, or format and precision, that the model could not be given, and why."""


def convert(
    model: str | Path,
    data: DataLike,
    out: str | Path,
    description: Description | None = None,
    formats: Collection[str] = (),
    precisions: Collection[str] = (),
) -> Conversion:
    """`model` is a starter, a bundle, or a classifier that `description` describes.

    `out` is new, empty, or holds the same model, whose files are then replaced. Without `formats`
    and `precisions`, all are made.

    >>> convert("asl", "signers.zip", "asl-all").bundle.manifest.exports  # doctest: +SKIP
    """
    out, description = Path(out), description or Description()
    for asked, known, kind in ((formats, SUFFIXES, "format"), (precisions, PRECISIONS, "precision")):
        if unknown := sorted(set(asked) - set(known)):
            raise EdgeSignError(f"There is no {kind} {unknown[0]!r}. Choose from {', '.join(known)}.")
    Data.of(data).refuse_inside(out)
    source = None if opener_for(Path(model)) else Bundle.open(model)
    if source and description != Description():
        raise EdgeSignError(f"{model} is a bundle, which describes itself. Omit the options for classifiers.")
    earlier = _earlier(out, _identity(source.manifest) if source else fingerprint(Path(model), description))

    with (
        open_dataset(data) as dataset,
        staged(out, replace_folder=bool(earlier)) as folder,
        TemporaryDirectory(prefix="edge-sign-") as scratch,
        Worker(Path(scratch)) as worker,
    ):
        with _step(f"Preparing {model}", out):
            folder.mkdir()
            if source:  # an earlier conversion may have had its thresholds or texts edited
                draft = building.copy_source(source, folder)
                draft = Bundle(folder, _with_settings(draft.manifest, earlier))
            else:
                draft = worker(import_classifier, Path(model), description, dataset.examples, folder)
        job = _Job(worker, Path(scratch), source.folder if source else None, out, formats, precisions)
        made = job.finish(draft, dataset.examples)
        if source and (confirmer := source.confirmer()):
            examples = relabelled(dataset.examples, source.manifest.labels)
            job.add_confirmer(confirmer, examples, folder / confirmer.folder.name)
        if earlier:
            with _step("Writing the bundle", out):
                _keep_own_files(earlier, folder)
    return replace(made, bundle=Bundle(out, made.bundle.manifest))


@dataclass(frozen=True)
class _Job:
    worker: Worker
    scratch: Path
    run: Path | None
    out: Path
    formats: Collection[str]
    precisions: Collection[str]

    def finish(self, draft: Bundle, examples: Sequence[Example]) -> Conversion:
        """Give a draft its other files, and its manifest."""
        with _step("Cutting crops", self.out):
            scratch = Path(mkdtemp(dir=self.scratch))
            progress = self.worker(building.begin, draft, examples, scratch, self.run)
        for format in dict.fromkeys((draft.manifest.exports[0].format, *SUFFIXES)):
            wanted = not self.formats or format in self.formats
            if wanted or not progress.exports:  # the float model is always kept
                with _step(f"Making {format}", self.out, " Leave it out with --format."):
                    chosen = (self.precisions or PRECISIONS) if wanted else ()
                    progress = self.worker(building.add_format, progress, format, chosen)
        with _step("Writing the bundle", self.out):
            manifest = replace(draft.manifest, exports=tuple(progress.exports), sha256=hashes(draft.folder))
            manifest.write(draft.folder)
        return Conversion(Bundle(draft.folder, manifest), progress.missing)

    def add_confirmer(self, confirmer: Bundle, examples: Sequence[Example], folder: Path) -> None:
        """It is only copied if there is nothing to make, or no picture of its classes to judge it on."""
        known = [each for each in examples if each.label in confirmer.manifest.labels]
        with _step("Copying the confirmer", self.out):
            if not known or (not confirmer.has_float and set(self.formats) == {"tflite"}):
                confirmer.copy(folder)
                return
            folder.mkdir()
            draft = building.copy_source(confirmer, folder)
        note("Now the confirmer.")
        self.finish(draft, known)


def _identity(manifest: Manifest) -> str | None:
    return (
        manifest.original_sha256
        or manifest.sha256.get(WEIGHTS)
        or manifest.sha256.get(manifest.exports[0].file)
    )


def _earlier(out: Path, identity: str | None) -> Bundle | None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return None
    if (out / MANIFEST).is_file() and _identity((earlier := Bundle.open(out)).manifest) == identity:
        return earlier
    raise EdgeSignError(
        f"{out} exists, and is not a bundle of this model with these settings. Choose another --out."
    )


def _with_settings(manifest: Manifest, earlier: Bundle | None) -> Manifest:
    if not earlier:
        return manifest
    return replace(manifest, texts=earlier.manifest.texts, accept_threshold=earlier.manifest.accept_threshold)


def _keep_own_files(earlier: Bundle, folder: Path) -> None:
    """The card, and whatever else the user keeps in the folder."""
    ours = {MANIFEST, earlier.manifest.confirmer or "", *earlier.manifest.sha256, *hashes(folder)}
    shutil.copytree(
        earlier.folder,
        folder,
        symlinks=True,
        dirs_exist_ok=True,
        ignore=lambda parent, _: ours if Path(parent) == earlier.folder else (),
    )


@contextmanager
def _step(title: str, out: Path, remedy: str = "") -> Iterator[None]:
    outcome = f"{out} is unchanged." if out.exists() else "Nothing was written."
    try:
        yield
    except KeyboardInterrupt:
        note(f"{title} was stopped. {outcome}")
        raise
    except EdgeSignError as error:
        raise EdgeSignError(f"{title} failed. {error}{f' {outcome}' * out.exists()}") from None
    except OSError as error:
        raise EdgeSignError(
            f"{title} failed: {error}. {outcome} Check the path, and the disk's room."
        ) from None
    except Exception as error:  # the converters' errors share no other base
        raise EdgeSignError(f"{title} failed: {gist(error)}. {outcome}{remedy}") from error
