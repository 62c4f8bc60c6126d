"""Train from a pretrained encoder on WNUT17 and TweetNER7, and score as their papers do.

That is the micro F1 of exact spans of the published tokens, over each corpus's own types, with nothing left out.
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.accuracy import table, tagged
from namedrop import Recognizer
from namedrop.evaluation.scores import Tally
from namedrop.training.neural.adapt import adapt
from recipe.corpora.labelled import CORPORA

PUBLISHED = {"wnut17": 59.3, "tweetner7": 66.5}


def as_published(data: Path, name: str, split: str):
    """A lone @ or # stays a token of its own."""
    [file] = CORPORA[name].splits[split]
    return list(CORPORA[name].reader(data / file, signs=""))


def in_tokens(text: str, spans, types) -> set[tuple[int, int, str]]:
    return {
        (text.count(" ", 0, span.start), text.count(" ", 0, span.end), span.type)
        for span in spans
        if span.type in types
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--base", default="FacebookAI/roberta-base")
    parser.add_argument("--corpora", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    parser.add_argument("--epochs", type=int)
    options = parser.parse_args()
    rows = []
    for name in options.corpora:
        train, dev, test = (as_published(options.data, name, split) for split in ("train", "dev", "test"))
        types = {span.type for example in train for span in example.spans}
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            adapt(train, Path(folder, "model"), dev=dev, base=options.base, epochs=options.epochs)
            minutes = (time.perf_counter() - start) / 60
            found = tagged(Recognizer(model=Path(folder, "model")), [example.text for example in test])
        tally = Tally()
        for example, entities in zip(test, found, strict=True):
            tally.add(*(in_tokens(example.text, spans, types) for spans in (example.spans, entities)))
        score = tally.micro()
        figures = (f"{100 * value:.1f}" for value in (score.precision, score.recall, score.f1))
        rows.append([name, f"{minutes:.0f}", *figures, PUBLISHED[name]])
    table(f"Trained from {options.base}", ["test", "minutes", "precision", "recall", "F1", "published"], rows)


if __name__ == "__main__":
    main()
