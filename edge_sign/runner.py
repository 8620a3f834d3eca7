"""One of a bundle's files, paired with a runtime."""

from dataclasses import dataclass

from edge_sign.bundle import Bundle, Export
from edge_sign.errors import EdgeSignError, gist
from edge_sign.runtimes import SUFFIXES, Model, Names, Runtime, own_runtime


@dataclass(frozen=True)
class Runner:
    bundle: Bundle
    export: Export
    runtime: Runtime
    threads: int = 1

    @classmethod
    def of(cls, bundle: Bundle, export: Export | None = None) -> "Runner":
        """A file in its format's own runtime. By default it is the float file that the others came from."""
        export = export or bundle.manifest.exports[0]
        return cls(bundle, export, own_runtime(export.format))

    def __str__(self) -> str:
        return f"{self.runtime.name} {self.export.kind}"

    def load(self, inputs: Names = (), outputs: Names = (), stem: str | None = None) -> Model:
        """The file or, given a `stem`, the bundle's file of that name in the same format."""
        path = self.bundle.file(stem + SUFFIXES[self.export.format] if stem else self.export.file)
        try:
            return self.runtime.load(path, self.threads, inputs, outputs)
        except (EdgeSignError, OSError):
            raise
        except Exception as error:  # the runtimes' errors share no other base
            raise EdgeSignError(
                f"{self.runtime.name} cannot load {path} ({gist(error)}). "
                "Upgrade it, or convert the model again."
            ) from None
