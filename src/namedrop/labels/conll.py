"""CoNLL columns: a token a line, and a blank line after each post."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import regex

from namedrop.labels.bio import join_tokens, tag_runs
from namedrop.labels.names import open_type
from namedrop.labels.repairs import Draft, LabelError, Mark, Repairs
from namedrop.text.tokens import UNSPACED

_OUTSIDE = ("O", "o", "0", "_", "-")
_PREFIXED = re.compile(r"([BIESLUM])(?:[-_](\S.*))?", re.IGNORECASE)
_SUFFIXED = re.compile(r"(\S+)[-_]([BIESLU])")
_COMMENT = re.compile(r"#\s*[\w.:-]+(?: id)?\s*=\s|# id\s")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_SAMPLE_ROWS = 20_000
_ROWS_TO_SEE_NUMBERING = 50

Row = tuple[int, list[str]]
"""A line's number and cells."""


class ColumnOrder(NamedTuple):
    """Which columns of a file hold the token and the tag, and how they are written."""

    token: int
    tag: int
    width: int
    """The usual number of columns."""
    bare: bool
    """Whether tags are types alone, with no B- or I-."""
    marks_starts: bool
    """Whether an entity should open with B-. In the IO and IOB1 schemes it does not."""
    separator: str


def line_blocks(text: str) -> Iterator[list[tuple[int, str]]]:
    """Yield the runs of lines that are not blank, each line with its number."""
    runs = groupby(enumerate(text.split("\n"), 1), lambda line: bool(line[1].strip()))
    return (list(lines) for filled, lines in runs if filled)


def conll_posts(text: str) -> list[list[Row]]:
    """Return the rows of each post, without comments and document markers."""
    posts = []
    for block in line_blocks(text):
        lines = [(number, line) for number, line in block if not _COMMENT.match(line)]
        if rows := [(number, _cells(line)) for number, line in lines if not line.startswith("-DOCSTART-")]:
            posts.append(rows)
    return posts


def _cells(line: str) -> list[str]:
    if "\t" in line.rstrip():
        return [cell.strip() for cell in line.rstrip().split("\t")]
    return re.split(" +", line.rstrip() if line.strip() in _OUTSIDE else line.strip(" \t"))


def find_layout(posts: Sequence[list[Row]]) -> ColumnOrder:
    """Work out from the rows which columns matter, and how tags are written."""
    rows = [cells for _, cells in chain.from_iterable(posts) if len(cells) > 1]
    rows = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    widths = sorted(map(len, rows))
    width = widths[len(widths) // 2] if rows else 0
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))

    candidates = [index for index in range(width) if _holds_tags(columns[index], index, width)]
    if not candidates:
        raise LabelError("no column holds tags such as B-PER and O: give CoNLL columns or JSON spans", 1)
    tag = max(candidates, key=lambda index: (index > 0, *_entity_evidence(columns[index]), index))
    numbered = tag > 1 and all(cell.isdecimal() for cell in columns[0][:_ROWS_TO_SEE_NUMBERING])
    token = int(tag == 0 or numbered)
    tags = [_standard(cell) for cell in columns[tag]]
    opening = [after for before, after in zip(["O", *tags], tags, strict=False) if before == "O" and after]
    return ColumnOrder(
        token,
        -1 if tag == width - 1 else tag,
        width,
        bare=tags.count(None) > len(tags) - tags.count(None) - tags.count("O"),
        marks_starts=any(tag.startswith("B") for tag in opening),
        separator=_separator(columns[token]),
    )


def _separator(tokens: Sequence[str]) -> str:
    by_character = all(len(token) == 1 for token in tokens) and any(map(_UNSPACED.match, tokens))
    return "" if by_character else " "


def _holds_tags(column: Sequence[str], index: int, width: int) -> bool:
    tags = list(map(_standard, column))
    telling = sum(tag is not None and cell not in "_-" for tag, cell in zip(tags, column, strict=True))
    if index == 0:
        return telling > 0 and None not in tags
    return telling > len(column) / 2 or (telling > 0 and None not in tags) or (index == width - 1 and "O" in column)


def _entity_evidence(column: Sequence[str]) -> tuple[int, bool]:
    """Score a column as the one with entity tags. Chunk and sentiment tags do not name the usual entity types."""
    types = Counter((_standard(cell) or f"I-{cell}")[2:] for cell in column if cell not in _OUTSIDE)
    entities = -1 if "NP" in types else sum(count for name, count in types.items() if open_type(name))
    return entities, bool(types)


def conll_draft(rows: list[Row], layout: ColumnOrder, repairs: Repairs) -> Draft | None:
    """Read one post from its rows, or return None if they are only comments."""
    tokens: list[str] = []
    tags: list[str] = []
    for number, cells in rows:
        if not tokens and cells[0] == "#" and 2 < len(cells) != layout.width:
            continue  # a comment, even if it ends like a tag, as "# sentence 0" does
        written = cells[layout.tag] if len(cells) > max(layout.tag, layout.token, 1) else None
        tag = written and (("O" if written in _OUTSIDE else f"I-{written}") if layout.bare else _standard(written))
        if not tokens and not tag and (cells[0].startswith("#") or re.fullmatch(r"[A-Z]+:\S+", " ".join(cells))):
            continue  # a comment, or a heading such as IMGID:17
        if not tag:
            found = f"{written[:40]!r} is not a tag" if written else f"{cells[0][:40]!r} has no tag"
            raise LabelError(f"{found}: write O, or a tag such as B-PER", number)
        if cells[layout.token]:
            tokens.append(cells[layout.token])
            tags.append(tag)
    return _draft(tokens, tags, layout.separator, repairs, marks_starts=layout.marks_starts) if tokens else None


def tagged_draft(tokens: Sequence[str], written: Sequence[str], repairs: Repairs) -> Draft:
    """Read a post whose tokens and tags are two lists of one length."""
    tags = []
    for cell in written:
        if not (tag := _standard(cell.strip())):
            raise LabelError(f"{cell[:40]!r} is not a tag: write O, or a tag such as B-PER")
        tags.append(tag)
    return _draft(tokens, tags, _separator(tokens), repairs, marks_starts=True)


def _draft(tokens: Sequence[str], tags: list[str], separator: str, repairs: Repairs, *, marks_starts: bool) -> Draft:
    if marks_starts and (broken := sum(tags[first][0] in "ILE" for first, _, _ in tag_runs(tags))):
        repairs["entities with no B- tag given one"] += broken
    example = join_tokens(tokens, tags, separator=separator)
    return Draft(example.text, [Mark(span.start, span.end, span.type) for span in example.spans])


def _standard(tag: str) -> str | None:
    """Return a tag as `O` or in the form `B-PER`, or None if it is not a tag."""
    if tag in _OUTSIDE:
        return "O"
    if found := _PREFIXED.fullmatch(tag):
        return f"{found[1].upper().replace('M', 'I')}-{found[2] or 'ENTITY'}"
    found = _SUFFIXED.fullmatch(tag)
    return f"{found[2]}-{found[1]}" if found else None
