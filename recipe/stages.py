"""The recipe's stages. Each leaves one thing in the work folder, and is passed over if that is there."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from namedrop.files import atomic_file
from namedrop.models.neural.model import load_neural
from recipe.corpora.unlabelled import read_unlabelled
from recipe.distil import GOLD_MIX, posts_to_label
from recipe.gold import training_examples
from recipe.labelling import SHIFTS_FILE, label_posts
from recipe.lexicon import choose_words, word_vectors
from recipe.mentions import Sources
from recipe.networks import train_large, train_student
from recipe.shipped import finish_accurate, finish_default
from recipe.teachers import TEACHERS, export_teacher, train_tagging, train_verifying
from recipe.verifier import blend, learn_lists


class Stage(NamedTuple):
    name: str
    product: str
    run: Callable[[Sources, Path, int], None]


def stages() -> Iterator[Stage]:
    for name in TEACHERS:
        yield Stage(f"{name}-tagging", f"{name}-tagging.safetensors", partial(train_tagging, name))
        yield Stage(f"{name}-verifying", f"{name}-verifying.safetensors", partial(train_verifying, name))
        yield Stage(f"{name}-int8", name, partial(export_teacher, name))
        yield Stage(f"{name}-labels", f"{name}-labels/{SHIFTS_FILE}", partial(_label, name))
    yield Stage("lexicon", "lexicon.npz", _build_lexicon)
    yield Stage("student", "student", train_student)
    yield Stage("large", "large", train_large)
    yield Stage("lists", "lists", learn_lists)
    yield Stage("blend", "blend", blend)
    yield Stage("default", "default", finish_default)
    yield Stage("accurate", "accurate", finish_accurate)


def _label(name: str, sources: Sources, work: Path, _seed: int) -> None:
    label_posts(load_neural(work / name), posts_to_label(sources, name), sources, work / f"{name}-labels")


def _build_lexicon(sources: Sources, work: Path, _seed: int) -> None:
    words = choose_words(
        [
            *(post.text for post in read_unlabelled(sources.data)),
            *(example.text for name in GOLD_MIX for example in training_examples(sources.data, name)),
            *(post.text for group in sources.groups for post in group.posts),
            *(entry.name for entries in sources.catalogs.values() for entry in entries),
        ]
    )
    vectors = word_vectors(words, *(load_neural(work / name) for name in TEACHERS))
    with atomic_file(work / "lexicon.npz") as path, path.open("wb") as file:
        np.savez(file, words=np.array("\n".join(words)), vectors=vectors)
