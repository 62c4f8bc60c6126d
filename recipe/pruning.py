"""Cut a pretrained encoder down: fewer pieces, and narrower layers."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.training.neural.batches import pack, plan_batches
from namedrop.training.neural.network import Layer, Network
from namedrop.training.neural.samples import Sample

_SPECIAL_PIECES = 4


def prune_tokenizer(tokenizer: Tokenizer, uses: Counter[int], size: int) -> tuple[Tokenizer, list[int]]:
    """A Unigram tokenizer of `size` pieces, and their old ids.

    Every single character stays, so that every script can still be read. Most of the rest go
    by use in posts, and the others by the tokenizer's own frequencies, for languages that posts lack.
    """
    config = json.loads(tokenizer.to_str())
    pieces = config["model"]["vocab"]
    kept = {*range(_SPECIAL_PIECES), *(number for number, (piece, _) in enumerate(pieces) if len(piece) == 1)}
    by_use = [number for number, _ in uses.most_common() if number not in kept]
    kept.update(by_use[: (size - len(kept)) * 5 // 6])
    by_frequency = sorted(range(len(pieces) - 1), key=lambda number: -pieces[number][1])  # the last is <mask>
    kept.update([number for number in by_frequency if number not in kept][: size - len(kept)])
    old_ids = sorted(kept)
    config["model"]["vocab"] = [[pieces[number][0], round(pieces[number][1], 3)] for number in old_ids]
    config["added_tokens"] = []
    config["normalizer"] = None  # words are normalized before they get here
    return Tokenizer.from_str(json.dumps(config)), old_ids


def with_pieces(network: Network, rows: Tensor, **changes: float | str) -> Network:
    """A copy with another piece table and shape. Weights that no longer fit are new."""
    smaller = Network(replace(network.shape, pieces=len(rows), **changes))  # type: ignore[arg-type]
    sizes = {key: value.shape for key, value in smaller.state_dict().items()}
    state = network.state_dict() | {"pieces.weight": rows, "positions": network.positions[: smaller.shape.positions]}
    smaller.load_state_dict({key: value for key, value in state.items() if value.shape == sizes.get(key)}, strict=False)
    return smaller


@torch.no_grad()
def copy_busiest_parts(
    source: Network, target: Network, vocabulary: PieceVocabulary, samples: Sequence[Sample]
) -> None:
    """Fill narrower layers with the heads and neurons that move the state most, and the mean of the others."""
    pairs = cast("list[tuple[Layer, Layer]]", list(zip(source.layers, target.layers, strict=True)))
    seen: dict[nn.Module, list[Tensor]] = {part: [] for old, _ in pairs for part in (old.merge, old.narrow)}
    hooks = [part.register_forward_pre_hook(lambda part, given: seen[part].append(given[0])) for part in seen]
    for chosen in plan_batches(samples, vocabulary, 800, random.Random(0)):
        source.encode(*pack(chosen, vocabulary, torch.device("cpu"))[:2])
    for hook in hooks:
        hook.remove()
    for old, new in pairs:
        for inward, outward, group in (
            (("query", "key", "value"), "merge", target.shape.head_width),
            (("widen",), "narrow", 1),
        ):
            old_out, new_out = getattr(old, outward), getattr(new, outward)
            activity = torch.cat(seen[old_out])
            effects = (activity.var(0) * old_out.weight.square().sum(0)).view(-1, group).sum(1)
            busiest = effects.topk(new_out.in_features // group).indices
            kept = (busiest[:, None] * group + torch.arange(group)).flatten()
            for name in inward:
                getattr(new, name).weight.copy_(getattr(old, name).weight[kept])
                getattr(new, name).bias.copy_(getattr(old, name).bias[kept])
            new_out.weight.copy_(old_out.weight[:, kept])
            left = activity[:, kept].relu() if outward == "narrow" else activity[:, kept]
            new_out.bias.copy_(old_out(activity.mean(0)) - new_out.weight @ left.mean(0))
