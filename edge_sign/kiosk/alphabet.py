"""An alphabet that the kiosk offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from edge_sign.drawn.signs import Sign, signs_of
from edge_sign.recognizer import Recognizer
from edge_sign.text.alphabets import is_arabic

_TITLES = {"asl": "ASL", "arsl": "العربية"}
_ARABIC_ORDER = "ابتثجحخدذرزسشصضطظعغفقكلمنهويئة"


def open_recognizers(
    models: Sequence[str], threads: int = 1, runtime: str | None = None, precision: str | None = None
) -> list[Recognizer]:
    """`models`, run as asked, and then the other starter alphabets, each in its fastest file."""
    chosen = [
        Recognizer(model, explain=True, threads=threads, runtime=runtime, precision=precision)
        for model in dict.fromkeys(models)
    ]
    others = sorted(_TITLES.keys() - {Alphabet(each).name for each in chosen})
    return chosen + [Recognizer(name, explain=True, threads=threads) for name in others]


@dataclass(frozen=True)
class Alphabet:
    recognizer: Recognizer

    @cached_property
    def name(self) -> str:
        """The bundle's folder name. Its path is no business of a visitor's."""
        return self.recognizer.runner.bundle.folder.resolve().name

    @cached_property
    def language(self) -> str:
        return "ar" if is_arabic(self.recognizer.texts) else "en"

    @cached_property
    def signs(self) -> list[Sign]:
        signs = signs_of(self.recognizer.runner.bundle)
        if self.language == "ar":
            signs.sort(key=lambda sign: (len(sign.text), _ARABIC_ORDER.find(sign.text)))
        return signs

    def description(self) -> dict[str, Any]:
        return {
            "title": _TITLES.get(self.name, self.name),
            "language": self.language,
            "signs": [
                {"text": sign.text, "drawn": sign.shape is not None, "moves": sign.stroke is not None}
                for sign in self.signs
            ],
        }
