"""The encoder with its two heads, in trainable form."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from namedrop.catalog.kinds import KINDS
from namedrop.models.neural.facts import FACT_ROWS

VERIFIER_WIDTH = 256


@dataclass(frozen=True)
class Shape:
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


class Layer(nn.Module):
    """A BERT layer."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.activation = functional.gelu if shape.activation == "gelu" else functional.relu
        attention = shape.heads * shape.head_width
        self.query = nn.Linear(shape.width, attention)
        self.key = nn.Linear(shape.width, attention)
        self.value = nn.Linear(shape.width, attention)
        self.merge = nn.Linear(attention, shape.width)
        self.merge_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.widen = nn.Linear(shape.width, shape.inner)
        self.narrow = nn.Linear(shape.inner, shape.width)
        self.narrow_norm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            part(states).unflatten(2, (self.heads, -1)).transpose(1, 2) for part in (self.query, self.key, self.value)
        )
        # Spelled out, because the fused kernel's backward pass is slow on short texts on a CPU.
        weights = (query @ key.transpose(2, 3) * query.shape[-1] ** -0.5 + padding).softmax(-1)
        states = self.merge_norm(states + self.merge((weights @ value).transpose(1, 2).flatten(2)))
        output: Tensor = self.narrow_norm(states + self.narrow(self.activation(self.widen(states))))
        return output


def _frozen_table(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(rows, width, sparse=True, _weight=torch.zeros(rows, width), _freeze=True)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = _frozen_table(shape.pieces, shape.width)
        self.positions = nn.Parameter(torch.zeros(shape.positions, shape.width))
        if shape.lexicon_rows:
            self.lexicon = _frozen_table(shape.lexicon_rows, shape.lexicon_width)
            self.lexicon_widen = nn.Linear(shape.lexicon_width, shape.width)
        self.input_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.tagger = nn.Linear(shape.width, shape.tags)
        self.facts = nn.Parameter(torch.zeros(FACT_ROWS, VERIFIER_WIDTH))
        self.verifier_in = nn.Linear(4 * shape.width, VERIFIER_WIDTH)
        self.verifier_out = nn.Linear(VERIFIER_WIDTH, len(KINDS))

    def encode(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """States for a batch of `ids[post, position, slot]`."""
        if self.shape.lexicon_rows:
            states = self.pieces(ids[..., :-1]).sum(2) + self.lexicon_widen(self.lexicon(ids[..., -1]))
        else:
            states = self.pieces(ids[..., 0])
        states = self.input_norm(states + self.positions[: ids.shape[1]])
        padding = (torch.arange(ids.shape[1], device=ids.device) >= lengths[:, None])[:, None, None] * -1e4
        for layer in self.layers:
            states = layer(states, padding)
        output: Tensor = states
        return output

    def verify(self, states: Tensor, anchors: Tensor, facts: Tensor) -> Tensor:
        """A logit for each candidate. `anchors` count positions through the whole batch."""
        context = self.verifier_in(states.flatten(0, 1)[anchors].flatten(1))
        logits = self.verifier_out(functional.relu(context + self.facts[facts].sum(1))).float()
        # Column 0 says "a name", and each other column adds what is special to its kind.
        kinds = facts[:, :1]
        output: Tensor = (logits[:, :1] + logits.gather(1, kinds) * (kinds > 0))[:, 0]
        return output
