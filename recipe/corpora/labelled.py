"""The labelled corpora, with their labels mapped to namedrop's types and kinds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import regex

from namedrop.errors import NamedropError
from namedrop.labels.example import Example
from namedrop.labels.names import OPEN_TYPE, OTHER
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES
from recipe.corpora import readers

_MEANINGS = {
    "PERSON": "PER PER.NAM person OtherPER Artist Athlete Politician SportsManager Scientist Cleric "
    "writer ACTOR DIRECTOR PERS 人名",
    "ORGANIZATION": "ORG ORG.NAM POG group corporation company GRP CORP organisation MusicalGRP band "
    "ORGANISATION Organization Website 法人名 政治的組織名 その他の組織名",
    "LOCATION": "LOC PLACE GPE.NAM LOC.NAM location geo-loc facility HumanSettlement Facility OtherLOC Station country "
    "GPE FAC FACILITY 地名 施設名",
    "WORK": "creative-work creative_work VisualWork MusicalWork WrittenWork ArtWork poem WoA WOA",
    "PRODUCT": "product DUC Application Library Language Device Operating_System",
    "EVENT": "event EVE イベント名",
    "brand": "PublicCorp PrivateCorp CarManufacturer AerospaceManufacturer FASHION_BRAND service",
    "team": "sportsteam SportsGRP",
    "artist": "musicartist musicalartist artist",
    "film": "movie MovieTitle movie_name TITLE",
    "tv": "tvshow",
    "song": "song track SONG",
    "album": "album",
    "book": "book",
    "": "NAT PER.NOM ORG.NOM LOC.NOM GPE.NOM ANG MON JOB PERIOD QUANT PCT AGO LEN PHONE ZIP",
}
"""Where a corpus is precise enough, a span has a catalog kind for its type."""

_LABELS = {label: meaning for meaning, labels in _MEANINGS.items() for label in labels.split()}
_LABELS |= {label: label for label in (*NAME_TYPES, *PATTERN_TYPES)}
_MAIN_TYPES = NAME_TYPES[:3]
_LAST_TENTH = {"train": (0.0, 0.9), "test": (0.9, 1.0)}


@dataclass(frozen=True)
class Corpus:
    """A public corpus: its language, its labels and how to read it."""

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
    reader = partial(readers.read_columns, column=1, repair=readers.repair_nerit)
    return Corpus(language, _MAIN_TYPES, reader, _files(" ".join(folds[:7]), folds[7], folds[8]))


def _xlime(language: str, name: str) -> Corpus:
    file = f"xlime/{name}_ner.txt"
    return Corpus(language, NAME_TYPES, _spaced, _files(file, "", file), _LAST_TENTH)


def _in_folder(language: str, reader: Callable[[Path], Iterator[Example]], pattern: str, *names: str) -> Corpus:
    """Describe a corpus whose files differ in one word. `names` has that word for train, dev and test, or ""."""
    return Corpus(language, _MAIN_TYPES, reader, _files(*(name and pattern.format(name) for name in names)))


def _universal_ner(language: str, stem: str, *, has_train: bool = True, separator: str = " ") -> Corpus:
    reader = partial(_universal, separator=separator)
    names = ("train", "dev", "test") if has_train else ("", "", "test")
    return _in_folder(language, reader, f"ner-uner-{stem}-ud-{{}}.iob2", *names)


_spaced = partial(readers.read_columns, delimiter=None)
_universal = partial(readers.read_columns, word_column=1, column=2)
_WITH_WORKS = (*_MAIN_TYPES, "WORK", "PRODUCT")

CORPORA = {
    "tweebank": Corpus(
        "en",
        NAME_TYPES,
        readers.read_columns,
        _files("tweebank-ner/train.bio", "tweebank-ner/dev.bio", "tweebank-ner/test.bio"),
    ),
    "wnut17": Corpus(
        "en",
        _WITH_WORKS,
        readers.read_columns,
        _files("wnut17/wnut17train.conll", "wnut17/emerging.dev.conll", "wnut17/emerging.test.annotated"),
    ),
    "wnut16": Corpus("en", NAME_TYPES, readers.read_columns, _files(test="wnut16/test")),
    "btc": Corpus(
        "en",
        _MAIN_TYPES,
        readers.read_columns,
        _files(" ".join(f"btc/{part}.conll" for part in "abegh"), "", "btc/f.conll"),
    ),
    "tweetner7": Corpus(
        "en",
        NAME_TYPES,
        partial(readers.read_columns, signs="#", repair=lambda token: regex.sub(r"^\{@|@\}$", "", token)),
        _files("tweetner7/train.txt", "tweetner7/dev.txt", "tweetner7/test.txt"),
    ),
    "twitter2015": Corpus(
        "en",
        _MAIN_TYPES,
        readers.read_columns,
        _files("twitter2015/train.txt", "twitter2015/valid.txt", "twitter2015/test.txt"),
    ),
    "mitchell-en": _nerit("en"),
    "mitchell-es": _nerit("es"),
    "xlime-es": _xlime("es", "spanish"),
    "xlime-it": _xlime("it", "italian"),
    "xlime-de": _xlime("de", "german"),
    "parstwiner": Corpus(
        "fa",
        _MAIN_TYPES,
        readers.read_columns,
        _files("parstwiner/train.txt", "parstwiner/dev.txt", "parstwiner/test.txt"),
    ),
    "weibo": Corpus(
        "zh",
        _MAIN_TYPES,
        partial(readers.read_columns, separator="", repair=lambda token: token[0]),
        _files(*(f"weibo-ner/weiboNER_2nd_conll.{split}" for split in ("train", "dev", "test"))),
    ),
    "hinglish": Corpus("hi-en", _MAIN_TYPES, readers.read_hinglish, _files(test="hinglish-ner/annotatedData.csv")),
    "films": Corpus(
        "en", (), readers.read_films, _files("movie-tweets/TrainFile.labeled", "", "movie-tweets/TestFile1.labeled")
    ),
    "films-unseen": Corpus("en", (), readers.read_films, _files(test="movie-tweets/TestFile2.labeled")),
    "music": Corpus(
        "en",
        ("WORK",),
        readers.read_music,
        _files(
            " ".join(f"musicreconer/dataset{part}/ground-truth.bio" for part in "123"),
            "",
            "musicreconer/dataset4/ground-truth.bio",
        ),
    ),
    "fashion": Corpus(
        "en",
        (),
        readers.read_prodigy,
        _files(
            "reddit-fashion-brands/fashion_brands_training.jsonl", "", "reddit-fashion-brands/fashion_brands_eval.jsonl"
        ),
    ),
    "multiconer1-es": Corpus(
        "es", _MAIN_TYPES, _spaced, _files("multiconer1/es_train.conll", "multiconer1/es_dev.conll")
    ),
    "multiconer2-en": Corpus(
        "en", (*_MAIN_TYPES, "WORK"), _spaced, _files("multiconer2/en-train90.conll", "multiconer2/en-dev.conll")
    ),
    "snips": Corpus(
        "en",
        _WITH_WORKS,
        readers.read_snips,
        _files(
            " ".join(
                f"snips/train_{intent}_full.json"
                for intent in ("PlayMusic", "RateBook", "SearchCreativeWork", "SearchScreeningEvent")
            )
        ),
    ),
    "mit-movie": Corpus("en", ("PERSON", "WORK"), readers.read_movie_queries, _files("mit-movie/engtest.json")),
    "stackoverflow": Corpus(
        "en",
        ("LOCATION", "WORK", "PRODUCT", "EVENT"),
        readers.read_stack_overflow,
        _files(*(f"stackoverflow-ner/{split}.txt" for split in ("train", "dev", "test"))),
    ),
    "darwish": _in_folder("ar", readers.read_columns, "ner-ar-darwish/{}.txt", "train", "", "valid"),
    "turku": _in_folder("fi", readers.read_columns, "ner-fi-turku/{}.tsv", "train", "dev", "test"),
    "nemo": _in_folder("he", _spaced, "ner-he-nemo/token-single_gold_{}.bmes", "train", "dev", "test"),
    "nerkor": _in_folder(
        "hu", partial(readers.read_columns, column=5), "ner-hu-nerkor/{}/*.conllup", "devel", "", "test"
    ),
    "nergrit": _in_folder("id", readers.read_columns, "ner-id-nergrit/{}_preprocess.txt", "train", "valid", "test"),
    "stockmark": Corpus(
        "ja",
        (*_MAIN_TYPES, "EVENT"),
        readers.read_japanese,
        _files("ner-ja-stockmark/ner.json", "", "ner-ja-stockmark/ner.json"),
        _LAST_TENTH,
    ),
    "thainer": _in_folder("th", readers.read_thai, "ner-th-thainer/{}.txt", "train", "val", "test"),
    "lang-uk": _in_folder("uk", _spaced, "ner-uk-languk/{}.iob", "", "", "test"),
    "masakhaner-sw": _in_folder("sw", _spaced, "ner-masakhaner2/swa-{}.txt", "", "", "test"),
    "masakhaner-ha": _in_folder("ha", _spaced, "ner-masakhaner2/hau-{}.txt", "", "", "test"),
    "uner-arabizi": _universal_ner("ar-Latn", "arabizi/qaf_arabizi"),
    "uner-de": _universal_ner("de", "de/de_pud", has_train=False),
    "uner-pt": _universal_ner("pt", "pt/pt_bosque"),
    "uner-ru": _universal_ner("ru", "ru/ru_pud", has_train=False),
    "uner-sv": _universal_ner("sv", "sv/sv_talbanken"),
    "uner-zh": _universal_ner("zh", "zh/zh_gsdsimp", separator=""),
    **{
        f"multiconer1-{language}": _in_folder(
            language, _spaced, f"ner-multiconer1/{language}_{{}}.conll", "train", "", "dev"
        )
        for language in ("de", "ko", "nl", "tr")
    },
}


def read_published(data: Path, name: str, split: str) -> list[Example]:
    """Read a split of a corpus, with the corpus's own labels."""
    corpus = CORPORA[name]
    examples: list[Example] = []
    for file in corpus.splits[split]:
        if not (paths := sorted(data.glob(file))):
            raise NamedropError(f"{data / file} is missing: fetch the corpora with the recipe's download stage")
        examples += (example for path in paths for example in corpus.reader(path))
    start, end = corpus.shares.get(split, (0.0, 1.0))
    return examples[int(start * len(examples)) : int(end * len(examples))]


def read_corpus(data: Path, name: str, split: str) -> list[Example]:
    """Read a split of a corpus. A span's type is an open type, a key of `OPEN_TYPE`, or `OTHER`."""

    def mapped(example: Example) -> Example:
        spans = (span._replace(type=_LABELS.get(span.type, OTHER)) for span in example.spans)
        return replace(example, spans=tuple(span for span in spans if span.type))

    return [mapped(example) for example in read_published(data, name, split)]


def with_open_types(example: Example) -> Example:
    """Replace kinds such as "film" with their open type."""
    spans = (span._replace(type=OPEN_TYPE.get(span.type, span.type)) for span in example.spans)
    return replace(example, spans=tuple(spans))
