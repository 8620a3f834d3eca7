"""Writes a steadily held letter once."""

from edge_sign.sign.reading import Reading

_FADE = 2.0  # a letter's held time drains this many times faster than it builds
_LONGEST_FRAME = 0.3  # seconds; a longer gap says nothing about what the hand did meanwhile


class Speller:
    """Turns timed readings into text. It counts seconds, not frames, so any frame rate spells alike.

    A letter is written once it has been accepted for `hold` seconds; a flicker only sets it back a
    little. It can be written again after `release` seconds of no hand, or of other signs.

    >>> speller = Speller()
    >>> for frame in range(60):
    ...     _ = speller.update(Reading("A", "A", 0.9, accepted=True), seconds=frame / 30)
    >>> speller.text
    'A'
    """

    def __init__(self, hold: float = 0.5, release: float = 0.5) -> None:
        self.text = ""
        self._hold, self._release = hold, release
        self._held: dict[str, float] = {}
        self._written: str | None = None
        self._away = 0.0
        self._before: float | None = None

    def update(self, reading: Reading, seconds: float) -> str | None:
        """Take the reading of the frame at `seconds`. Return what it wrote, if anything."""
        elapsed = 0.0 if self._before is None else min(max(seconds - self._before, 0), _LONGEST_FRAME)
        self._before = seconds
        letter = reading.text

        if letter == self._written:
            self._away = max(0, self._away - _FADE * elapsed)
        elif reading.accepted or reading.label is None:  # doubt alone never repeats a held letter
            self._away += elapsed
        if self._away >= self._release:
            self._written = None

        building = reading.accepted and letter != self._written
        held = self._held.get(letter, 0) + elapsed
        fading = ((other, time - _FADE * elapsed) for other, time in self._held.items())
        self._held = {other: time for other, time in fading if time > 0}
        if not building:
            return None
        self._held[letter] = held
        if held < self._hold:
            return None
        self._held, self._written, self._away = {}, letter, 0.0
        self.text += letter
        return letter
