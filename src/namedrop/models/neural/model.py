"""Run the encoder and its two heads."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain, compress
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from namedrop.errors import NamedropError
from namedrop.models.base import Prediction, Query, Reasons
from namedrop.models.decision.features import Beliefs
from namedrop.models.decision.screen import SCREEN_FILE, Screen, with_rejected
from namedrop.models.decision.stage import DECISION_FILE, Decision
from namedrop.models.folder import DEFAULT_FOLDER, load_model
from namedrop.models.neural.decode import Floats, decode
from namedrop.models.neural.facts import ANCHORS, FACTS, anchor_positions, candidate_facts
from namedrop.models.neural.hashtags import HashtagReader
from namedrop.models.neural.particles import PARTICLES_FILE, Particles
from namedrop.models.neural.separators import separate_names
from namedrop.models.neural.vocabulary import WINDOW, PieceVocabulary, WordVocabulary
from namedrop.models.neural.windows import window_of, windows
from namedrop.text.span import Span
from namedrop.text.tokens import Tokens, is_handle, is_link

GRAPH_FILE, TOKENIZER_FILE, LEXICON_FILE = "model.onnx", "tokenizer.json", "lexicon.txt"

_BATCH_POSITIONS = 512  # its activations fit the processor's cache
_OTHER_TYPES = 0.2  # up to 0.3, F1 on the dev splits hardly changes
_ID_BYTES = 4
_COLUMNS = 1 + ANCHORS + FACTS
_ALL = slice(None)
_NO_CANDIDATES = {"anchors": np.zeros((1, ANCHORS), np.int32), "fact_rows": np.zeros((1, FACTS), np.int32)}


@dataclass(frozen=True)
class Tuning:
    """What is chosen on dev data once the weights are fixed. A calibration is a slope and a shift of the logit."""

    boosts: Sequence[float] = (1.0, 1.0)
    tag_calibration: Sequence[float] = (1.0, 0.0)
    tag_threshold: float = 0.35
    find_threshold: float = 0.5


class Outputs(NamedTuple):
    """The network's raw answers, for all words and all candidates in the order of their queries."""

    probabilities: Floats
    beliefs: Beliefs
    states: Floats | None


class _Reading(NamedTuple):
    """One window of one post."""

    ids: bytes
    heads: Sequence[int]
    kept: slice
    candidates: "array[int] | None"
    """For each: its number among all candidates, its four anchors, and its facts."""


class NeuralModel:
    """An ONNX network with the small fitted stages around it."""

    uses_patterns = True

    def __init__(
        self,
        graph: Path | bytes,
        vocabulary: PieceVocabulary,
        types: Sequence[str],
        tuning: Tuning,
        decision: Decision | None = None,
        particles: Particles | None = None,
        screen: Screen | None = None,
    ) -> None:
        """Open the network.

        Without a `decision` stage of its own, it takes the default model's. Without `particles`, as in format 1, its
        spans are whole words as the tagger marks them. Without a `screen`, the network judges every candidate.
        """
        options = onnxruntime.SessionOptions()
        # With no thread pool, a session survives a fork. More cores come from more processes or threads.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC  # it is fused already
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.vocabulary = vocabulary
        self.types = tuple(types)
        self.tuning = tuning
        self.decision = decision or Decision.load(DEFAULT_FOLDER / DECISION_FILE)
        self.particles = particles
        self.screen = screen
        self._hashtags = HashtagReader(self._tag_words)

    @property
    def tag_threshold(self) -> float:
        """The lowest score of a tagged span that is kept."""
        return self.tuning.tag_threshold

    @property
    def find_threshold(self) -> float:
        """The lowest score of a catalog mention."""
        return self.tuning.find_threshold

    def predict(self, queries: Sequence[Query], *, tag: bool, explain: bool = False) -> list[Prediction]:
        """Score the candidates and, if `tag`, find the open entities."""
        if self.screen is None:
            return self._predict(queries, tag, explain)
        passed = [self.screen.passes(query) if query.candidates else () for query in queries]
        asked = [
            query if all(flags) else query._replace(candidates=[*compress(query.candidates, flags)])
            for query, flags in zip(queries, passed, strict=True)
        ]
        return [
            prediction if all(flags) else with_rejected(prediction, flags, explain=explain)
            for prediction, flags in zip(self._predict(asked, tag, explain), passed, strict=True)
        ]

    def _predict(self, queries: Sequence[Query], tag: bool, explain: bool) -> list[Prediction]:
        predictions = self.interpret(queries, self.run(queries, tag=tag), self.tuning, explain=explain)
        if tag and self.particles:
            posts, spans = [query.tokens for query in queries], [each.spans for each in predictions]
            self._hashtags.add_names(posts, spans, self.tag_threshold)
        return predictions

    def _tag_words(self, posts: list[Tokens]) -> list[list[Span]]:
        queries = [*map(Query, posts)]
        return [each.spans for each in self.interpret(queries, self.run(queries), self.tuning)]

    def interpret(
        self, queries: Sequence[Query], outputs: Outputs, tuning: Tuning, *, explain: bool = False
    ) -> list[Prediction]:
        """Turn the network's answers into scores for the candidates, and into spans."""
        scores: list[float] = []
        reasons: list[Reasons] = []
        if len(outputs.beliefs.logits):
            scores, reasons = self.decision.decide(queries, outputs.beliefs, self.types, explain=explain)
        predictions, taken = [], 0
        for query in queries:
            own = slice(taken, taken := taken + len(query.candidates))
            predictions.append(Prediction([], scores[own], reasons[own]))
        if len(outputs.probabilities):
            for post, span in self._spans([query.tokens for query in queries], outputs.probabilities, tuning):
                predictions[post].spans.append(span)
        return predictions

    def _spans(self, posts: list[Tokens], probabilities: Floats, tuning: Tuning) -> Iterator[tuple[int, Span]]:
        if self.particles:
            probabilities = separate_names(probabilities, posts, self.types)
        lengths = [len(tokens.words) for tokens in posts]
        other_types = _OTHER_TYPES if self.particles else 0.0
        spans = decode(probabilities, lengths, tuning.boosts, tuning.tag_calibration, other_types)
        for post, first, stop, kind, score in spans:
            tokens, label = posts[post], self.types[kind]
            if _can_be_name(tokens, first, stop):
                start, end = tokens.span(first, stop)
                before, after = self.particles.cut(tokens.text[start:end], label) if self.particles else (0, 0)
                yield post, Span(start + before, end - after, label, score)

    def run(self, queries: Sequence[Query], *, tag: bool = True, states: bool = False) -> Outputs:
        """Run the network. Without `tag`, it reads only the windows that hold a candidate."""
        readings = list(self._readings(queries, tag))
        count, tags = sum(len(query.candidates) for query in queries), 2 * len(self.types) + 1
        beliefs = Beliefs(*(np.zeros(shape, np.float32) for shape in (count, count, (count, ANCHORS, tags))))
        wanted = ["probabilities", "states"] if states else ["probabilities"]
        answers, offsets, done = [], [0] * len(readings), 0
        for batch, length in self._batches(readings):
            answers.append(self._run_batch([readings[number] for number in batch], length, wanted, beliefs))
            for number in batch:
                offsets[number], done = done, done + length
        if not (tag and readings):
            return Outputs(np.zeros((0, tags), np.float32), beliefs, None)
        heads = [reading.heads[reading.kept] for reading in readings]
        words = np.fromiter(chain.from_iterable(heads), np.intp) + np.array(offsets).repeat([*map(len, heads)])
        probabilities, *hidden = (np.concatenate(parts)[words] for parts in zip(*answers, strict=True))
        return Outputs(probabilities, beliefs, hidden[0] if states else None)

    def _batches(self, readings: list[_Reading]) -> Iterator[tuple[list[int], int]]:
        """Yield the numbers of the readings in each batch, and their length in positions.

        Only windows of one length share a batch. With no padding, a result cannot depend on its batch.
        """
        by_length: dict[int, list[int]] = defaultdict(list)
        position_bytes = _ID_BYTES * self.vocabulary.slots
        for number, reading in enumerate(readings):
            by_length[len(reading.ids) // position_bytes].append(number)
        for length, numbers in by_length.items():
            batches = ceil(len(numbers) * length / _BATCH_POSITIONS)
            size = ceil(len(numbers) / batches)
            for start in range(0, len(numbers), size):
                yield numbers[start : start + size], length

    def _run_batch(self, batch: list[_Reading], length: int, wanted: list[str], beliefs: Beliefs) -> list[Floats]:
        """Return the `wanted` outputs with a row for each position, and fill in the batch's part of `beliefs`."""
        ids = np.frombuffer(b"".join([reading.ids for reading in batch]), np.int32).reshape(len(batch), length, -1)
        asking = [(row, reading.candidates) for row, reading in enumerate(batch) if reading.candidates]
        if not asking:
            outputs = self._session.run(wanted, {"ids": ids, **_NO_CANDIDATES})
            return [output.reshape(len(batch) * length, -1) for output in outputs]
        table = np.frombuffer(b"".join([own for _, own in asking]), np.int32).reshape(-1, _COLUMNS)
        numbers, own_anchors, facts = table[:, 0], table[:, 1:-FACTS], table[:, -FACTS:]
        shifts = np.repeat([row * length for row, _ in asking], [len(own) // _COLUMNS for _, own in asking])
        anchors = own_anchors + shifts[:, None].astype(np.int32)
        # The verifier is asked twice: with the candidate's kind, which is its first fact, and with none.
        fact_rows = np.concatenate([facts, facts])
        fact_rows[len(facts) :, 0] = 0
        inputs = {"ids": ids, "anchors": np.concatenate([anchors, anchors]), "fact_rows": fact_rows}
        logits, *outputs = self._session.run(["logits", *wanted], inputs)
        rows: list[Floats] = [output.reshape(len(batch) * length, -1) for output in outputs]
        beliefs.logits[numbers], beliefs.name_logits[numbers] = logits.reshape(2, -1)
        is_word = own_anchors[:, :, None] > 0
        beliefs.tags[numbers] = rows[0][anchors] * is_word
        return rows

    def _readings(self, queries: Sequence[Query], tag: bool) -> Iterator[_Reading]:
        encode, heads_of = self.vocabulary.encode, self.vocabulary.heads
        number = 0
        for tokens, candidates, _, _ in queries:
            words = tokens.words
            if not candidates and not (tag and words):
                continue
            if not candidates and len(words) <= WINDOW:
                yield _Reading(encode(words), heads_of(words), _ALL, None)
                continue
            parts = windows(len(words))
            heads = [heads_of(words[part.first : part.stop]) for part in parts]
            asked = [array("i") for _ in parts]
            for candidate in candidates:
                first, stop = candidate.first, candidate.stop
                which = 0
                if len(parts) > 1:
                    which = window_of((first + stop) // 2, len(parts))
                    first, stop = max(first - parts[which].first, 0), min(stop - parts[which].first, len(heads[which]))
                facts = candidate_facts(candidate, tokens.text[candidate.start : candidate.end], words)
                asked[which].extend((number, *anchor_positions(first, stop, heads[which]), *facts))
                number += 1
            for part, own_heads, own_candidates in zip(parts, heads, asked, strict=True):
                if tag or own_candidates:
                    yield _Reading(encode(words[part.first : part.stop]), own_heads, part.kept, own_candidates)


def _can_be_name(tokens: Tokens, first: int, stop: int) -> bool:
    words = tokens.words[first:stop]
    if all(map(str.isalnum, words)):
        return True
    return any(map(str.isalnum, "".join(words))) and not any(is_handle(word) or is_link(word) for word in words)


def load_vocabulary(folder: Path) -> PieceVocabulary:
    """Read a folder's tokenizer and, if it has one, its lexicon."""
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    if (folder / LEXICON_FILE).exists():
        return WordVocabulary(tokenizer, (folder / LEXICON_FILE).read_bytes().decode().split("\n"))
    return PieceVocabulary(tokenizer)


def load_parts(
    folder: Path, settings: dict[str, Any]
) -> tuple[Path, PieceVocabulary, list[str], Tuning, Decision | None, Particles | None]:
    """Read a network's folder. In format 1, the default decision stage takes the place of the table of shifts."""
    tuning = Tuning(**{field.name: settings["tuning"][field.name] for field in fields(Tuning)})
    decision = Decision.load(folder / DECISION_FILE) if (folder / DECISION_FILE).exists() else None
    particles = Particles.load(folder / PARTICLES_FILE) if (folder / PARTICLES_FILE).exists() else None
    return folder / GRAPH_FILE, load_vocabulary(folder), settings["types"], tuning, decision, particles


def load(folder: Path, settings: dict[str, Any]) -> NeuralModel:
    """Load a network with everything in its folder."""
    screen = Screen.load(folder / SCREEN_FILE) if (folder / SCREEN_FILE).exists() else None
    return NeuralModel(*load_parts(folder, settings), screen)


def load_neural(name: str | Path) -> NeuralModel:
    """Load a model as `load_model` does, and refuse one that is not a network."""
    model = load_model(name)
    if not isinstance(model, NeuralModel):
        raise NamedropError(f"{name} is not a neural model: adapt the default one, or use that model's own --engine")
    return model
