"""F1 on the field tests, over pairs of post and entry, beside keyword search. Prints Markdown tables.

`--draw LIST.toml` prints the posts of a new test, to be labelled before any system is run on them.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from benchmarks import peers
from benchmarks.accuracy import table
from namedrop import Catalog, Recognizer, Result
from namedrop.evaluation.calibration import calibration_error
from namedrop.text.fold import fold, fold_words
from namedrop.text.usage import rarity, usage
from recipe.corpora.field import LabelledPost, NameList, read_list, read_lists
from recipe.corpora.field_scores import label_of, pair_score, pair_truths
from recipe.corpora.streams import read_streams

Found = list[list[str]]


def keyword_search(test: NameList, posts: Sequence[LabelledPost], data: Path, *, with_spellings: bool) -> Found:
    if not test.catalog:
        return [[hit[0] for hit in test.keyword_hits(post.text, with_spellings=with_spellings)] for post in posts]
    names = [(entry.name, label_of(test, entry)) for entry in test.typed_entries(data)]
    names += [(f"${label}", label) for _, label in names if test.catalog == "company"]
    return [[span.type for span in spans] for spans in peers.keywords(names, [post.text for post in posts])]


def find(test: NameList, posts: Sequence[LabelledPost], data: Path, kind: str, model: str) -> list[Result]:
    recognizer = Recognizer(Catalog(test.typed_entries(data), type=kind), model=model, explain=True)
    return list(recognizer.find_many(post.text for post in posts))


def mentioned(test: NameList, results: Sequence[Result]) -> Found:
    return [[label_of(test, mention.entry) for mention in result.entities] for result in results]


def proposed(test: NameList, results: Sequence[Result]) -> Found:
    return [
        [label_of(test, entry) for found, _ in result.candidates for entry in (found.entry, *found.alternatives)]
        for result in results
    ]


def best_scores(test: NameList, post: LabelledPost, result: Result) -> list[tuple[float, bool]]:
    """Return each proposed entry's best score in a post, with whether the post names it."""
    scores = {}
    for found, outcome in sorted(result.candidates, key=lambda pair: pair[0].score):
        if outcome in ("accepted", "low score"):
            scores[label_of(test, found.entry)] = found.score
    return [(scores[label], is_true) for label, is_true in pair_truths(post, scores).items()]


def distinctive_found(test: NameList, post: LabelledPost, result: Result) -> list[bool]:
    """Tell, for each entry that a post names in full by a name that is hardly there by chance, whether it was found."""
    labels = [
        label_of(test, found.entry)
        for found, _ in result.candidates
        if found.match == "full" and rarity(fold_words(found.entry.name)) > 5 and usage(fold(found.text)).lower_zipf < 3
    ]
    accepted = {label_of(test, mention.entry) for mention in result.entities}
    return [label in accepted for label, is_true in pair_truths(post, labels).items() if is_true]


def report(tests: Sequence[NameList], texts: dict[str, str], data: Path, models: Sequence[str]) -> None:
    header = ["test", "posts", "keywords", "with aliases", *models, "no kind", "precision", "recall", "proposed"]
    figures, scores, distinctive = {}, [], []
    for test in tests:
        posts = test.labelled_posts(texts)
        results = [find(test, posts, data, test.kind, model) for model in models]
        systems = [keyword_search(test, posts, data, with_spellings=flag) for flag in (False, True)]
        systems += [mentioned(test, each) for each in (*results, find(test, posts, data, "name", models[0]))]
        own = pair_score(posts, mentioned(test, results[0]))
        reach = pair_score(posts, proposed(test, results[0])).recall
        row = [*(pair_score(posts, found).f1 for found in systems), own.precision, own.recall, reach]
        figures[test.name] = len(posts), row
        for post, result in zip(posts, results[0], strict=True):
            scores += best_scores(test, post, result)
            distinctive += distinctive_found(test, post, result)
    for title, chosen in (
        ("Mean of the short lists", [figures[test.name] for test in tests if not test.catalog]),
        ("Mean of all", [figures[test.name] for test in tests]),
    ):
        figures[f"**{title}**"] = (
            sum(count for count, _ in chosen),
            [*map(mean, zip(*(row for _, row in chosen), strict=True))],
        )
    rows = [[name, f"{count:,}", *(f"{100 * value:.1f}" for value in row)] for name, (count, row) in figures.items()]
    table(f"{tests[0].use.title()} field tests", header, rows)
    print(f"\nCalibration error {calibration_error(*zip(*scores, strict=True)):.3f} over {len(scores):,} pairs.")
    print(f"Recall {100 * mean(distinctive):.1f} on {len(distinctive):,} distinctive names written in full.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--models", nargs="+", default=["default"], help="the last four columns are of the first")
    parser.add_argument("--blind", action="store_true", help="score the blind tests too: only for a model that ships")
    parser.add_argument("--draw", type=Path, metavar="LIST.toml")
    options = parser.parse_args()
    if options.draw:
        for reference, text in read_list(options.draw).draw(options.data).items():
            print(reference, " ".join(text.split()), sep="\t")
        return
    texts = {post.reference: post.text for post in read_streams(options.data)}
    for use in ("dev", "blind")[: 1 + options.blind]:
        report(read_lists(use), texts, options.data, options.models)


if __name__ == "__main__":
    main()
