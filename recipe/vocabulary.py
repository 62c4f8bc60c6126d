"""Give the two networks pieces, and the small one lexicon words, for every language."""

import random
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from namedrop.models.neural.model import NeuralModel, Tuning, load_neural
from namedrop.models.neural.vocabulary import PieceVocabulary, WordVocabulary
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.export import quantize
from namedrop.training.neural.network import Network
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.restore import restore
from namedrop.training.neural.rounding import pack_four_bit, unpack_four_bit
from namedrop.training.neural.samples import Sample
from recipe.checkpoints import save_network
from recipe.lexicon import choose_words, extend_lexicon
from recipe.mentions import Sources
from recipe.pieces import add_pieces, prune_tokenizer
from recipe.word_counts import word_shares

# Together they keep the network's file under 50 MB.
_NEW_PIECES = 28_000
_NEW_WORDS = 160_000
_LARGE_PIECES = 52_500  # what fits beside ten layers in 95 MB
_TAGS = 2 * len(NAME_TYPES) + 1


def extend_vocabulary(sources: Sources, work: Path) -> None:
    """Write `work/vocabulary`: the small network as it starts, with larger tables."""
    plan = sources.plan
    shares = word_shares(sources)
    network, _ = restore(work / "small")
    old = load_neural(work / "small").vocabulary
    assert isinstance(old, WordVocabulary)

    base, whole = load_pretrained(plan.small_base, _TAGS, layers=1)
    tokenizer = add_pieces(old.tokenizer, whole.tokenizer, shares, plan.scaled(_NEW_PIECES))
    ids, whole_ids = tokenizer.get_vocab(), whole.tokenizer.get_vocab()
    added = [whole_ids[piece] for piece in sorted(ids, key=ids.__getitem__) if ids[piece] >= old.blank]
    rows = network.pieces.weight
    pieces = torch.cat([rows[: old.blank], base.pieces.weight[added], rows[old.blank :]])

    new_words = choose_words(shares, old.lexicon, plan.scaled(_NEW_WORDS))
    reader = _large_with_every_piece(work / "large", plan.large_base, new_words)
    words, vectors = extend_lexicon(old.lexicon, network.lexicon.weight[1:].numpy(), new_words, shares, reader)
    lexicon = torch.cat([network.lexicon.weight[:1], torch.from_numpy(vectors)])
    save_network(work / "vocabulary", _with_tables(network, pieces, lexicon), WordVocabulary(tokenizer, words))


def choose_large_vocabulary(sources: Sources, work: Path) -> None:
    """Write `work/large-vocabulary`: the large network as it starts, with its pieces chosen over all languages."""
    base, whole = load_pretrained(sources.plan.large_base, _TAGS, layers=1)
    tokenizer, old_ids = prune_tokenizer(whole.tokenizer, word_shares(sources), sources.plan.scaled(_LARGE_PIECES))
    # The table is rounded to four bits first, so that training makes up for the rounding.
    rows = torch.from_numpy(unpack_four_bit(*pack_four_bit(base.pieces.weight[old_ids].numpy())))
    save_network(work / "large-vocabulary", _with_tables(restore(work / "large")[0], rows), PieceVocabulary(tokenizer))


def _large_with_every_piece(folder: Path, base_name: str, words: list[str]) -> NeuralModel:
    """Put back the pieces that were pruned from the large network. Its piece table was never trained."""
    base, vocabulary = load_pretrained(base_name, _TAGS, layers=1)
    network = _with_tables(restore(folder)[0], base.pieces.weight)
    samples = [Sample([word]) for word in random.Random(0).sample(words, min(len(words), 400))]
    return NeuralModel(quantize(network, vocabulary, samples), vocabulary, NAME_TYPES, Tuning())


def _with_tables(network: Network, pieces: Tensor, lexicon: Tensor | None = None) -> Network:
    tables = {"pieces.weight": pieces} | ({} if lexicon is None else {"lexicon.weight": lexicon})
    other = Network(replace(network.config, pieces=len(pieces), lexicon_rows=0 if lexicon is None else len(lexicon)))
    other.load_state_dict(network.state_dict() | tables)
    return other
