"""For each word and phrase, the nearest ones in word2vec's space. The vectors themselves are not kept."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

JOINER = "_"
"""Between the words of a phrase."""


class Neighbours:
    """A table with a row for each term: the rows of its nearest terms, and their cosines."""

    def __init__(self, terms: Sequence[str], nearest: NDArray[np.int32], cosines: NDArray[np.float16]) -> None:
        self._rows = {term: row for row, term in enumerate(terms)}
        self._terms, self._nearest, self._cosines = terms, nearest, cosines

    def of(self, term: str) -> list[tuple[str, float]]:
        """Return a term's nearest terms, each with its cosine. An unknown term has none."""
        if (row := self._rows.get(term)) is None:
            return []
        pairs = zip(self._nearest[row].tolist(), self._cosines[row].tolist(), strict=True)
        return [(self._terms[other], cosine) for other, cosine in pairs]

    def save(self, path: Path) -> None:
        """Write the table as an .npz file."""
        terms = np.frombuffer(" ".join(self._terms).encode(), np.uint8)
        with path.open("wb") as file:
            np.savez_compressed(file, terms=terms, nearest=self._nearest, cosines=self._cosines)

    @classmethod
    def load(cls, path: Path) -> "Neighbours":
        """Read a table that `save` wrote."""
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["terms"].tobytes().decode().split(), arrays["nearest"], arrays["cosines"])
