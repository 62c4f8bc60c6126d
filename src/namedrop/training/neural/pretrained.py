"""Start a network from a BERT, RoBERTa or XLM-R encoder."""

import json
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from namedrop.errors import NamedropError
from namedrop.models.neural.vocabulary import MAX_POSITIONS, PieceVocabulary
from namedrop.training.neural.network import Network, NetworkConfig

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "merge_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


def _locate(name: str) -> Path:
    try:
        folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=list(_FILES)))
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise NamedropError(f"cannot get the encoder {name} ({reason}): check its name, or give a folder") from error
    for file in _FILES:
        if not (folder / file).is_file():
            raise NamedropError(f"the encoder {name} has no {file}: choose one that has {', '.join(_FILES)}")
    return folder


def load_pretrained(name: str, tags: int, layers: int | None = None) -> tuple[Network, PieceVocabulary]:
    """Load the first `layers` layers of an encoder on Hugging Face or in a folder, under new heads."""
    folder = _locate(name)
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    family = config.get("model_type")
    if family not in ("bert", "roberta", "xlm-roberta") or config["hidden_act"] != "gelu":
        raise NamedropError(f"{name} is a {family} model: choose a BERT, RoBERTa or XLM-R encoder with GELU")
    weights = {
        key.removeprefix("bert.").removeprefix("roberta.").replace(".gamma", ".weight").replace(".beta", ".bias"): value
        for key, value in load_file(folder / "model.safetensors").items()
    }
    first_position = 0 if family == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    if config.get("position_embedding_type", "absolute") != "absolute" or len(positions) < MAX_POSITIONS:
        raise NamedropError(f"{name} cannot be used: choose an encoder with 512 absolute positions")
    sizes = NetworkConfig(
        pieces=len(weights["embeddings.word_embeddings.weight"]),
        positions=len(positions),
        width=config["hidden_size"],
        layers=layers or config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        head_width=config["hidden_size"] // config["num_attention_heads"],
        inner=config["intermediate_size"],
        tags=tags,
        epsilon=config["layer_norm_eps"],
    )
    state = {
        "pieces.weight": weights["embeddings.word_embeddings.weight"],
        "positions": positions + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        state[f"input_norm.{part}"] = weights[f"embeddings.LayerNorm.{part}"]
        for layer in range(sizes.layers):
            for ours, theirs in _LAYER_PARTS.items():
                state[f"layers.{layer}.{ours}.{part}"] = weights[f"encoder.layer.{layer}.{theirs}.{part}"]
    network = Network(sizes)
    network.load_state_dict(state, strict=False)
    with torch.no_grad():
        network.tagger.weight.mul_(0.3)
        network.tagger.bias.zero_()[0] = 4.0  # most words are outside any name
    return network, PieceVocabulary(Tokenizer.from_file(str(folder / "tokenizer.json")))
