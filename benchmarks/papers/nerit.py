"""The experiments of Etter et al. (2013), with the paper's figures beside ours."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.papers.markdown_table import table
from benchmarks.papers.nerit_crfsuite import tag_crf, train_crf
from benchmarks.papers.nerit_curve import plot_curve
from benchmarks.papers.nerit_scoring import corpus, counted, relabelled, tagged
from namedrop.evaluation.scores import Score, Tally
from namedrop.labels.example import Example
from namedrop.labels.read import read_labels
from namedrop.models.nerit.features import Templates
from namedrop.models.nerit.model import NeritModel
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from namedrop.training.nerit.train import Settings, train_nerit

CURVE = Path(__file__).parents[2] / "docs" / "images" / "nerit-learning-curve.svg"

NERIT = {"Spanish": "mitchell-es", "English": "mitchell-en"}
_WORD = Templates(ngrams=0, context=0, length=False, position=False)

# The templates, then the paper's precision, recall and F1 for Spanish and for English.
ABLATIONS = {
    "word only": (_WORD, "71 / 20 / 31", "73 / 26 / 38"),
    "3-gram": (replace(_WORD, ngrams=3), "68 / 50 / 58", "67 / 45 / 54"),
    "7-gram": (replace(_WORD, ngrams=7), "68 / 50 / 58", "64 / 46 / 54"),
    "±1 context": (replace(_WORD, context=1), "76 / 26 / 39", "74 / 37 / 50"),
    "±3 context": (replace(_WORD, context=3), "70 / 28 / 40", "76 / 34 / 47"),
    "7-gram, ±1 context": (replace(_WORD, ngrams=7, context=1), "70 / 62 / 66", "71 / 49 / 58"),
    "the same, with length and position (the default)": (Templates(), "", ""),
}
TYPES = {
    "DATE": ("73 / 70 / 71", "75 / 75 / 75"),
    "EMAIL": ("50 / 13 / 20", "79 / 79 / 79"),
    "LOCATION": ("76 / 64 / 70", "71 / 62 / 66"),
    "MONEY": ("48 / 63 / 54", "81 / 71 / 76"),
    "ORGANIZATION": ("63 / 41 / 50", "65 / 39 / 49"),
    "PERCENT": ("89 / 99 / 94", "82 / 72 / 77"),
    "PERSON": ("75 / 60 / 66", "74 / 37 / 49"),
    "TELEPHONE": ("43 / 75 / 55", "50 / 13 / 20"),
    "TIME": ("65 / 75 / 70", "71 / 37 / 49"),
    "URL": ("66 / 80 / 72", "98 / 95 / 96"),
}
RITTER = {
    "company": "54 / 41 / 46",
    "facility": "60 / 33 / 43",
    "geo-loc": "66 / 53 / 59",
    "movie": "50 / 25 / 33",
    "musicartist": "75 / 37 / 50",
    "other": "46 / 29 / 36",
    "person": "75 / 54 / 63",
    "product": "50 / 36 / 42",
    "sportsteam": "88 / 70 / 78",
    "tvshow": "50 / 50 / 50",
}
FOLDS = 10


def tables(data: Path) -> Iterator[str]:
    """Markdown tables. The learning curve is also drawn to `CURVE`."""
    for experiment in (_ablations, _by_type, _ritter, _formal, _learning_curve, _languages, _crfsuite, _every_fold):
        yield experiment(data)


def _cell(score: Score) -> str:
    return " / ".join(f"{100 * value:.1f}" for value in (score.precision, score.recall, score.f1))


def _tally(model: NeritModel, test: Sequence[Example]) -> Tally:
    return counted(test, tagged(model, test))


@cache
def _tested(data: Path, name: str, templates: Templates) -> Tally:
    return _tally(train_nerit(corpus(data, name, "train"), Settings(templates)), corpus(data, name, "test"))


def _ablations(data: Path) -> str:
    rows = []
    for title, (templates, *papers) in ABLATIONS.items():
        spanish, english = (_cell(_tested(data, name, templates).micro()) for name in NERIT.values())
        rows.append([title, spanish, papers[0], english, papers[1]])
    return table("Features (Tables 2 and 3)", ["features", "Spanish", "paper", "English", "paper"], rows)


def _by_type(data: Path) -> str:
    scores = [_tested(data, name, Templates()).by_type() for name in NERIT.values()]
    rows = []
    for name, papers in TYPES.items():
        row = [name]
        for by_type, paper in zip(scores, papers, strict=True):
            score = by_type.get("PLACE" if name == "LOCATION" and "PLACE" in by_type else name, Score(0, 0, 0))
            row += [str(score.gold), _cell(score) if score.gold else "", paper]
        rows.append(row)
    header = ["type", "Spanish spans", "ours", "paper", "English spans", "ours", "paper"]
    return table("Types (Tables 4 and 5)", header, rows)


def _ritter(data: Path) -> str:
    posts = read_labels(data / "ritter" / "ner.txt")
    random.Random(0).shuffle(posts)
    tests, predictions, fold_scores = [], [], []
    is_found: dict[str, list[bool]] = {"in": [], "not in": []}
    for fold in range(FOLDS):
        test, train = posts[fold::FOLDS], [post for at, post in enumerate(posts) if at % FOLDS != fold]
        predicted = tagged(train_nerit(train, _tuned(train)), test)
        fold_scores.append(100 * counted(test, predicted).micro().f1)
        known = {post.text[span.start : span.end].lower() for post in train for span in post.spans}
        for post, spans in zip(test, predicted, strict=True):
            for span in post.spans:
                where = "in" if post.text[span.start : span.end].lower() in known else "not in"
                is_found[where].append(any(span[:3] == other[:3] for other in spans))
        tests += test
        predictions += predicted
    tally = counted(tests, predictions)
    by_word = counted(
        [replace(test, spans=_words_of(test.text, test.spans)) for test in tests],
        [_words_of(test.text, spans) for test, spans in zip(tests, predictions, strict=True)],
    )
    rows = [[name, str(score.gold), _cell(score), RITTER[name]] for name, score in tally.by_type().items()]
    rows += [
        ["all", str(tally.micro().gold), _cell(tally.micro()), "F1 54 (Ritter et al.: 51)"],
        ["all, worst and best fold", "", f"F1 {min(fold_scores):.1f} and {max(fold_scores):.1f}", ""],
        ["all, counted by word", str(by_word.micro().gold), _cell(by_word.micro()), ""],
        *(
            [f"names {where} the training folds", str(len(found)), f"recall {100 * sum(found) / len(found):.1f}", ""]
            for where, found in is_found.items()
        ),
    ]
    return table("Ritter's ten types (Tables 6 and 7)", ["type", "gold", "ours", "paper"], rows)


def _tuned(train: Sequence[Example]) -> Settings:
    """Entities are sparse here, so the loss for a miss is chosen on a quarter of the training folds."""
    inner, dev = train[len(train) // 4 :], train[: len(train) // 4]
    choices = (Settings(miss_loss=loss) for loss in (1.25, 2.0))
    return max(choices, key=lambda settings: _tally(train_nerit(inner, settings), dev).micro().f1)


def _words_of(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    tokens = Tokens(text)
    return tuple(Span(word, word + 1, span.type) for span in spans for word in range(*tokens.covering(*span[:2])))


def _formal(data: Path) -> str:
    names = {"PER": "PERSON", "LOC": "LOCATION", "GRP": "ORGANIZATION", "CORP": "ORGANIZATION"}
    names |= {name: name for name in names.values()}
    formal, tweets, test = (
        relabelled(corpus(data, name, split), names)
        for name, split in (("multiconer1-es", "train"), ("mitchell-es", "train"), ("mitchell-es", "test"))
    )
    formal_model = train_nerit(formal)
    runs = {
        f"{len(formal):,} Wikipedia sentences": (formal_model, test),
        f"{len(tweets):,} tweets": (train_nerit(tweets), test),
        "Wikipedia, tested on lower-cased tweets": (formal_model, _lowered(test)),
        "lower-cased tweets, tested on the same kind": (train_nerit(_lowered(tweets)), _lowered(test)),
        "Wikipedia, tested on Wikipedia": (formal_model, relabelled(corpus(data, "multiconer1-es", "dev"), names)),
    }
    rows = []
    for title, run in runs.items():
        tally = _tally(*run)
        rows.append([title, *(f"{100 * score.f1:.1f}" for score in tally.by_type().values()), _cell(tally.micro())])
    header = ["trained on", "LOCATION F1", "ORGANIZATION F1", "PERSON F1", "all"]
    return table("Formal Spanish against tweets (Figure 3)", header, rows)


def _lowered(examples: Sequence[Example]) -> list[Example]:
    """Letter by letter, so that offsets hold."""
    return [replace(each, text="".join(letter.lower()[0] for letter in each.text)) for each in examples]


def _learning_curve(data: Path) -> str:
    train, test = corpus(data, "mitchell-es", "train"), corpus(data, "mitchell-es", "test")
    sizes = [len(train) * tenths // 10 for tenths in range(1, 11)]
    scores = [100 * _tally(train_nerit(train[:size]), test).micro().f1 for size in sizes]
    plot_curve(sizes, scores, CURVE)
    row = ["F1", *(f"{score:.1f}" for score in scores)]
    return table("Spanish learning curve (Figure 4)", ["tweets", *(f"{size:,}" for size in sizes)], [row])


def _languages(data: Path) -> str:
    rows = [
        [
            title,
            f"{len(corpus(data, name, 'train')):,}",
            *(_cell(_tested(data, name, templates).micro()) for templates in (_WORD, Templates())),
        ]
        for title, name in (("Persian (ParsTwiNER)", "parstwiner"), ("Chinese (Weibo NER)", "weibo"))
    ]
    return table("Other languages", ["corpus", "training posts", "word only", "all five templates"], rows)


def _timed(work: Callable[[], Any], repeats: int = 1) -> tuple[Any, float]:
    """The result, and the least CPU time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


def _crfsuite(data: Path) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for language, name in NERIT.items():
            train, test = corpus(data, name, "train"), corpus(data, name, "test")
            tagged(train_nerit(train[:50]), test[:1])  # loads the compiled loops
            for scheme in ("bilou", "bio"):
                model, our_training = _timed(partial(train_nerit, train, Settings(scheme=scheme)))
                crf, its_training = _timed(partial(train_crf, train, scheme, Path(folder) / "model"))
                ours, our_tagging = _timed(partial(tagged, model, test), 5)
                its, its_tagging = _timed(partial(tag_crf, crf, test), 5)
                crf.close()
                scores = (f"{100 * counted(test, spans).micro().f1:.1f}" for spans in (ours, its))
                speeds = (f"{ratio:.1f}x" for ratio in (its_training / our_training, its_tagging / our_tagging))
                rows.append([language, scheme.upper(), *scores, *speeds])
    header = ["corpus", "scheme", "our F1", "crfsuite's F1", "our training speed", "our tagging speed"]
    return table("Beside python-crfsuite", header, rows)


def _every_fold(data: Path) -> str:
    """The English test fold is too small to settle a point of F1, so each of the nine takes its turn."""
    posts = [post for split in ("train", "dev", "test") for post in corpus(data, NERIT["English"], split)]
    size = len(posts) // 9
    folds = [posts[start : start + size] for start in range(0, 9 * size, size)]
    predictions: dict[str, list[list[list[Span]]]] = {"ours, BILOU": [], "crfsuite, BIO": []}
    with tempfile.TemporaryDirectory() as folder:
        for test in folds:
            train = [post for fold in folds if fold is not test for post in fold]
            crf = train_crf(train, "bio", Path(folder) / "model")
            predictions["ours, BILOU"].append(tagged(train_nerit(train), test))
            predictions["crfsuite, BIO"].append(tag_crf(crf, test))
            crf.close()
    rows = []
    for system, own in predictions.items():
        tallies = [*map(counted, folds, own), counted(posts[: 9 * size], chain.from_iterable(own))]
        rows.append([system, *(f"{100 * tally.micro().f1:.1f}" for tally in tallies)])
    return table("English F1, with each fold as the test", ["fold", *map(str, range(1, 10)), "all"], rows)
