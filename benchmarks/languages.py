"""F1 for every language that has a test, beside spaCy's model for that language. Prints Markdown tables."""

import argparse
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from babel import Locale

from benchmarks import peers
from benchmarks.accuracy import f1, table, tagged
from namedrop import Recognizer
from namedrop.evaluation.protocol import SHARED_TYPES
from namedrop.labels.example import Example
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens
from recipe.corpora.labelled import CORPORA, with_open_types
from recipe.corpora.splits import labelled_types, language_of, read_split
from recipe.corpora.tagged import TAGGED

MOST_POSTS = 500
LEAST_NAMES = 30
IN_LATIN_LETTERS = {
    "hi-en": "Hindi, in Latin letters",
    "ar-Latn": "Arabic, in Latin letters",
    "ta": "Tamil, mostly in Latin letters",
}
WITH_PARTICLES = ("ar", "he", "ko")


def tests(data: Path, split: str) -> dict[str, list[Example]]:
    """Return a sample of each test that has enough names. The English corpora have tables of their own."""
    samples = {}
    for name in (*CORPORA, *TAGGED):
        if set(SHARED_TYPES) <= set(labelled_types(name)) and (name in TAGGED or language_of(name) != "en"):
            examples = read_split(data, name, split)
            examples = [*map(with_open_types, random.Random(0).sample(examples, min(len(examples), MOST_POSTS)))]
            if sum(span.type in SHARED_TYPES for example in examples for span in example.spans) >= LEAST_NAMES:
                samples[name] = examples
    return samples


def in_whole_words(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Widen spans to whole words, since the corpora and the systems differ on particles and hashtags."""
    tokens = Tokens(text)
    covered = ((tokens.covering(span.start, span.end), span.type) for span in spans)
    return tuple(Span(*tokens.span(first, stop), label) for (first, stop), label in covered if first < stop)


def whole_word_f1(examples: list[Example], found) -> str:
    gold = [replace(example, spans=in_whole_words(example.text, example.spans)) for example in examples]
    spans = [in_whole_words(example.text, own) for example, own in zip(examples, found, strict=True)]
    return f1(gold, spans, SHARED_TYPES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--models", nargs="*", default=["default"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the peers' answers between runs")
    options = parser.parse_args()
    recognizers = [Recognizer(model=model) for model in options.models]
    rows, exact = [], []
    for name, examples in tests(options.data, options.split).items():
        code, texts = language_of(name), [example.text for example in examples]
        language = IN_LATIN_LETTERS.get(code) or Locale(code).english_name
        title = "model-labelled posts" if name in TAGGED else name
        peer = peers.BY_LANGUAGE.get(code, peers.MULTILINGUAL)
        rival = "" if options.no_peers else whole_word_f1(examples, peers.tag(peer, texts, options.keep))
        found = [tagged(recognizer, texts) for recognizer in recognizers]
        mark = "*" if rival and peer == peers.MULTILINGUAL else ""
        rows.append([language, title, len(examples), rival + mark, *(whole_word_f1(examples, own) for own in found)])
        if name in TAGGED and code in WITH_PARTICLES:
            exact.append([language, *(f1(examples, own, SHARED_TYPES) for own in found)])
    table("By language", ["language", "test", "posts", "spaCy", *options.models], sorted(rows))
    table("To the letter, without particles", ["language", *options.models], exact)


if __name__ == "__main__":
    main()
