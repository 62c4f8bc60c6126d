"""A reader for each format that the labelled corpora were published in."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import ftfy
import regex

from namedrop.labels.bio import join_tokens
from namedrop.labels.conll import line_blocks
from namedrop.labels.example import Example
from namedrop.text.span import Span, overlap
from namedrop.text.tokens import Tokens, is_hashtag, is_link

_PLACEHOLDERS = {"{{URL}}": "http://t.co/x", "TURLURL": "http://t.co/x", "{{USERNAME}}": "@user", "TUSERUSER": "@user"}
_ESCAPED = regex.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})")
_SNIPS_NAMES = ("WORK", "book", "movie_name", "track", "album", "artist", "service", "playlist", "location_name")
_QUERY_NAMES = ("TITLE", "SONG", "ACTOR", "DIRECTOR", "CHARACTER")


def read_columns(
    path: Path,
    *,
    column: int = -1,
    word_column: int = 0,
    delimiter: str | None = "\t",
    signs: str = "@#",
    separator: str = " ",
    repair: Callable[[str], str] = str,
) -> Iterator[Example]:
    """Read a CoNLL file. `repair` is applied to each token."""
    for block in line_blocks(path.read_text(encoding="utf-8", errors="replace")):
        lines = (line.rstrip() for _, line in block if not line.startswith(("# id ", "# text ", "-DOCSTART-")))
        if rows := [cells for line in lines if len(cells := line.split(delimiter)) > 1]:
            tokens = [_PLACEHOLDERS.get(cells[word_column]) or repair(cells[word_column]) for cells in rows]
            yield join_tokens(tokens, [cells[column].strip() for cells in rows], signs=signs, separator=separator)


def read_stack_overflow(path: Path) -> Iterator[Example]:
    """Read the sentences of prose, without the lines that give a question's id or stand for its code."""
    for example in read_columns(path, column=1, signs=""):
        if not example.text.startswith(("Question_", "Answer_to_", "CODE_BLOCK", "OP_BLOCK")):
            yield example


def read_japanese(path: Path) -> Iterator[Example]:
    """Read a JSON list of sentences with offsets."""
    for row in json.loads(path.read_bytes()):
        spans = (Span(entity["span"][0], entity["span"][1], entity["type"]) for entity in row["entities"])
        yield Example(row["text"], tuple(spans))


def read_thai(path: Path) -> Iterator[Example]:
    """Read inline `[TYPE]name[/TYPE]` tags. A line with a stray tag is skipped."""
    for line in path.read_text(encoding="utf-8-sig").split("\n"):
        text, spans, read = "", [], 0
        for mark in regex.finditer(r"\[([A-Z]+)\]([^\[\]]+)\[/\1\]", line):
            text += line[read : mark.start()]
            spans.append(Span(len(text), len(text) + len(mark[2].rstrip()), mark[1]))
            text, read = text + mark[2], mark.end()
        text += line[read:]
        if text.strip() and not regex.search(r"\[/?[A-Z]+\]", text):
            yield Example(text, tuple(spans))


def repair_nerit(token: str) -> str:
    """Undo the escapes and the wrong decoding in the Nerit corpus's tokens."""
    token = _ESCAPED.sub(lambda found: chr(int(found[1][1:], 16)), token)
    return str(ftfy.fix_text(token, uncurl_quotes=False, unescape_html=False)) or token


def read_films(path: Path) -> Iterator[Example]:
    """Read the film tweets of Ashwini and Choi."""
    for line in path.read_text(encoding="utf-8", errors="replace").split("\n"):
        tokens, tags = [], []
        line = regex.sub(r"& (amp|lt|gt) ;", r"&\1;", line)
        for index, part in enumerate(regex.split(r"MovieTitle \( (.*?) \)", line)):
            for position, token in enumerate(part.split()):
                tokens.append(token)
                tags.append("O" if index % 2 == 0 else "I-MovieTitle" if position else "B-MovieTitle")
        if tokens:
            example = join_tokens(tokens, tags)
            yield replace(example, unlabelled=_trailing_hashtags(example))


def _trailing_hashtags(example: Example) -> tuple[tuple[int, int], ...]:
    """Unlabelled hashtags that no plain word follows: Ashwini and Choi left those out."""
    tokens = Tokens(example.text)
    trailing = []
    for index in reversed(range(len(tokens.words))):
        word = tokens.words[index]
        start, end = tokens.span(index, index + 1)
        if any(overlap(span.start, span.end, start, end) for span in example.spans):
            break
        if is_hashtag(word):
            trailing.append((start - 1, end))
        elif word[0].isalnum() and not is_link(word):
            break
    return tuple(reversed(trailing))


def read_music(path: Path) -> Iterator[Example]:
    """Read the original queries, with the labels of their lower-cased copies aligned letter by letter."""
    with path.with_name("queries.csv").open(encoding="utf-8", newline="") as file:
        originals = {_letters(row["preprocessed"]): row["original"] for row in csv.DictReader(file)}
    with path.with_name("ground-truth_linked.csv").open(encoding="utf-8", newline="") as file:
        linked = {row["mention"]: row["wikidata_type"] for row in csv.DictReader(file)}
    kinds = {"album": "album", "single": "song", "song": "song", "musical work/composition": "song", "film": "movie"}

    for parts in _regroup(list(read_columns(path)), originals):
        text = originals.get("".join(_letters(part.text) for part in parts), parts[0].text)
        offsets = [index for index, letter in enumerate(text) if _letters(letter)]
        spans, before = [], 0
        for part in parts:
            for span in part.spans:
                first, stop = (before + len(_letters(part.text[:edge])) for edge in span[:2])
                if first < stop <= len(offsets):
                    start, end = offsets[first], offsets[stop - 1] + 1
                    end -= 2 * (text[end - 2 : end] in ("'s", "’s") and span.type == "Artist")
                    work = kinds.get(linked.get(part.text[span.start : span.end], ""), "WoA")
                    spans.append(Span(start, end, "artist" if span.type == "Artist" else work))
            before += len(_letters(part.text))
        yield Example(text, tuple(spans))


def _regroup(sentences: list[Example], originals: Mapping[str, str]) -> Iterator[list[Example]]:
    """Put each query back together, since the BIO file lists its sentences apart."""
    index = 0
    while index < len(sentences):
        runs = (sentences[index : index + size] for size in range(12, 0, -1))
        whole = (run for run in runs if "".join(_letters(part.text) for part in run) in originals)
        parts = next(whole, [sentences[index]])
        yield parts
        index += len(parts)


def _letters(text: str) -> str:
    return "".join(regex.findall(r"[a-z0-9]", text.lower()))


def read_snips(path: Path) -> Iterator[Example]:
    """Read one intent's commands."""
    [(intent, commands)] = json.loads(path.read_text(encoding="utf-8", errors="replace")).items()
    for command in commands:
        text, spans = "", []
        for part in command["data"]:
            label = part.get("entity")
            label = ("book" if intent == "RateBook" else "WORK") if label == "object_name" else label
            if label in _SNIPS_NAMES:
                spans.append(Span(len(text), len(text) + len(part["text"].rstrip()), label))
            text += part["text"]
        yield Example(text.rstrip(), tuple(spans))


def read_movie_queries(path: Path) -> Iterator[Example]:
    """Read a JSON list of queries with offsets."""
    for query in json.loads(path.read_text(encoding="utf-8")):
        spans = (Span(span["start"], span["end"], span["label"]) for span in query["entity_spans"])
        yield Example(query["context"], tuple(span for span in spans if span.type in _QUERY_NAMES))


def read_prodigy(path: Path) -> Iterator[Example]:
    """Read the accepted tasks of a Prodigy export."""
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line and (task := json.loads(line))["answer"] == "accept":
            spans = (Span(span["start"], span["end"], span["label"]) for span in task.get("spans", ()))
            yield Example(task["text"], tuple(spans))


def read_hinglish(path: Path) -> Iterator[Example]:
    """Read a CSV file that has a row for each word."""
    posts: dict[str, list[list[str]]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in list(csv.reader(file))[1:]:
            if len(row) == 3:
                posts.setdefault(row[0], []).append([row[1], "O" if row[2] == "Other" else row[2].upper()])
    for rows in posts.values():
        yield join_tokens([row[0] for row in rows], [row[1] for row in rows])
