"""The labelled corpora, with their labels mapped to namedrop's types and kinds."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import ftfy
import regex

from namedrop.errors import NamedropError
from namedrop.labels.bio import join_tokens
from namedrop.labels.conll import line_blocks
from namedrop.labels.example import Example
from namedrop.labels.names import OPEN_TYPE as OPEN_TYPE
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES, Span
from namedrop.text.tokens import Tokens, is_hashtag, is_link

OTHER = "OTHER"
"""A name that is no person, organization or place, and of which no more is known."""

_MEANINGS = {
    "PERSON": "PER PER.NAM person OtherPER Artist Athlete Politician SportsManager Scientist Cleric writer ACTOR DIRECTOR",
    "ORGANIZATION": "ORG ORG.NAM POG group corporation company GRP CORP organisation MusicalGRP band",
    "LOCATION": "LOC PLACE GPE.NAM LOC.NAM location geo-loc facility HumanSettlement Facility OtherLOC Station country",
    "WORK": "creative-work creative_work VisualWork MusicalWork WrittenWork ArtWork poem WoA",
    "PRODUCT": "product",
    "EVENT": "event EVE",
    "brand": "PublicCorp PrivateCorp CarManufacturer AerospaceManufacturer FASHION_BRAND service",
    "team": "sportsteam SportsGRP",
    "artist": "musicartist musicalartist artist",
    "film": "movie MovieTitle movie_name TITLE",
    "tv": "tvshow",
    "song": "song track SONG",
    "album": "album",
    "book": "book",
    "": "NAT PER.NOM ORG.NOM LOC.NOM GPE.NOM",
}
"""Where a corpus is precise enough, a span has a catalog kind for its type."""

_LABELS = {label: meaning for meaning, labels in _MEANINGS.items() for label in labels.split()}
_LABELS |= {label: label for label in (*NAME_TYPES, *PATTERN_TYPES)}
_PLACEHOLDERS = {"{{URL}}": "http://t.co/x", "TURLURL": "http://t.co/x", "{{USERNAME}}": "@user", "TUSERUSER": "@user"}
_ESCAPED = regex.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})")
_MAIN_TYPES = NAME_TYPES[:3]


def _read_columns(
    path: Path,
    *,
    column: int = -1,
    delimiter: str | None = "\t",
    signs: str = "@#",
    separator: str = " ",
    mend: Callable[[str], str] = str,
) -> Iterator[Example]:
    for block in line_blocks(path.read_text(encoding="utf-8", errors="replace")):
        lines = (line.rstrip() for _, line in block if not line.startswith(("# id ", "-DOCSTART-")))
        if rows := [cells for line in lines if len(cells := line.split(delimiter)) > 1]:
            tokens = [_PLACEHOLDERS.get(cells[0]) or mend(cells[0]) for cells in rows]
            yield join_tokens(tokens, [cells[column].strip() for cells in rows], signs=signs, separator=separator)


def _mend_nerit(token: str) -> str:
    token = _ESCAPED.sub(lambda found: chr(int(found[1][1:], 16)), token)
    return str(ftfy.fix_text(token, uncurl_quotes=False, unescape_html=False)) or token


def _read_films(path: Path) -> Iterator[Example]:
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
        if any(span.start < end and start < span.end for span in example.spans):
            break
        if is_hashtag(word):
            trailing.append((start - 1, end))
        elif word[0].isalnum() and not is_link(word):
            break
    return tuple(reversed(trailing))


def _read_music(path: Path) -> Iterator[Example]:
    """The original queries, with the labels of their lower-cased copies aligned letter by letter."""
    with path.with_name("queries.csv").open(encoding="utf-8", newline="") as file:
        originals = {_letters(row["preprocessed"]): row["original"] for row in csv.DictReader(file)}
    with path.with_name("ground-truth_linked.csv").open(encoding="utf-8", newline="") as file:
        linked = {row["mention"]: row["wikidata_type"] for row in csv.DictReader(file)}
    kinds = {"album": "album", "single": "song", "song": "song", "musical work/composition": "song", "film": "movie"}

    for parts in _regroup(list(_read_columns(path)), originals):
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
    """The BIO file lists a query's sentences apart: put each query back together."""
    index = 0
    while index < len(sentences):
        runs = (sentences[index : index + size] for size in range(12, 0, -1))
        whole = (run for run in runs if "".join(_letters(part.text) for part in run) in originals)
        parts = next(whole, [sentences[index]])
        yield parts
        index += len(parts)


def _letters(text: str) -> str:
    return regex.sub(r"[^a-z0-9]", "", text.lower())


def _read_snips(path: Path) -> Iterator[Example]:
    [(intent, commands)] = json.loads(path.read_text(encoding="utf-8", errors="replace")).items()
    for command in commands:
        text, spans = "", []
        for part in command["data"]:
            label = part.get("entity")
            label = ("book" if intent == "RateBook" else "WORK") if label == "object_name" else label
            if label in _LABELS or label in ("playlist", "location_name"):
                spans.append(Span(len(text), len(text) + len(part["text"].rstrip()), label))
            text += part["text"]
        yield Example(text.rstrip(), tuple(spans))


def _read_movie_queries(path: Path) -> Iterator[Example]:
    for query in json.loads(path.read_text(encoding="utf-8")):
        spans = (Span(span["start"], span["end"], span["label"]) for span in query["entity_spans"])
        yield Example(query["context"], tuple(span for span in spans if span.type in (*_LABELS, "CHARACTER")))


def _read_prodigy(path: Path) -> Iterator[Example]:
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line and (task := json.loads(line))["answer"] == "accept":
            spans = (Span(span["start"], span["end"], span["label"]) for span in task.get("spans", ()))
            yield Example(task["text"], tuple(spans))


def _read_hinglish(path: Path) -> Iterator[Example]:
    posts: dict[str, list[list[str]]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in list(csv.reader(file))[1:]:
            if len(row) == 3:
                posts.setdefault(row[0], []).append([row[1], "O" if row[2] == "Other" else row[2].upper()])
    for rows in posts.values():
        yield join_tokens([row[0] for row in rows], [row[1] for row in rows])


@dataclass(frozen=True)
class Corpus:
    language: str
    labelled: tuple[str, ...]
    """The open types that it marks wherever they occur."""
    reader: Callable[[Path], Iterator[Example]]
    splits: Mapping[str, tuple[str, ...]]
    shares: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """For splits that are a part of a file, where they start and end."""


def _files(train: str = "", dev: str = "", test: str = "") -> dict[str, tuple[str, ...]]:
    return {"train": tuple(train.split()), "dev": tuple(dev.split()), "test": tuple(test.split())}


def _nerit(language: str) -> Corpus:
    folds = [f"mitchell-{language}/test.{fold}.coll" for fold in range(1, 10)]
    reader = partial(_read_columns, column=1, mend=_mend_nerit)
    return Corpus(language, _MAIN_TYPES, reader, _files(" ".join(folds[:7]), folds[7], folds[8]))


def _xlime(language: str, name: str) -> Corpus:
    file = f"xlime/{name}_ner.txt"
    shares = {"train": (0.0, 0.9), "test": (0.9, 1.0)}
    return Corpus(language, NAME_TYPES, _spaced, _files(file, "", file), shares)


_spaced = partial(_read_columns, delimiter=None)
_WITH_WORKS = (*_MAIN_TYPES, "WORK", "PRODUCT")

CORPORA = {
    "tweebank": Corpus(
        "en", NAME_TYPES, _read_columns,
        _files("tweebank-ner/train.bio", "tweebank-ner/dev.bio", "tweebank-ner/test.bio"),
    ),
    "wnut17": Corpus(
        "en", _WITH_WORKS, _read_columns,
        _files("wnut17/wnut17train.conll", "wnut17/emerging.dev.conll", "wnut17/emerging.test.annotated"),
    ),
    "wnut16": Corpus("en", NAME_TYPES, _read_columns, _files(test="wnut16/test")),
    "btc": Corpus(
        "en", _MAIN_TYPES, _read_columns, _files(" ".join(f"btc/{part}.conll" for part in "abegh"), "", "btc/f.conll")
    ),
    "tweetner7": Corpus(
        "en", NAME_TYPES, partial(_read_columns, signs="#", mend=lambda token: regex.sub(r"^\{@|@\}$", "", token)),
        _files("tweetner7/train.txt", "tweetner7/dev.txt", "tweetner7/test.txt"),
    ),
    "twitter2015": Corpus(
        "en", _MAIN_TYPES, _read_columns, _files("twitter2015/train.txt", "twitter2015/valid.txt", "twitter2015/test.txt")
    ),
    "mitchell-en": _nerit("en"),
    "mitchell-es": _nerit("es"),
    "xlime-es": _xlime("es", "spanish"),
    "xlime-it": _xlime("it", "italian"),
    "xlime-de": _xlime("de", "german"),
    "parstwiner": Corpus(
        "fa", _MAIN_TYPES, _read_columns, _files("parstwiner/train.txt", "parstwiner/dev.txt", "parstwiner/test.txt")
    ),
    "weibo": Corpus(
        "zh", _MAIN_TYPES, partial(_read_columns, separator="", mend=lambda token: token[0]),
        _files(*(f"weibo-ner/weiboNER_2nd_conll.{split}" for split in ("train", "dev", "test"))),
    ),
    "hinglish": Corpus("hi-en", _MAIN_TYPES, _read_hinglish, _files(test="hinglish-ner/annotatedData.csv")),
    "films": Corpus("en", (), _read_films, _files("movie-tweets/TrainFile.labeled", "", "movie-tweets/TestFile1.labeled")),
    "films-unseen": Corpus("en", (), _read_films, _files(test="movie-tweets/TestFile2.labeled")),
    "music": Corpus(
        "en", ("WORK",), _read_music,
        _files(
            " ".join(f"musicreconer/dataset{part}/ground-truth.bio" for part in "123"), "",
            "musicreconer/dataset4/ground-truth.bio",
        ),
    ),
    "fashion": Corpus(
        "en", (), _read_prodigy,
        _files("reddit-fashion-brands/fashion_brands_training.jsonl", "", "reddit-fashion-brands/fashion_brands_eval.jsonl"),
    ),
    "multiconer1-es": Corpus("es", _MAIN_TYPES, _spaced, _files("multiconer1/es_train.conll", "multiconer1/es_dev.conll")),
    "multiconer2-en": Corpus(
        "en", (*_MAIN_TYPES, "WORK"), _spaced, _files("multiconer2/en-train90.conll", "multiconer2/en-dev.conll")
    ),
    "snips": Corpus(
        "en", _WITH_WORKS, _read_snips,
        _files(" ".join(
            f"snips/train_{intent}_full.json"
            for intent in ("PlayMusic", "RateBook", "SearchCreativeWork", "SearchScreeningEvent")
        )),
    ),
    "mit-movie": Corpus("en", ("PERSON", "WORK"), _read_movie_queries, _files("mit-movie/engtest.json")),
}  # fmt: skip


def read_published(data: Path, name: str, split: str) -> list[Example]:
    """A split of a corpus, with the corpus's own labels."""
    corpus = CORPORA[name]
    examples: list[Example] = []
    for file in corpus.splits[split]:
        if not (data / file).is_file():
            raise NamedropError(f"{data / file} is missing: fetch the corpora with the recipe's download stage")
        examples += corpus.reader(data / file)
    start, end = corpus.shares.get(split, (0.0, 1.0))
    return examples[int(start * len(examples)) : int(end * len(examples))]


def read_corpus(data: Path, name: str, split: str) -> list[Example]:
    """A split of a corpus. A span's type is an open type, a key of `OPEN_TYPE`, or `OTHER`."""

    def mapped(example: Example) -> Example:
        spans = (span._replace(type=_LABELS.get(span.type, OTHER)) for span in example.spans)
        return replace(example, spans=tuple(span for span in spans if span.type))

    return [mapped(example) for example in read_published(data, name, split)]


def with_open_types(example: Example) -> Example:
    spans = (span._replace(type=OPEN_TYPE.get(span.type, span.type)) for span in example.spans)
    return replace(example, spans=tuple(spans))
