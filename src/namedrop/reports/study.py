"""The steps from results to the mentions that `count`, `report` and the data frames are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from typing import IO, TYPE_CHECKING

from namedrop.catalog.catalog import Catalog
from namedrop.errors import NamedropError
from namedrop.reports.corrections import Corrections, Reviewed
from namedrop.reports.gather import gather
from namedrop.reports.mentions import Mentions
from namedrop.reports.periods import UNITS
from namedrop.reports.rows import grouped, with_listed, without
from namedrop.reports.saved_groups import read_groups
from namedrop.reports.user_columns import UserColumns
from namedrop.results.read import Deletion
from namedrop.results.result import Result

if TYPE_CHECKING:
    from namedrop.results.pseudonyms import Pseudonyms

_LOOK_AHEAD = 1_000


@dataclass(frozen=True)
class Study:
    """What the user asked to count. The fields are the options of `namedrop count`."""

    by: Sequence[str] = ()
    weight: str | None = None
    catalog: Catalog | None = None
    grouping: bool = True
    groups: str | PathLike[str] | None = None
    exclude: Sequence[str] = ()
    exclude_types: Sequence[str] = ()
    review: Corrections | None = None
    pseudonyms: "Pseudonyms | None" = None

    def __post_init__(self) -> None:
        if len(set(self.by) & set(UNITS)) > 1:
            raise NamedropError("posts can be counted by one period only: give one of hour, day, week and month")
        if self.groups is not None and not self.grouping:
            raise NamedropError("saved groups need grouping: give the groups, or turn grouping off, but not both")

    @property
    def unit(self) -> str | None:
        """The period among `by`, if there is one."""
        return next((name for name in self.by if name in UNITS), None)

    @property
    def columns(self) -> list[str]:
        """The user's own columns among `by`."""
        return [name for name in dict.fromkeys(self.by) if name not in UNITS]

    def mentions(self, results: Iterable[Result | Deletion], texts: IO[bytes] | None = None) -> Mentions:
        """Read the results once, and return their mentions. Pass a file as `texts` to be able to quote posts later."""
        saved = read_groups(self.groups) if self.groups is not None else []
        results = iter(results)
        first = list(islice(results, _LOOK_AHEAD))
        # Only what `tag` wrote has open entities for a handle to join, and looking for handles takes time.
        is_tagged = any(not each.entry for result in first if isinstance(result, Result) for each in result.entities)
        stream: Iterable[Result | Reviewed | Deletion] = chain(first, results)
        if self.review:
            stream = self.review.correct(chain(first, results))
        if self.pseudonyms:
            stream = (_pseudonymized(each, self.pseudonyms) for each in stream)
        columns = UserColumns(self.columns, self.weight)
        mentions = gather(stream, texts, columns=columns, handles=self.grouping and is_tagged)
        if self.grouping:
            mentions = grouped(mentions, saved)
        if self.catalog is not None:
            mentions = with_listed(mentions, self.catalog)
        return without(mentions, self.exclude, self.exclude_types) if self.exclude or self.exclude_types else mentions


def _pseudonymized(record: Result | Reviewed | Deletion, pseudonyms: "Pseudonyms") -> Result | Reviewed | Deletion:
    if isinstance(record, Deletion):
        return Deletion(pseudonyms.post_id(record.id))
    return record._replace(result=pseudonyms(record.result)) if isinstance(record, Reviewed) else pseudonyms(record)
