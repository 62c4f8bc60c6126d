"""What a run says on stderr."""

import sys
import threading
from typing import Any

from namedrop.batch.job import Totals
from namedrop.posts.read import ReadCounts
from namedrop.results.terminal import printable
from namedrop.tables.columns import listed


def counted(count: int, one: str, many: str = "") -> str:
    """Return a count with its noun, as in "1 post" or "2,000 posts". `many` is for an irregular plural."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def say(line: str) -> None:
    """Print a line on stderr, with its control characters escaped."""
    print(printable(line), file=sys.stderr, flush=True)


def summary(tally: Totals, counts: ReadCounts, *, tag: bool, seconds: float) -> str:
    """Return the line that ends a run: what was found, and what was skipped."""
    found = counted(tally.entities, "entity", "entities") if tag else counted(tally.entities, "mention")
    line = f"Found {found} in {tally.posts_with_entities:,} of {counted(tally.posts, 'post')} ({seconds:.1f} s)."
    others = (
        (counts.not_posts, "record that is not a post", "records that are not posts"),
        (counts.private, "private post or message", "private posts or messages"),
        (counts.repeats, "repeat", "repeats"),
        (counts.other_languages, "post in another language", "posts in other languages"),
    )
    skipped = ", ".join(counted(count, one, many) for count, one, many in others if count)
    return f"{line} Skipped {skipped}." if skipped else line


def columns_read(counts: ReadCounts) -> str:
    """Return the line that says which columns were read, and which were not found."""
    roles = {role: names for role, names in counts.columns.items() if names or role != "lang"}
    return f"Columns: {'; '.join(f'{role} {listed(names)}' for role, names in roles.items())}."


class ProgressBar:
    """A progress bar that shows only on a terminal, and disappears when the run ends."""

    def __init__(self, done: int, *, wanted: bool) -> None:
        self._bar: Any = None
        if wanted and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would make a fork unsafe
            tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed run would leak
            self._bar = tqdm(initial=done, unit=" posts", unit_scale=True, leave=False, dynamic_ncols=True, miniters=1)

    def advance(self, posts: int, total: int | None) -> None:
        """Count more posts as done, and update the estimate of the total."""
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(posts)

    def close(self) -> None:
        """Remove the bar."""
        if self._bar is not None:
            self._bar.close()
