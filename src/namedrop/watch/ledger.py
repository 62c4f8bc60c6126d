"""What a watch remembers between runs: how far it has read, and which posts it wrote."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from namedrop.errors import NamedropError
from namedrop.watch.events import Cursor

FORMAT_VERSION = 2

_APPLICATION_ID = int.from_bytes(b"ndws")
_VERSION_1 = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE progress (cursor INTEGER, output_size INTEGER NOT NULL);
INSERT INTO progress VALUES (NULL, 0);
CREATE TABLE posts (uri TEXT PRIMARY KEY, deleted INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
COMMIT;
"""
_TO_VERSION_2 = """
BEGIN;
PRAGMA user_version = 2;
ALTER TABLE progress ADD COLUMN seq INTEGER;
ALTER TABLE progress ADD COLUMN host TEXT;
ALTER TABLE progress ADD COLUMN began INTEGER;
COMMIT;
"""


class Ledger:
    """A watch's state in SQLite. Changes are visible at once, and are stored by the next `commit`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        progress = database.execute("SELECT cursor, seq, host, began, output_size FROM progress")
        cursor, seq, host, began, output_size = progress.fetchone()
        self.position = None if cursor is None else Cursor(cursor, seq, host)
        self.began: int | None = began
        """The time of the watch's first event. Version 1 did not keep it."""
        self.output_size: int = output_size

    def advance(self, position: Cursor) -> None:
        """Move on to an event's position, unless it is a replay."""
        if self.position is None:
            self.began = position.time
        if position.is_after(self.position):
            self.position = position

    def note_post(self, uri: str) -> bool:
        """Record a post, and tell whether it is new. A deleted one stays known, so a replay cannot bring it back."""
        return self._database.execute("INSERT OR IGNORE INTO posts (uri) VALUES (?)", [uri]).rowcount > 0

    def note_deletion(self, uri: str) -> list[str]:
        """Mark written posts as deleted, and return those that were not marked before.

        `uri` is one post's or, if it ends with a slash, stands for all the posts under it.
        """
        last = uri + "\U0010ffff" if uri.endswith("/") else uri
        found = self._database.execute("SELECT uri FROM posts WHERE uri BETWEEN ? AND ? AND NOT deleted", [uri, last])
        rows = found.fetchall()
        self._database.executemany("UPDATE posts SET deleted = 1 WHERE uri = ?", rows)
        return [gone for (gone,) in rows]

    def commit(self) -> None:
        """Store the position, the output's size and the posts noted so far."""
        self._database.execute(
            "UPDATE progress SET cursor = ?, seq = ?, host = ?, began = ?, output_size = ?",
            [*(self.position or (None, None, None)), self.began, self.output_size],
        )
        self._database.commit()


@contextmanager
def open_ledger(path: Path) -> Iterator[Ledger]:
    """Open the ledger at `path`, or create it. One process at a time can hold it.

    A new one is removed again if the watch fails before its first event.
    """
    is_new, ledger = not os.path.lexists(path), None
    try:
        with _opened(path) as ledger:
            yield ledger
    except Exception:
        if is_new and ledger and ledger.position is None:
            with suppress(OSError):
                path.unlink()
        raise


@contextmanager
def _opened(path: Path) -> Iterator[Ledger]:
    not_ours = NamedropError(f"{path} is not a watch's state, or is damaged: pass another --state")
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            application, version, tables = database.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if not tables:
                database.executescript(_VERSION_1)
            elif application != _APPLICATION_ID:
                raise not_ours
            elif version > FORMAT_VERSION:
                raise NamedropError(f"{path} comes from a later release: upgrade namedrop")
            if not tables or version == 1:
                database.executescript(_TO_VERSION_2)
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            yield Ledger(database)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise NamedropError(f"another watch is using {path}: stop it, or pass another -o or --state") from error
        raise NamedropError(f"cannot keep the state in {path} ({error}): check its folder and the disk") from error
    except sqlite3.DatabaseError as error:
        raise not_ours from error
