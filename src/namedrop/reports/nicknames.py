"""Whether a name is short for a catalog entry."""

from collections.abc import Iterable

from namedrop.catalog.entry import Entry
from namedrop.text.fold import fold, fold_words


def shortened_entry(name: str, entries: Iterable[Entry]) -> Entry | None:
    """Return the entry that `name` is short for, if there is exactly one."""
    fitting = [entry for entry in entries if any(_shortens(name, full) for full in (entry.name, *entry.aliases))]
    return fitting[0] if len(fitting) == 1 else None


def _shortens(name: str, full: str) -> bool:
    """Tell whether a name is made of the starts of some of a full name's words, in order: "PacRim", "DoS"."""
    letters, words = fold(name), fold_words(full)
    if not 2 < len(letters) < len("".join(words)):
        return False
    if letters in words or (len(letters) > 3 and words[0].startswith(letters)):
        return True
    if " " not in name and name[1:].islower():  # a plain word can be pieced together from any long title
        return False
    spelled = {0}
    for word in words:
        sizes = range(1, len(word) + 1)
        spelled |= {done + size for done in spelled for size in sizes if letters.startswith(word[:size], done)}
    return len(letters) in spelled
