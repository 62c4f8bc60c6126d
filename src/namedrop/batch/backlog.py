"""Read posts ahead of the work, and hand them out in batches."""

import threading
from collections import deque
from collections.abc import Iterable

from namedrop.posts.post import Post
from namedrop.recognizer import BATCH_CHARACTERS, BATCH_POSTS

_SMALLEST_BATCH = 15_000  # characters
_LIVE_WAIT_SECONDS = 0.05
"""How long the posts already read wait for more from a live source."""


class Backlog:
    """The posts that are read and not yet handed out: at most a batch for each job, so memory does not grow.

    A `live` source, such as a pipe, may go quiet at any time. It is read on a thread, so that it delays no result.
    """

    def __init__(self, posts: Iterable[Post], jobs: int, *, live: bool = False) -> None:
        self._source = iter(posts)
        self._jobs = jobs
        self._live = live
        self._waiting: deque[Post] = deque()
        self._characters_read = self._characters_taken = 0  # two counters, so that only one thread changes each
        self._reader: threading.Thread | None = None
        self.ended = False
        self.error: Exception | None = None
        """What cut the input short. The posts before it are still handed out."""

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def characters(self) -> int:
        """The total length of the waiting posts."""
        return self._characters_read - self._characters_taken

    @property
    def is_reading(self) -> bool:
        """Whether a thread is in the middle of a read, which makes a fork unsafe."""
        return self._reader is not None

    def fill(self) -> bool:
        """Read ahead, and tell whether any posts remain to be taken."""
        if self._reader is None and not self.ended:
            room = (self._jobs * BATCH_POSTS - len(self), self._jobs * BATCH_CHARACTERS - self.characters)
            if self._live:
                self._reader = threading.Thread(target=self._read, args=room, daemon=True)
                self._reader.start()
            else:
                self._read(*room)
        if self._reader is not None:
            self._reader.join(_LIVE_WAIT_SECONDS)
            if not self._reader.is_alive():
                self._reader = None
        return not self.ended or bool(self._waiting)

    def _read(self, posts: int, characters: int) -> None:
        if posts <= 0 or characters <= 0:
            return
        enough = self._characters_read + characters
        try:
            for count, post in enumerate(self._source, 1):
                self._characters_read += len(post.text)
                self._waiting.append(post)
                if count >= posts or self._characters_read >= enough:
                    return
        except Exception as error:
            self.error = error
        self.ended = True

    def take(self, workers: int = 1) -> list[Post]:
        """Return the next batch, which is empty while a live source is quiet.

        Batches shrink as the input runs out, so that all the workers finish together.
        """
        share = max(self.characters // workers, _SMALLEST_BATCH) if self.ended or self.is_reading else BATCH_CHARACTERS
        enough = min(share, BATCH_CHARACTERS)
        batch, characters = [], 0
        for _ in range(min(len(self), BATCH_POSTS)):
            batch.append(post := self._waiting.popleft())
            characters += len(post.text)
            if characters >= enough:
                break
        self._characters_taken += characters
        return batch
