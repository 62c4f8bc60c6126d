"""Adapt a model to a user's labels, or train one from a pretrained encoder."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from namedrop.catalog.kinds import ANY_NAME, model_kind
from namedrop.errors import NamedropError
from namedrop.evaluation.scores import Tally
from namedrop.labels.example import Example
from namedrop.labels.names import closest_type
from namedrop.models.folder import check_model_target, locate_model
from namedrop.models.neural.model import NeuralModel, Tuning, load_neural
from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.text.span import PATTERN_TYPES, Span
from namedrop.text.tokens import Tokens
from namedrop.training.neural.dev_answers import DevAnswers
from namedrop.training.neural.export import quantize, save_model
from namedrop.training.neural.fit import Schedule, fit
from namedrop.training.neural.network import Network
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.rehearsal import rehearsal_samples
from namedrop.training.neural.restore import restore
from namedrop.training.neural.samples import Sample, in_windows
from namedrop.training.neural.user_samples import confident_samples, labelled_samples

_DEV_SHARE = 0.15
_LEAST_POSTS = 10
_LEAST_EPOCH = 250
_FEW_POSTS = 360
_LEAST_POSTS_SEEN = 3000
_VERIFIER_POSTS = 4000

_Draw = Callable[[random.Random], list[Sample]]


class Outcome(NamedTuple):
    """The dev scores before and after training, and the new model's threshold."""

    before: Tally | None
    after: Tally | None
    threshold: float


def adapt(
    examples: Sequence[Example],
    output: Path,
    *,
    dev: Sequence[Example] | None = None,
    model: str = "default",
    base: str | None = None,
    unlabelled: Sequence[str] = (),
    epochs: int | None = None,
    seed: int = 0,
) -> Outcome:
    """Train, choose thresholds on the dev posts (by default a share of the examples), and write the model."""
    check_model_target(output)
    examples, dev = _split(examples, dev, seed)
    old = load_neural(model)
    known = () if base else old.types
    examples, dev = _in_types(examples, known), _in_types(dev, known)
    labelled = sorted({span.type for example in examples for span in example.spans})
    if not labelled and (base or not any(example.judgements or example.rejected for example in examples)):
        raise NamedropError("the labels mark no names to learn: give some posts with spans or judgements")
    trainer = _Trainer(old, model, base, [*known, *(name for name in labelled if name not in known)], epochs, seed)
    samples = labelled_samples(examples, trainer.types, labelled, None if base else old)
    network, graph, adapted = trainer.train(samples)
    if unlabelled:
        held_out = {example.text for example in dev}
        added = confident_samples(adapted, [text for text in unlabelled if text not in held_out])
        print(f"Self-training on {len(added):,} of {len(unlabelled):,} unlabelled posts.", file=sys.stderr)
        network, graph, adapted = trainer.train(samples, added)

    answers = DevAnswers(adapted, dev, labelled)
    tuning = adapted.tuning = answers.best_tuning(with_boosts=bool(base))
    save_model(output, graph, network.config, adapted)
    before = None if base else DevAnswers(old, dev, labelled).tally(old.tuning)
    return Outcome(before, answers.tally(tuning), tuning.tag_threshold if labelled else tuning.find_threshold)


def _split(
    examples: Sequence[Example], dev: Sequence[Example] | None, seed: int
) -> tuple[list[Example], list[Example]]:
    """Split off dev posts. A post that is repeated is never on both sides."""
    texts = sorted({example.text for example in examples if Tokens(example.text).words})
    if len(texts) < _LEAST_POSTS:
        raise NamedropError(f"there are {len(texts)} distinct labelled posts: give at least {_LEAST_POSTS}")
    if dev is None:
        chosen = set(random.Random(seed).sample(texts, math.ceil(_DEV_SHARE * len(texts))))
        dev = [example for example in examples if example.text in chosen]
    held_out = {example.text for example in dev}
    if held_out.issuperset(texts):
        raise NamedropError("every labelled post is also a dev post: give other posts to --dev, or leave it out")
    return [example for example in examples if example.text not in held_out], list(dev)


def _in_types(examples: Sequence[Example], known: Sequence[str]) -> list[Example]:
    """Map labels to the model's types: PER is PERSON, but FILM is a new type. Dates stay with the patterns."""

    def own_type(label: str) -> str:
        is_narrower = model_kind(label) not in (ANY_NAME, "person", "place", "product")
        choices = [name for name in known if name.casefold() == label.casefold()] if is_narrower else known
        return closest_type(label, choices) or label

    def renamed(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(
            span._replace(type=own_type(span.type))
            for span in spans
            if not (known and closest_type(span.type, PATTERN_TYPES))
        )

    return [replace(example, spans=renamed(example.spans), rejected=renamed(example.rejected)) for example in examples]


class _Trainer:
    def __init__(
        self, old: NeuralModel, model: str, base: str | None, types: list[str], epochs: int | None, seed: int
    ) -> None:
        self.old, self.folder, self.base = old, locate_model(model), base
        self.types, self.epochs, self.seed = types, epochs, seed
        self.tags = 2 * len(types) + 1

    def train(self, samples: list[Sample], added: Sequence[Sample] = ()) -> tuple[Network, bytes, NeuralModel]:
        torch.manual_seed(self.seed)
        windows = [window for sample in samples for window in in_windows(sample)]
        extra = [window for sample in added for window in in_windows(sample)]

        def own(rng: random.Random) -> list[Sample]:
            return windows + rng.sample(extra, min(len(extra), 2 * len(windows)))

        network, vocabulary, rehearsed, four_bit = (
            self._from_base(own, len(windows)) if self.base else self._from_old(own, len(windows))
        )
        graph = quantize(network, vocabulary, windows[:2000] + rehearsed[:2000], four_bit=four_bit)
        tuning = Tuning() if self.base else self.old.tuning
        return network, graph, NeuralModel(graph, vocabulary, self.types, tuning, self.old.decision, self.old.particles)

    def _from_old(self, own: _Draw, posts: int) -> tuple[Network, PieceVocabulary, list[Sample], bool]:
        network, four_bit = restore(self.folder)
        network = _with_tags(network, self.tags)
        is_small = bool(network.config.lexicon_rows)
        # A few posts are repeated, or the rehearsal that keeps the old types would drown them.
        repeats = math.ceil(_LEAST_EPOCH / posts)
        posts *= repeats
        epochs = self.epochs or (max(6, _LEAST_POSTS_SEEN // posts) if is_small else 3)
        each_epoch = 2 * posts if is_small else posts
        rehearsed = _rehearse(self.old, epochs * each_epoch, self.tags, self.seed)
        # A higher rate learns a new type better, but over many steps it takes the old types' rare names for it.
        rate = min(max(7e-5 * math.sqrt(_FEW_POSTS / posts), 4e-5), 7e-5) if is_small else 4e-5
        schedule = Schedule(epochs, rate, head_rate=1e-3, positions=600, seed=self.seed)
        fit(
            network,
            self.old.vocabulary,
            lambda rng: own(rng) * repeats + rng.sample(rehearsed, min(len(rehearsed), each_epoch)),
            schedule,
        )
        return network, self.old.vocabulary, rehearsed, four_bit

    def _from_base(self, own: _Draw, posts: int) -> tuple[Network, PieceVocabulary, list[Sample], bool]:
        assert self.base is not None
        network, vocabulary = load_pretrained(self.base, self.tags)
        epochs = self.epochs or min(max(3, _LEAST_POSTS_SEEN // posts), 20)
        fit(network, vocabulary, own, Schedule(epochs, 8e-5, positions=500, seed=self.seed))
        # A new encoder has no verifier yet. It learns the old model's, with the tagger left as it is.
        rehearsed = _rehearse(self.old, _VERIFIER_POSTS, None, self.seed)
        judged = [replace(sample, allowed=None) for sample in own(random.Random(self.seed)) if sample.verdicts]
        schedule = Schedule(head_rate=2e-3, frozen_layers=network.config.layers, positions=300, seed=self.seed)
        fit(network, vocabulary, lambda _: rehearsed + judged, schedule)
        return network, vocabulary, rehearsed, False


def _rehearse(old: NeuralModel, count: int, tags: int | None, seed: int) -> list[Sample]:
    return [
        window for sample in rehearsal_samples(old, count, tags, random.Random(seed)) for window in in_windows(sample)
    ]


@torch.no_grad()
def _with_tags(network: Network, tags: int) -> Network:
    """Widen the taggers. New tags start as an average name's, a little less likely."""
    wider = Network(replace(network.config, tags=tags))
    state = network.state_dict()
    for part in [name for name in state if "tagger." in name]:
        pair = state[part][1:].unflatten(0, (-1, 2)).mean(0) - int(part.endswith("bias"))
        state[part] = torch.cat([state[part], *[pair] * ((tags - network.config.tags) // 2)])
    wider.load_state_dict(state)
    return wider
