"""Read the public files of posts that have no labels. A post's reference is its file and its number there."""

import csv
import gzip
import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineWorkbook

TEST_STREAMS = ("raw-airline-tweets", "raw-politics-2026", "raw-ru-sentirueval", "reddit-drugs")
"""Only blind field tests draw on these, and nothing is counted or learned from them."""

_XLMT = {
    "arabic": "ar",
    "french": "fr",
    "german": "de",
    "hindi": "hi-en",
    "italian": "it",
    "portuguese": "pt",
    "spanish": "es",
}
_BRIGHTER = {
    "ptbr": "pt", "ptmz": "pt", "chn": "zh", "deu": "de", "hau": "ha", "hin": "hi", "ron": "ro", "rus": "ru",
    "swa": "sw", "swe": "sv", "ukr": "uk",
}  # fmt: skip
_PLACEHOLDERS = {"_usr": "@user", "_url": "http://t.co/x", "_emo": "🙂", "_num": "7", "_htag": "", "\\n": " "}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _PLACEHOLDERS)) + r"|\\u([0-9a-f]{4})")


class RawPost(NamedTuple):
    """An unlabelled post. Its reference finds it again in the data folder."""

    reference: str
    language: str
    text: str


def _lines(path: Path) -> list[str]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return content.decode(errors="replace").split("\n")


def _json_lines(path: Path, fields: tuple[str, ...] = ("text",)) -> Iterator[str]:
    for line in _lines(path):
        yield "\n".join(json.loads(line)[field] or "" for field in fields) if line.strip() else ""


def _tweets(path: Path) -> Iterator[str]:
    """Read a tweet from each line, with its corpus's placeholders put back."""
    texts = _json_lines(path) if path.suffix == ".gz" else (line.split("\t", 2)[-1] for line in _lines(path))
    for text in texts:
        yield _PLACEHOLDER.sub(lambda found: chr(int(found[1], 16)) if found[1] else _PLACEHOLDERS[found[0]], text)


def _tabbed(path: Path, column: int) -> Iterator[str]:
    return ("".join(line.split("\t")[column : column + 1]).replace("|LBR|", "\n") for line in _lines(path))


def _csv(path: Path, column: int | str, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Read a column, given by its header or, in a file with no header, by its position."""
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        rows = csv.reader(file)
        position = column if isinstance(column, int) else next(rows).index(column)
        yield from ("".join(row[position : position + 1]) for row in rows)


def _sheet(path: Path, column: int) -> Iterator[str]:
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    return (str(row[column]) for row in rows[1:])


def _found(path: Path, pattern: str) -> Iterator[str]:
    return map(html.unescape, re.findall(pattern, path.read_text(encoding="utf-8")))


_SOURCES: dict[str, tuple[str, Callable[[Path], Iterable[str]]]] = {
    "raw-tweeteval-en/*/*_text.txt": ("en", _tweets),
    "raw-es-emoji/*.text": ("es", _tweets),
    "raw-spanglish/*.tsv": ("es", _tweets),
    "raw-es-sadit/*.json.gz": ("es", _tweets),
    **{f"raw-xlmt/{name}/*_text.txt": (code, _tweets) for name, code in _XLMT.items()},
    "raw-reddit-all/*.csv": ("en", partial(_csv, column=2)),
    "raw-reddit-topics/*.csv": ("en", partial(_csv, column="comments")),
    "raw-reddit-titles/*.csv": ("en", partial(_csv, column="title")),
    "raw-reddit-misc/reddit_comments.csv": ("en", partial(_csv, column="Comment_Text")),
    "raw-reddit-misc/posts.jsonl": ("en", partial(_json_lines, fields=("title", "body"))),
    "raw-politics-2026/*.csv": ("en", partial(_csv, column="comment_text")),
    "raw-gaming/youtube_comments.csv": ("en", partial(_csv, column="text")),
    "raw-gaming/[cgh]*_comments.csv": ("en", partial(_csv, column="comment_body")),
    "raw-hn-titles/*.csv": ("en", partial(_csv, column=1)),
    "raw-brand-tweets/*.csv": ("en", partial(_csv, column="tweet_text")),
    "raw-airline-tweets/*.csv": ("en", partial(_csv, column="text")),
    "reddit-drugs/drugs_[te]*.jsonl": ("en", _json_lines),
    "reddit-places/*.jsonl": ("en", _json_lines),
    "tweet-linking/M*.xml": ("en", partial(_found, pattern=r"(?s)<TweetText>(.*?)</TweetText>")),
    "raw-ar-arsarcasm/*.csv": ("ar", partial(_csv, column="tweet")),
    "raw-de-germeval18/*.t*.txt": ("de", partial(_tabbed, column=0)),
    "raw-fr-tweets/more*.txt": ("fr", _tweets),
    "raw-he-facebook/*.tsv": ("he", partial(_tabbed, column=0)),
    "raw-id-emot/*.csv": ("id", partial(_csv, column="tweet")),
    "raw-ko-kocohub/[dt]*.tsv": ("ko", partial(_tabbed, column=0)),
    "raw-nl-parties/*.csv": ("nl", partial(_csv, column="Tweet")),
    "raw-pl-poleval19/*text.txt": ("pl", _tweets),
    "raw-afrisenti/por-*.tsv": ("pt", partial(_tabbed, column=0)),
    "raw-afrisenti/hau-*.tsv": ("ha", partial(_tabbed, column=0)),
    "raw-afrisenti/swa-*.tsv": ("sw", partial(_tabbed, column=0)),
    **{f"raw-brighter/{name}-*.csv": (code, partial(_csv, column="text")) for name, code in _BRIGHTER.items()},
    "raw-bn-cricket/*.xlsx": ("bn", partial(_sheet, column=2)),
    "raw-el-covid/*.csv": ("el", partial(_csv, column="Column11", encoding="cp1253")),
    # The clinical notes, whose ids start with "cl", are no posts.
    "raw-fi-ood/*.conllu": ("fi", partial(_found, pattern=r"# sent_id = (?!cl).*\n(?:#.*\n)*?# text = (.*)")),
    "raw-fi-xed/*.tsv": ("fi", partial(_tabbed, column=0)),
    "raw-it-twittiro/*.conllu": ("it", partial(_found, pattern=r"# text = (.*)")),
    "raw-ja-mtnt/*.tsv": ("ja", partial(_tabbed, column=4)),
    "raw-ko-kocohub/*.txt": ("ko", _lines),
    "raw-ms-malaya/*.csv": ("ms", partial(_csv, column="text")),
    "raw-ro-red/*.csv": ("ro", partial(_csv, column="Tweet")),
    "raw-ta-dravidian/Tamil_first*.csv": ("ta", partial(_tabbed, column=1)),
    "raw-th-wisesight/[npq]*.txt": ("th", _lines),
    "raw-ur-sarcasm/*.csv": ("ur", partial(_csv, column="urdu_text")),
    "raw-vi-vihos/*.csv": ("vi", partial(_csv, column="content")),
    "raw-ru-sentirueval/*.xml": ("ru", partial(_found, pattern=r'(?s)<column name="text">(.*?)</column>')),
    "raw-tr-offenseval/*.tsv": ("tr", partial(_tabbed, column=1)),
}


def read_streams(data: Path, prefixes: Iterable[str] = ("",)) -> Iterator[RawPost]:
    """Yield the posts of the files whose paths, under `data`, start with one of the prefixes."""
    prefixes = tuple(prefixes)
    for pattern, (language, read) in _SOURCES.items():
        for path in sorted(data.glob(pattern)):
            if (file := path.relative_to(data).as_posix()).startswith(prefixes):
                for number, text in enumerate(read(path), 1):
                    if text.strip():
                        yield RawPost(f"{file}:{number}", language, text.strip())


@cache
def texts_by_reference(data: Path) -> dict[str, str]:
    """Return the text of every post."""
    return {post.reference: post.text for post in read_streams(data)}
