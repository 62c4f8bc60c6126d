"""The encoder with its two heads, in trainable form."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from namedrop.catalog.kinds import KINDS
from namedrop.models.neural.facts import FACT_ROWS

VERIFIER_WIDTH = 256


@dataclass(frozen=True)
class NetworkConfig:
    """A network's sizes. A model's manifest stores them under these names."""

    pieces: int
    positions: int
    width: int
    layers: int
    heads: int
    head_width: int
    inner: int
    tags: int
    activation: str = "gelu"
    epsilon: float = 1e-12
    lexicon_rows: int = 0
    lexicon_width: int = 0
    deep_layers: int = 0
    """How many of the last layers work only on the words that may be in a name. The others stay as context."""
    least_chance: float = 0.0
    """The early tagger sends a word through those layers if it has this chance of being in a name."""


class Encoded(NamedTuple):
    """A row for each position, counted through the whole batch."""

    states: Tensor
    tags: Tensor
    is_deep: Tensor
    early_tags: Tensor
    """What was said before the deep layers. The tags are logits."""


class Layer(nn.Module):
    """A BERT layer. `widen` and `narrow` are its feed-forward part. Model folders store weights under these names."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.activation = functional.gelu if config.activation == "gelu" else functional.relu
        attention = config.heads * config.head_width
        self.query = nn.Linear(config.width, attention)
        self.key = nn.Linear(config.width, attention)
        self.value = nn.Linear(config.width, attention)
        self.merge = nn.Linear(attention, config.width)
        self.merge_norm = nn.LayerNorm(config.width, config.epsilon)
        self.widen = nn.Linear(config.width, config.inner)
        self.narrow = nn.Linear(config.inner, config.width)
        self.narrow_norm = nn.LayerNorm(config.width, config.epsilon)

    def forward(self, states: Tensor, padding: Tensor, chosen: Tensor | None = None) -> Tensor:
        """Return new states for the `chosen` rows, by default all. They attend to every word of their post."""
        own = states if chosen is None else states[chosen]
        queries = self.query(own)
        if chosen is not None:
            queries = queries.new_zeros(len(states), queries.shape[1]).index_copy(0, chosen, queries)
        query, key, value = (
            part.view(len(padding), padding.shape[-1], self.heads, -1).transpose(1, 2)
            for part in (queries, self.key(states), self.value(states))
        )
        # Spelled out, because the fused kernel's backward pass is slow on short texts on a CPU.
        weights = (query @ key.transpose(2, 3) * query.shape[-1] ** -0.5 + padding).softmax(-1)
        attended = (weights @ value).transpose(1, 2).reshape(len(states), -1)
        own = self.merge_norm(own + self.merge(attended if chosen is None else attended[chosen]))
        output: Tensor = self.narrow_norm(own + self.narrow(self.activation(self.widen(own))))
        return output if chosen is None else states.index_copy(0, chosen, output)


def _frozen_table(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(rows, width, sparse=True, _weight=torch.zeros(rows, width), _freeze=True)


class Network(nn.Module):
    """A transformer encoder with a tagger for words, and a verifier for catalog candidates."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.pieces = _frozen_table(config.pieces, config.width)
        self.positions = nn.Parameter(torch.zeros(config.positions, config.width))
        if config.lexicon_rows:
            self.lexicon = _frozen_table(config.lexicon_rows, config.lexicon_width)
            self.lexicon_widen = nn.Linear(config.lexicon_width, config.width)
        self.input_norm = nn.LayerNorm(config.width, config.epsilon)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))
        self.tagger = nn.Linear(config.width, config.tags)
        if config.deep_layers:
            self.early_tagger = nn.Linear(config.width, config.tags)
        self.facts = nn.Parameter(torch.zeros(FACT_ROWS, VERIFIER_WIDTH))
        self.verifier_in = nn.Linear(4 * config.width, VERIFIER_WIDTH)
        self.verifier_out = nn.Linear(VERIFIER_WIDTH, len(KINDS))

    def encode(self, ids: Tensor, lengths: Tensor, jitter: float = 0.0) -> Encoded:
        """Read `ids[post, position, slot]`. With `jitter`, words near the least chance go deep at random."""
        if self.config.lexicon_rows:
            states = self.pieces(ids[..., :-1]).sum(2) + self.lexicon_widen(self.lexicon(ids[..., -1]))
        else:
            states = self.pieces(ids[..., 0])
        states = self.input_norm(states + self.positions[: ids.shape[1]]).flatten(0, 1)
        places = torch.arange(ids.shape[1], device=ids.device)
        padding = (places >= lengths[:, None])[:, None, None] * -1e4
        shallow = self.config.layers - self.config.deep_layers
        for layer in self.layers[:shallow]:
            states = layer(states, padding)
        if not self.config.deep_layers:
            tags = self.tagger(states)
            return Encoded(states, tags, torch.zeros_like(tags[:, 0], dtype=torch.bool), tags)

        early_tags = self.early_tagger(states)
        chances = 1 - early_tags.detach().float().softmax(-1)[:, 0]
        if jitter:
            chances *= (jitter * torch.randn_like(chances)).exp()
        is_deep = (chances > self.config.least_chance) & ((places > 0) & (places < lengths[:, None])).flatten()
        chosen = is_deep.nonzero()[:, 0]
        for layer in self.layers[shallow:]:
            states = layer(states, padding, chosen)
        return Encoded(states, early_tags.index_copy(0, chosen, self.tagger(states[chosen])), is_deep, early_tags)

    def verify(self, states: Tensor, anchors: Tensor, facts: Tensor) -> Tensor:
        """Return a logit for each candidate. `anchors` count positions through the whole batch."""
        context = self.verifier_in(states[anchors].flatten(1))
        logits = self.verifier_out(functional.relu(context + self.facts[facts].sum(1))).float()
        # Column 0 says "a name", and each other column adds what is special to its kind.
        kinds = facts[:, :1]
        output: Tensor = (logits[:, :1] + logits.gather(1, kinds) * (kinds > 0))[:, 0]
        return output
