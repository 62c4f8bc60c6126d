"""Cut the particles off a tagged name: Korean writes them after it, and Arabic and Hebrew before it.

The same letters often belong to the name, so a small linear model scores each place to cut.
"""

from collections.abc import Mapping
from pathlib import Path

import orjson
import regex

from namedrop.text.fold import fold
from namedrop.text.usage import usage

PARTICLES_FILE = "particles.json"

_LAST_WORD = regex.compile(r"(?r)\w*\p{Hangul}$")
_FIRST_WORD = regex.compile(r"[\p{Arabic}\p{Hebrew}][\p{L}\p{M}]*")
_NOT_ARABIC = regex.compile("[پچژگکیٹڈڑںھہے]")  # Persian and Urdu join no prefixes
_LONGEST_PREFIX = 3
_LONGEST_WORD = 24
_SYLLABLES, _FINALS = range(ord("가"), ord("힣") + 1), 28
"""Unicode orders the Korean syllables so that every 28th has no final consonant."""

Cut = tuple[int, int]
"""How many letters go from the start of a name, and how many from its end."""


def possible_cuts(name: str, label: str) -> dict[Cut, list[str]]:
    """Return the features of each way to cut a name, starting with no cut. Most scripts have none."""
    if found := _LAST_WORD.search(name):
        word = found[0]
        cuts = {(0, size): (word[: len(word) - size], word[len(word) - size :]) for size in range(len(word))}
    elif (found := _FIRST_WORD.match(name)) and not _NOT_ARABIC.search(name):
        word = found[0]
        cuts = {(size, 0): (word[size:], word[:size]) for size in range(min(_LONGEST_PREFIX + 1, len(word) - 1))}
    else:
        return {}
    if len(word) > _LONGEST_WORD:
        return {}
    form = f"{label} {'alone' if word == name else 'joined'}"
    return {cut: _features(word, stem, particle, form) for cut, (stem, particle) in cuts.items()}


def _features(word: str, stem: str, particle: str, form: str) -> list[str]:
    is_korean = ord(word[-1]) in _SYLLABLES
    # These run away from the cut, so that one set of features serves both sides.
    inward, outward = (stem[::-1], particle) if is_korean else (stem, particle[::-1])
    code = ord(inward[0])
    sound = "other" if code not in _SYLLABLES else "closed" if (code - _SYLLABLES.start) % _FINALS else "open"
    zipf, word_zipf = usage(fold(stem)).zipf, usage(fold(word)).zipf
    return [
        f"stem {stem}",
        f"particle {particle}",
        f"particle start {outward[:1]}",
        f"particle pair {outward[:2]}",
        f"edge {inward[0]}",
        f"edge pair {inward[:2]}",
        f"join {inward[:2]} {outward[:1]}",
        f"sound {sound} {outward[:1]}",
        f"sound {sound} {bool(particle)}",
        f"length {is_korean} {form} {min(len(stem), 7)}",
        f"frequency {is_korean} {round(zipf)}",
        f"gain {is_korean} {bool(particle)} {round(2 * (zipf - word_zipf))}",
    ]


class Particles:
    """The weights of the features. The cut with the greatest sum wins."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def cut(self, name: str, label: str) -> Cut:
        """Return how many letters at each end of a name of this type are particles."""
        cuts = {} if name.isascii() else possible_cuts(name, label)
        return max(cuts, key=lambda cut: sum(self.weights.get(each, 0) for each in cuts[cut]), default=(0, 0))

    @classmethod
    def load(cls, path: Path) -> "Particles":
        """Read what `save` wrote."""
        return cls(orjson.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        """Write the weights as JSON."""
        path.write_bytes(orjson.dumps(self.weights))
