"""The public catalogs, by kind."""

import csv
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from namedrop.catalog.entry import Entry
from namedrop.catalog.sources import read_entries

PUBLIC_KINDS = ("film", "tv", "book", "song", "game", "brand", "artist")
_AS_PUBLISHED = {
    "film": "catalog-films-wikipedia/*.json",
    "book": "catalog-books-goodbooks/books.csv",
    "game": "catalog-games/*.json",
    "company": "catalog-tickers/*.json",
    "coin": "catalog-coins/*.json",
}


def read_catalog(data: Path, kind: str) -> list[Entry]:
    """Read the public catalog of a kind."""
    names: Iterator[tuple[Any, Any]]
    if kind == "film":
        names = ((row["title"], row["year"]) for rows in _json(data, "catalog-films-wikipedia") for row in rows)
    elif kind == "game":
        names = ((row["Game"], None) for rows in _json(data, "catalog-games") for row in rows)
    elif kind == "song":
        names = ((row["song"], None) for chart in _json(data, "catalog-songs-billboard") for row in chart["data"])
    elif kind == "book":
        rows = _csv(data / "catalog-books-goodbooks/books.csv")
        names = ((re.sub(r" \([^()]*#[^()]*\)$", "", row["title"]), None) for row in rows)
    elif kind == "tv":
        shows = _csv(data / "catalog-tv-netflix/netflix_titles.csv")
        titles = [*(row["title"] for row in shows if row["type"] == "TV Show"), *_wikidata(data, "tvshows")]
        names = ((title, None) for title in titles)
    else:
        names = ((name, None) for name in _wikidata(data, {"brand": "companynames", "artist": "music_artists"}[kind]))
    distinct = dict.fromkeys((str(name).strip(), year) for name, year in names if name and str(name).strip())
    return [Entry(name, type=kind, year=year) for name, year in distinct]


@cache
def whole_catalog(data: Path, name: str) -> list[Entry]:
    """Read a public catalog as a user would, with its own columns and with no kind."""
    if name in _AS_PUBLISHED:
        paths = map(str, sorted(data.glob(_AS_PUBLISHED[name])))
        return [*read_entries(*paths, name_column="Game" if name == "game" else None, on_bad=lambda _: None)]
    if name == "song":
        rows = (row for chart in _json(data, "catalog-songs-billboard") for row in chart["data"])
        pairs = sorted({(row["song"], row["artist"]) for row in rows})
        return [Entry(song, id=str(number), meta={"artist": artist}) for number, (song, artist) in enumerate(pairs)]
    if name == "footballer":
        clubs = {row["code"]: row["name"] for row in _csv(data / "catalog-footballers/teams.csv")}
        players = _csv(data / "catalog-footballers/players.csv")
        return [
            Entry(f"{row['first_name']} {row['second_name']}", meta={"club": clubs[row["team_code"]]})
            for row in players
        ]
    if name == "legislator":
        listing = (data / "catalog-legislators/legislators-current.yaml").read_text(encoding="utf-8")
        return [*map(Entry, re.findall(r"official_full: (\w.*)", listing))]
    return [Entry(entry.name) for entry in read_catalog(data, name)]


def film_gazetteer(data: Path) -> list[Entry]:
    """Ashwini and Choi's gazetteer, with Wikipedia's films up to their time."""
    lines = (data / "movie-tweets/MovieListEnglish.txt.proc").read_text(encoding="utf-8", errors="replace").split("\n")
    films = [entry for entry in read_catalog(data, "film") if entry.year is not None and entry.year <= 2014]
    return [*(Entry(line.strip(), type="film") for line in lines if line.strip()), *films]


def _json(data: Path, folder: str) -> Iterator[Any]:
    return (json.loads(path.read_bytes()) for path in sorted((data / folder).glob("*.json")))


def _csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def _wikidata(data: Path, query: str) -> list[str]:
    return (data / f"catalog-wikidata/{query}.txt.results.txt").read_text(encoding="utf-8").split("\n")
