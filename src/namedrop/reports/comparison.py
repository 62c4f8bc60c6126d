"""The numbers from which the report's page compares names, in any of the user's segments."""

import numpy as np

from namedrop.errors import NamedropError
from namedrop.reports.counts import pair_counts
from namedrop.reports.mentions import Mentions, Numbers
from namedrop.reports.trends import Timeline

_MOST_SEGMENTS = 1_000
_MOST_CELLS = 50_000


def posts_by_segment(source: Mentions, line: Timeline, posts: Numbers) -> list[int]:
    """Count some posts, as runs of a segment, a period and a number. The period after the last is for those in none."""
    places = np.where(line.place[posts] < 0, len(line.periods), line.place[posts])
    cells: list[int] = np.stack(pair_counts(source.segments[posts], places), 1).ravel().tolist()
    if len(source.columns.segments) > _MOST_SEGMENTS or len(cells) > 3 * _MOST_CELLS:
        raise NamedropError(
            f"the {len(source.columns.segments):,} values of {', '.join(source.columns.by)} are too many for a page:"
            " choose a column with fewer or a longer period, or use `namedrop count`"
        )
    return cells
