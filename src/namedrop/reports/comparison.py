"""The numbers from which the report's page compares names, in any of the user's segments."""

import numpy as np

from namedrop.errors import NamedropError
from namedrop.reports.counts import pair_counts
from namedrop.reports.mentions import Mentions, Numbers
from namedrop.reports.trends import Timeline

_MOST_SEGMENTS = 1_000
_MOST_CELLS = 50_000


def posts_by_segment(source: Mentions, line: Timeline, posts: Numbers) -> list[int]:
    """Count posts by segment and period, as a flat list of (segment, period, count) triples.

    Posts that are outside the timeline get the period after the last one.
    """
    places = np.where(line.place[posts] < 0, len(line.periods), line.place[posts])
    cells = np.stack(pair_counts(source.segments[posts], places), 1)
    if len(source.columns.segments) > _MOST_SEGMENTS or len(cells) > _MOST_CELLS:
        raise NamedropError(
            f"the {len(source.columns.segments):,} values of {', '.join(source.columns.by)} are too many for a page:"
            " choose a column with fewer or a longer period, or use `namedrop count`"
        )
    flat: list[int] = cells.ravel().tolist()
    return flat
