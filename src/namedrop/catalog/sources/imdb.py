"""IMDb's title.basics, with the local names of title.akas and the votes of title.ratings."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from namedrop.catalog.entry import MAX_NAME_LENGTH, Entry
from namedrop.catalog.sources.columns import new_entry
from namedrop.tables.record import Unreadable

READING_ORDER = ("ratings", "basics", "akas")

_NULL = "\\N"
_KINDS = {
    "movie": "film", "short": "film", "tvMovie": "film", "video": "film",
    "tvSeries": "tv", "tvMiniSeries": "tv", "tvSpecial": "tv", "tvShort": "tv", "tvEpisode": "tv", "tvPilot": "tv",
    "videoGame": "game",
}  # fmt: skip
_SKIPPED_BY_DEFAULT = ("tvEpisode", "tvPilot")
"""Three in four of IMDb's rows, with titles such as "Pilot" and "Episode #1.2"."""


class Imdb:
    """A reader that joins IMDb's files, if they are read in `READING_ORDER`."""

    def __init__(self, kind: str, title_types: Collection[str] | None, *, joining: bool) -> None:
        self._kind, self._title_types, self._joining = kind, title_types, joining
        self._votes: dict[str, float] = {}
        self._titles: dict[str, Entry] | None = None

    def reader_for(self, columns: Sequence[str]) -> Callable[[dict[str, Any]], Entry | None] | None:
        """Return the reader for the IMDb file with these columns, or None if they are not IMDb's."""
        if {"tconst", "titleType", "primaryTitle"}.issubset(columns):
            self._titles = self._titles or ({} if self._joining else None)
            return self._from_basics
        if {"titleId", "ordering", "title"}.issubset(columns):
            return self._from_akas
        if self._joining and list(columns) == ["tconst", "averageRating", "numVotes"]:
            return self._from_ratings
        return None

    def _from_ratings(self, row: dict[str, Any]) -> None:
        if (votes := str(row.get("numVotes"))).isdecimal():
            self._votes[row["tconst"]] = float(votes)

    def _from_basics(self, row: dict[str, Any]) -> Entry | None:
        title_type = row.get("titleType", "")
        wanted = self._title_types
        is_skipped = title_type in _SKIPPED_BY_DEFAULT if wanted is None else title_type not in wanted
        if is_skipped:
            return None
        name, original = _title(row, "primaryTitle"), str(row.get("originalTitle") or _NULL).strip()
        title_id, year, genres = row.get("tconst", ""), str(row.get("startYear")), row.get("genres")
        entry = new_entry(
            name,
            title_id,
            _KINDS.get(title_type, title_type),
            () if original in (name, _NULL, "") else (original,),
            int(year) if year.isdecimal() else None,
            self._votes.get(title_id),
            (),
            (),
            {"genres": genres} if genres and genres != _NULL else {},
        )
        if self._titles is not None:
            self._titles[entry.id] = entry
        return entry

    def _from_akas(self, row: dict[str, Any]) -> Entry | None:
        """Return an entry with one more name for a title. Rows that share an id are merged later."""
        name, title_id = _title(row, "title"), row.get("titleId", "")
        if len(name) > MAX_NAME_LENGTH:  # a few are whole paragraphs, which no post quotes
            return None
        if self._titles is None:
            return new_entry(name, title_id, self._kind)
        entry = self._titles.get(title_id)
        return None if entry is None or name == entry.name else replace(entry, aliases=(name,))


def _title(row: dict[str, Any], column: str) -> str:
    if not (title := str(row.get(column) or "").strip()):
        raise Unreadable(f"its {column!r} is empty")
    return title
