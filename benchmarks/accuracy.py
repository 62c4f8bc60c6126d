"""Exact-span F1 on the test splits, for namedrop and its peers. Prints Markdown tables."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks import peers
from namedrop import Catalog, Entry, Post, Recognizer
from namedrop.evaluation.calibration import calibration_error
from namedrop.evaluation.protocol import SHARED_TYPES, comparable, tally
from namedrop.labels.example import Example
from namedrop.text.common import is_common
from namedrop.text.fold import fold, fold_words
from namedrop.text.span import NAME_TYPES, PATTERN_TYPES, Span
from namedrop.training.written import read_written
from recipe.corpora.catalogs import film_gazetteer, read_catalog
from recipe.corpora.labelled import CORPORA, read_corpus, with_open_types

MAIN_SETS = ("tweebank", "wnut17", "wnut16", "mitchell-es")
OTHER_SETS = ("btc", "twitter2015", "tweetner7", "mitchell-en")
MENTION = "mention"
FILM_TWEETS_DATE = datetime(2014, 2, 1, tzinfo=UTC)  # they were gathered from December 2013 to February 2014


class Task(NamedTuple):
    """Posts to search with one catalog. Their spans are the true mentions."""

    entries: list[Entry]
    examples: list[Example]
    written: datetime | None = None


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def f1(examples, predictions, types, **options) -> str:
    return f"{100 * tally(examples, predictions, types, **options).micro().f1:.1f}"


def tagged(recognizer: Recognizer, texts):
    return [result.entities for result in recognizer.tag_many(texts)]


def open_entities(data: Path, models: list[str], rivals: list[str], kept: Path | None, *, brief: bool) -> None:
    names = MAIN_SETS if brief else MAIN_SETS + OTHER_SETS
    sets = {name: [*map(with_open_types, read_corpus(data, name, "test"))] for name in names}
    texts = {name: [example.text for example in examples] for name, examples in sets.items()}
    found = {(model, name): tagged(Recognizer(model=model), texts[name]) for model in models for name in names}

    def rival_f1(peer: str, name: str) -> str:
        if (peer == "spaCy es") != (CORPORA[name].language == "es"):
            return ""
        return f1(sets[name], peers.tag(peer, texts[name], kept), SHARED_TYPES)

    def own(name: str, types=SHARED_TYPES) -> list[str]:
        return [f1(sets[name], found[model, name], types) for model in models]

    rows = [[name, *(rival_f1(peer, name) for peer in rivals), *own(name)] for name in MAIN_SETS]
    table("Open entities", ["test", *rivals, *models], rows)
    if brief:
        return
    table("Other English corpora", ["test", *models], [[name, *own(name)] for name in OTHER_SETS])
    by_type = [
        ("wnut17", NAME_TYPES[:5]),
        ("tweetner7", NAME_TYPES[3:]),
        ("mitchell-en", PATTERN_TYPES),
        ("mitchell-es", PATTERN_TYPES),
    ]
    rows = [
        [name, kind, count, *own(name, [kind])]
        for name, types in by_type
        for kind in types
        if (count := sum(span.type == kind for example in sets[name] for span in example.spans))
    ]
    table("By type", ["test", "type", "gold spans", *models], rows)
    rows = [
        [
            name,
            case,
            *(
                f1(sets[name], tagged(Recognizer(model=model), recased(texts[name], case)), SHARED_TYPES)
                for model in models
            ),
        ]
        for name in ("tweebank", "wnut17", "mitchell-es")
        for case in ("lower", "upper")
    ]
    table("By case", ["test", "case", *models], rows)


def recased(texts: list[str], case: str) -> list[str]:
    """Letter by letter, so that offsets hold."""
    return ["".join(new if len(new := getattr(old, case)()) == 1 else old for old in text) for text in texts]


def people_by_full_name(data: Path) -> Task:
    """List the full names in a corpus. A lone surname may be one of them or not, so it counts neither way."""
    examples, names = [], set()
    for example in read_corpus(data, "twitter2015", "test"):
        people = [span for span in example.spans if span.type == "PERSON"]
        full = [span for span in people if " " in example.text[span.start : span.end]]
        names |= {example.text[span.start : span.end] for span in full}
        spans = tuple(span._replace(type=MENTION) for span in full)
        examples.append(
            replace(example, spans=spans, unlabelled=tuple(span[:2] for span in people if span not in full))
        )
    return Task([Entry(name, type="person") for name in sorted(names)], examples)


def mention_tests(data: Path) -> Iterator[tuple[str, list[Task]]]:
    def task(entries: list[Entry], examples: list[Example], labels) -> Task:
        def mentions(example: Example) -> tuple[Span, ...]:
            return tuple(span._replace(type=MENTION) for span in example.spans if labels(example, span))

        return Task(entries, [replace(example, spans=mentions(example)) for example in examples])

    def with_gold_names(corpus: str, listed: str, kinds: dict[str, str]) -> list[Task]:
        examples = read_corpus(data, corpus, "test")
        gold = [
            Entry(each.text[span.start : span.end], type=kinds[span.type]) for each in examples for span in each.spans
        ]
        return [task([*read_catalog(data, listed), *gold], examples, lambda *_: True)]

    films = film_gazetteer(data)
    for title, corpus in (("films, seen", "films"), ("films, unseen", "films-unseen")):
        undated = task(films, read_corpus(data, corpus, "test"), lambda *_: True)
        yield title, [undated]
        yield f"{title}, dated", [undated._replace(written=FILM_TWEETS_DATE)]
    yield (
        "music",
        with_gold_names(
            "music", "song", {"WORK": "song", **{kind: kind for kind in ("artist", "song", "album", "film")}}
        ),
    )
    yield "fashion brands", with_gold_names("fashion", "brand", {"brand": "brand"})

    yield "people by full name", [people_by_full_name(data)]

    groups = [group for group in read_written("test") if group.kind != "name"]
    for title, languages in (
        ("English", {"en"}),
        ("Spanish", {"es"}),
        ("other languages", {g.language for g in groups} - {"en", "es"}),
    ):
        tasks = []
        for group in groups:
            key = fold(group.name).removeprefix("the")

            def is_mention(post: Example, span: Span, key=key, label=group.label) -> bool:
                return span.type == label and fold(post.text[span.start : span.end]).removeprefix("the") == key

            # Loosely written names have no such simple gold, and distinctive ones are too easy.
            is_exact = all(key in fold(post.text) for post in group.posts)
            if (
                group.language in languages
                and is_exact
                and (len(languages) > 1 or all(map(is_common, fold_words(group.name))))
            ):
                tasks.append(task([Entry(group.name, type=group.kind)], group.posts, is_mention))
        yield f"names used both ways, {title}", tasks


def catalog_mentions(data: Path, models: list[str], rivals: list[str], kept: Path | None) -> None:
    rows = []
    for title, tasks in mention_tests(data):
        examples = [example for each in tasks for example in each.examples]
        texts = [[example.text for example in each.examples] for each in tasks]

        def score(spans, examples=examples) -> str:
            mentions = ([Span(span.start, span.end, MENTION) for span in post] for post in spans)
            return f1(examples, mentions, [MENTION], handles=True)

        names = [[(entry.name, entry.type) for entry in each.entries] for each in tasks]
        hits = [post for own, posts in zip(names, texts, strict=True) for post in peers.keywords(own, posts)]
        row = [title, len(examples), score(hits), ""]
        if "spaCy trf" in rivals and not title.endswith(("Spanish", "languages")):
            row[3] = score(peers.confirmed(hits, peers.tag("spaCy trf", [example.text for example in examples], kept)))
        catalogs = [Catalog(each.entries) for each in tasks]
        for model in models:
            results = (
                Recognizer(catalog, model=model).find_many(Post(text, created_at=each.written) for text in posts)
                for catalog, posts, each in zip(catalogs, texts, tasks, strict=True)
            )
            row.append(score(result.entities for each in results for result in each))
        rows.append(row)
    table("Catalog mentions", ["test", "posts", "keywords", "with spaCy trf", *models], rows)


def calibration(data: Path, models: list[str]) -> None:
    rows = []
    for model in models:
        tags, mentions = [], []
        for name in MAIN_SETS:
            examples = [*map(with_open_types, read_corpus(data, name, "test"))]
            found = tagged(Recognizer(model=model, threshold=0), [example.text for example in examples])
            for example, entities in zip(examples, found, strict=True):
                gold = comparable(example, example.spans, SHARED_TYPES)
                tags += [
                    (each.score, own <= gold) for each in entities if (own := comparable(example, [each], SHARED_TYPES))
                ]
        for title, tasks in mention_tests(data):
            for entries, examples, _ in tasks if "both ways" in title else ():
                results = Recognizer(entries, model=model, threshold=0).find_many(example.text for example in examples)
                for example, result in zip(examples, results, strict=True):
                    gold = comparable(example, example.spans, [MENTION], handles=True)
                    for each in result.entities:
                        own = comparable(example, [each._replace(type=MENTION)], [MENTION], handles=True)
                        mentions.append((each.score, own <= gold))
        rows.append([model, *(f"{calibration_error(*zip(*pairs, strict=True)):.3f}" for pairs in (tags, mentions))])
    table("Expected calibration error", ["model", "open entities", "catalog mentions"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--models", nargs="*", default=["default"])
    parser.add_argument("--peers", nargs="*", default=[*peers.SPACY, peers.BERT], choices=[*peers.SPACY, peers.BERT])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the peers' answers between runs")
    parser.add_argument("--brief", action="store_true", help="leave out other corpora, types and cases")
    options = parser.parse_args()
    open_entities(options.data, options.models, options.peers, options.keep, brief=options.brief)
    catalog_mentions(options.data, options.models, options.peers, options.keep)
    calibration(options.data, options.models)


if __name__ == "__main__":
    main()
