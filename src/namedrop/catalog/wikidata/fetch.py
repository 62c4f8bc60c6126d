"""Films, TV, games and books from Wikidata, a year at a time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import digits
from typing import NamedTuple

from namedrop.catalog.entry import MAX_NAME_LENGTH, MAX_YEAR, Entry
from namedrop.catalog.wikidata.service import QueryService, QueryTooLargeError, Row
from namedrop.errors import NamedropError


class Subject(NamedTuple):
    """What can be fetched: the kind of its entries, its Wikidata classes, and the property that dates an item."""

    kind: str
    classes: str
    """Listed in full, because a walk over subclasses is what makes queries run out of time."""
    date: str
    first_year: int


SUBJECTS = {
    # film, feature film, animated film, animated feature film, anime film, television film, documentary film
    "films": Subject("film", "Q11424 Q24869 Q202866 Q29168811 Q20650540 Q506240 Q93204", "wdt:P577", 1888),
    # television series, miniseries, program, web series, and three of animated series; a series has a start time
    "tv": Subject("tv", "Q5398426 Q1259759 Q15416 Q526877 Q581714 Q117467246 Q63952888", "wdt:P580|wdt:P577", 1930),
    "games": Subject("game", "Q7889", "wdt:P577", 1950),
    # literary work, written work, novel, book
    "books": Subject("book", "Q7725634 Q47461344 Q8261 Q571", "wdt:P577", 1800),
}

_ANY_LANGUAGE = "mul"
"""Wikidata's code for a name that is the same in every language. Many items have no other."""

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,10})*")

_QUERY = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
SELECT ?item ?year ?sitelinks ?label ?alias WHERE {{
  {{
    SELECT ?item (MIN(YEAR(?earlier)) AS ?year) WHERE {{
      VALUES ?class {{ {classes} }}
      ?item wdt:P31 ?class ; {date} ?date ; {date} ?earlier .
      FILTER(?date >= "{year:04}-01-01T00:00:00Z"^^xsd:dateTime && ?date < "{end:04}-01-01T00:00:00Z"^^xsd:dateTime)
      FILTER(?earlier <= ?date){id_filter}
    }} GROUP BY ?item
  }}
  OPTIONAL {{ ?item wikibase:sitelinks ?sitelinks }}
  OPTIONAL {{ ?item rdfs:label ?label FILTER(LANG(?label) IN ({languages})) }}
  OPTIONAL {{ ?item skos:altLabel ?alias FILTER(LANG(?alias) IN ({languages})) }}
}}"""


def language_codes(given: Sequence[str]) -> list[str]:
    """Parse language codes, in order of preference. Wikidata's code for all languages is put after the first."""
    codes = [code.strip().lower().replace("_", "-") for listed in given for code in listed.split(",")] or ["en"]
    for code in codes:
        if not _LANGUAGE_CODE.fullmatch(code):
            raise NamedropError(f"{code!r} is not a language code: pass one such as en, es or pt-br")
    return list(dict.fromkeys([codes[0], _ANY_LANGUAGE, *codes]))


def fetch_year(service: QueryService, subject: Subject, year: int, languages: Sequence[str]) -> list[Entry]:
    """Fetch the items that had a release in that year, and have a name in one of the languages."""

    def rows(last_digits: str) -> list[Row]:
        """Query the items whose id ends in one of these digits, and halve a query that is too large."""
        query = _QUERY.format(
            classes=" ".join(f"wd:{item}" for item in subject.classes.split()),
            date=subject.date,
            year=year,
            end=year + 1,
            id_filter="" if last_digits == digits else f' FILTER(REGEX(STR(?item), "[{last_digits}]$"))',
            languages=", ".join(f'"{code}"' for code in languages),
        )
        try:
            return service.select(query)
        except QueryTooLargeError as error:
            if len(last_digits) == 1:
                raise NamedropError(f"Wikidata ran out of time on even a tenth of {year}: try later") from error
        # Months would not split a year evenly: a date that is known only to the year falls on 1 January.
        middle = len(last_digits) // 2
        return rows(last_digits[:middle]) + rows(last_digits[middle:])

    by_item: dict[str, list[Row]] = defaultdict(list)
    try:
        for row in rows(digits):
            if "item" in row:  # with nothing to group, an engine may give one empty row
                by_item[row["item"]["value"].rpartition("/")[2]].append(row)
        return [entry for item, found in by_item.items() if (entry := _entry(item, found, subject.kind, languages))]
    except (LookupError, TypeError, ValueError) as error:
        raise NamedropError(f"the answer for {year} is not what was asked for: check --endpoint") from error


def _entry(item: str, rows: list[Row], kind: str, languages: Sequence[str]) -> Entry | None:
    def names(column: str) -> list[str]:
        cells = {(languages.index(row[column]["xml:lang"]), row[column]["value"]) for row in rows if column in row}
        return [name for _, name in sorted(cells) if name.strip() and len(name) <= MAX_NAME_LENGTH]

    if not (labels := names("label")):
        return None
    name, *aliases = dict.fromkeys(labels + names("alias"))
    year, sitelinks = (int(rows[0][column]["value"]) if column in rows[0] else None for column in ("year", "sitelinks"))
    return Entry(name, item, kind, tuple(aliases), None if abs(year or 0) > MAX_YEAR else year, sitelinks)
