"""What each class writes."""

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


def texts_for(labels: Sequence[str]) -> tuple[str, ...]:
    """A class writes its own name, unless all the names belong to one known alphabet."""
    for alphabet in ALPHABETS:
        if all(label.casefold() in alphabet for label in labels):
            return tuple(alphabet[label.casefold()] for label in labels)
    return tuple(labels)
