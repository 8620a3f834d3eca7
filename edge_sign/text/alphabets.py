"""What each class writes."""

import re
from collections.abc import Sequence

# fmt: off
ALPHABETS = (
    {  # Arabic, under ArASL2018's class names
        "ain": "ع", "al": "ال", "aleff": "ا", "bb": "ب", "dal": "د", "dha": "ظ", "dhad": "ض", "fa": "ف",
        "gaaf": "ق", "ghain": "غ", "ha": "ه", "haa": "ح", "jeem": "ج", "kaaf": "ك", "khaa": "خ", "la": "لا",
        "laam": "ل", "meem": "م", "nun": "ن", "ra": "ر", "saad": "ص", "seen": "س", "sheen": "ش", "ta": "ط",
        "taa": "ت", "thaa": "ث", "thal": "ذ", "toot": "ة", "waw": "و", "yaa": "ي", "zay": "ز",
        "ya": "ي",  # ArASL2018's chart gives ئ, but most other collections show this handshape for ي
    },
)
# fmt: on

SPACE, DELETE, NOTHING = " ", "\b", ""
_CONTROLS = {"space": SPACE, "del": DELETE, "delete": DELETE, "nothing": NOTHING}


def effect_of(text: str) -> str:
    """What a class does to the text. Most write themselves, but `space`, `del` and `nothing` act as such."""
    return _CONTROLS.get(text.casefold(), text)


def is_sign_name(name: str) -> bool:
    """Whether a name, in lower case, is far likelier a sign's than a person's."""
    return len(name) == 1 or any(name in names for names in (*ALPHABETS, _CONTROLS))


def is_arabic(texts: Sequence[str]) -> bool:
    """Whether most of an alphabet is in Arabic script."""
    return 2 * sum(bool(re.match("[\u0600-\u06ff]", text)) for text in texts) >= len(texts)


def texts_for(labels: Sequence[str]) -> tuple[str, ...]:
    """A class writes its own name, unless all the names belong to one known alphabet."""
    for alphabet in ALPHABETS:
        if all(label.casefold() in alphabet | _CONTROLS for label in labels):
            return tuple(alphabet.get(label.casefold(), label) for label in labels)
    return tuple(labels)
