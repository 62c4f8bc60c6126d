"""What lists add to a title: a year, a series, an article moved to the end."""

import re
from typing import NamedTuple

_KIND = r"(?:film|TV series|video game|novel|album|song|band|company)"
_IMDB_KIND = r"(?:TV (?:Mini[ -])?Series|TV (?:Movie|Special|Short)|Video(?: Game)?|Short)"
_YEARS = r"(?P<year>(?:18|19|20)\d\d)(?: ?[-–—] ?(?:\d{4}|present)?)?"
_YEAR = re.compile(
    rf"(?<=\S) +(?:\((?=[^()]*+\)$)|\[(?=\d[^\[\]]*+\]$))(?:(?:{_IMDB_KIND} )?{_YEARS}(?: {_KIND})?|{_KIND})[)\]]$"
)
_SERIES = re.compile(r"(?<=\S) +\([^()#]*+(?:\([^()]*+\)[^()#]*+)?#\s?\d[^()]*+\)$")
_LAST_BRACKET = re.compile(r"(?<=\S) \((a\.?k\.?a\.? )?([^()]++)\)$")
_ENGLISH_ARTICLES = ("The", "A", "An")
_ARTICLES = (*_ENGLISH_ARTICLES, *"Le La Les L' Il Lo I El Los Las Der Die Das Un Une Una Den Det De Het O Os".split())


class Title(NamedTuple):
    """A title's name, and the year and other names that were written with it."""

    name: str
    year: int | None = None
    aliases: tuple[str, ...] = ()


def parse_title(written: str) -> Title:
    """Parse a title, taking off only what is safe to take off in any list.

    It handles `Heat (1995)`, `Heat (1995 film)`, `Dune (Dune, #1)` and `Matrix, The`.
    """
    name, year = _without_year(written)
    if "#" in name:
        name = _SERIES.sub("", name)
    # "Plan A" has no comma, but "Smith, A" has: only a year shows that the list is one of titles.
    return Title(_article_first(name, _ENGLISH_ARTICLES if year else ("The",)), year)


def parse_movielens_title(written: str) -> Title:
    """Parse a MovieLens title, such as `City of Lost Children, The (Cité des enfants perdus, La) (1995)`."""
    name, year = _without_year(written)
    aliases: list[str] = []
    while bracket := _LAST_BRACKET.search(name):
        # A bracket may hold a remark, or the end of the title itself, rather than another name.
        aka, inside = bracket.groups()
        if aka or not (inside[0].islower() or inside.isdigit() or inside.endswith((" Cut", "TV"))):
            aliases.insert(0, _article_first(inside.strip(), _ARTICLES))
        name = name[: bracket.start()]
    return Title(_article_first(name, _ARTICLES), year, tuple(filter(None, aliases)))


def _without_year(written: str) -> tuple[str, int | None]:
    found = _YEAR.search(written) if written.endswith((")", "]")) else None
    if not found:
        return written, None
    return written[: found.start()], int(found["year"]) if found["year"] else None


def _article_first(name: str, articles: tuple[str, ...]) -> str:
    for main, colon, subtitle in ((name, "", ""), name.partition(": ")):
        rest, _, article = main.rpartition(", ")
        if rest and article in articles:
            return article + ("" if article.endswith("'") else " ") + rest + colon + subtitle
    return name
