"""Replace what identifies people in results with pseudonyms that are the same wherever one key is used."""

import hmac
import logging
import os
import secrets
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import regex

from namedrop.catalog.entry import Entry
from namedrop.errors import NamedropError
from namedrop.results.result import Entity, Result

_MIN_KEY_BYTES = 16
_NEW_KEY_BYTES = 32
_PSEUDONYM_DIGITS = 16
_WORD = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}0-9_]"
_IDENTIFYING = regex.compile(
    r"(?P<link>(?:https?://|at://|\bwww\.|(?<![a-z0-9@.-])[a-z0-9.-]{1,100}\.[a-z]{2,20}/)[^\s<>\"]+)"
    r"|(?P<email>(?<![a-z0-9._+-])[a-z0-9_][a-z0-9._+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+)"
    rf"|(?:[@＠]|\bu/)(?P<user>{_WORD}+(?:[.@-]{_WORD}+)*|\w+)",
    regex.IGNORECASE,
)

_Edit = tuple[int, int, str]
"""The start and end of a span of the original text, and the pseudonym that replaces it."""

_log = logging.getLogger("namedrop")


class Pseudonyms:
    """Disguises a result's id and author, and the handles, links and email addresses in its text.

    Args:
        key: A secret. Without it, nobody can test whether a pseudonym is that of a known handle.
        listed: Catalog entries. A handle that one of them has as an alias, with its @, is kept.
        columns: The user's own columns to keep. Any other could name a person, so it is dropped.
    """

    def __init__(self, key: bytes, listed: Iterable[Entry] = (), columns: Collection[str] = ()) -> None:
        self._key = key
        self._columns = sorted(columns)
        names = (name for entry in listed for name in (entry.name, *entry.aliases))
        self._public = {_account(name) for name in names if name.startswith("@")}

    def __call__(self, result: Result) -> Result:
        """Return the disguised result. Its offsets fit its new text, and it has no `candidates`."""
        post = result.post
        listed = {(entity.start, entity.end) for entity in result.entities if entity.entry}
        edits = []
        for found in _IDENTIFYING.finditer(post.text):
            kind = found.lastgroup or ""
            start, end = found.span(kind)
            if kind != "user":
                edits.append((start, end, self._pseudonym(kind, found[kind])))
            elif (start, end) not in listed and _account(found[kind]) not in self._public:
                edits.append((start, end, self._pseudonym(kind, _account(found[kind]))))
        parts, done = [], 0
        for start, end, pseudonym in edits:
            parts += [post.text[done:start], pseudonym]
            done = end
        text = "".join([*parts, post.text[done:]])
        author = post.author
        if author is not None and _account(author) not in self._public:
            author = self._pseudonym("user", _account(author))
        meta = {name: cell for name, cell in (post.meta or {}).items() if {name, f"meta_{name}"} & {*self._columns}}
        post = post._replace(text=text, id=post.id and self.post_id(post.id), author=author, meta=meta or None)
        return Result(post, _moved(result.entities, edits, text), None, _moved(result.near_misses, edits, text))

    def post_id(self, post_id: str) -> str:
        """Return the pseudonym of a post's id."""
        return self._pseudonym("post", post_id)

    def fingerprint(self) -> str:
        """Return a value that identifies these settings without revealing the key."""
        return self._pseudonym("settings", repr(self._columns))

    def _pseudonym(self, kind: str, value: str) -> str:
        digest = hmac.digest(self._key, f"{kind}\0{value}".encode(errors="replace"), "sha256")
        return f"{kind}_{digest.hex()[:_PSEUDONYM_DIGITS]}"


def _account(name: str) -> str:
    return name.lstrip("@").removeprefix("u/").casefold()


def _moved(entities: Sequence[Entity], edits: Sequence[_Edit], text: str) -> tuple[Entity, ...]:
    """Move entities to their offsets in the edited text. One that overlaps a pseudonym grows to cover all of it."""
    moved: list[Entity] = []
    next_edit = shift = 0
    for entity in entities:
        while next_edit < len(edits):  # the edits before the entity shift it
            edit_start, edit_end, pseudonym = edits[next_edit]
            if edit_end > entity.start:
                break
            shift += len(pseudonym) - (edit_end - edit_start)
            next_edit += 1
        start, end, growth, overlapping = entity.start, entity.end, 0, next_edit
        while overlapping < len(edits):  # those that overlap it change its length
            edit_start, edit_end, pseudonym = edits[overlapping]
            if edit_start >= entity.end:
                break
            start, end = min(start, edit_start), max(end, edit_end)
            growth += len(pseudonym) - (edit_end - edit_start)
            overlapping += 1
        start, end = start + shift, end + shift + growth
        if not moved or moved[-1].end <= start:
            moved.append(entity._replace(start=start, end=end, text=text[start:end]))
    return tuple(moved)


def read_key(path: Path) -> bytes:
    """Read the secret in a file. If there is no such file, make one that only its owner can read."""
    if not path.exists():
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(secrets.token_hex(_NEW_KEY_BYTES) + "\n")
        _log.warning("Made a new key in %s. Keep it private, and use it again to get the same pseudonyms.", path)
    key = path.read_bytes().strip()
    if len(key) < _MIN_KEY_BYTES:
        raise NamedropError(f"the key in {path} is short enough to guess: name a new file, and one is made for you")
    return key
