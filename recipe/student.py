"""The default model's starting point: a few layers of a small multilingual encoder, over whole words."""

from collections import Counter
from collections.abc import Sequence

import torch

from namedrop.models.neural.vocabulary import SHAPES, WINDOW, WordVocabulary, spoken_form
from namedrop.text.span import NAME_TYPES
from namedrop.training.neural.network import Network
from namedrop.training.neural.pretrained import load_pretrained
from namedrop.training.neural.samples import Floats, Sample
from recipe.pruning import copy_busiest_parts, prune_tokenizer, with_pieces

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_PIECES = 44_000
# The most that leaves room for 2.5 times the speed of spaCy's small pipeline on a processor without VNNI.
_LAYERS = 5
_FORM: dict[str, float | str] = {"heads": 5, "inner": 384, "activation": "relu", "deep_layers": 3, "least_chance": 0.05}


def new_student(samples: Sequence[Sample], lexicon: Sequence[str], vectors: Floats) -> tuple[Network, WordVocabulary]:
    base, base_vocabulary = load_pretrained(BASE, 2 * len(NAME_TYPES) + 1, _LAYERS)
    whole = WordVocabulary(base_vocabulary.tokenizer, ())
    forms: Counter[str] = Counter()
    for word, count in Counter(word for sample in samples for word in sample.words).items():
        forms[spoken_form(word).removeprefix("#").lower() or "#"] += count
    uses: Counter[int] = Counter()
    for form, count in forms.items():
        for piece in whole.shortest_pieces(form):
            uses[piece] += count
    tokenizer, old_ids = prune_tokenizer(base_vocabulary.tokenizer, uses, _PIECES)

    rows = torch.cat([base.pieces.weight[old_ids], torch.zeros(1 + SHAPES, base.shape.width)])
    network = with_pieces(
        base, rows, positions=WINDOW + 1, lexicon_rows=len(lexicon) + 1, lexicon_width=vectors.shape[1], **_FORM
    )
    copy_busiest_parts(
        base,
        network,
        base_vocabulary,
        [sample for sample in samples[:: len(samples) // 400 + 1] if len(sample.words) <= WINDOW],
    )
    with torch.no_grad():
        network.lexicon.weight[1:] = torch.from_numpy(vectors)
        network.lexicon_widen.weight.normal_(std=0.3 * float(rows.std()) / vectors.shape[1] ** 0.5)
        network.lexicon_widen.bias.zero_()
    return network, WordVocabulary(tokenizer, lexicon)
