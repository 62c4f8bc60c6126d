"""Tiny random encoders, laid out as Hugging Face lays one out."""

import json

import torch
from safetensors.torch import save_file


def write_encoder(folder, tokenizer, width):
    """Write a BERT of two layers, and return its name."""
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": width, "num_hidden_layers": 2,
              "num_attention_heads": 2, "intermediate_size": width, "layer_norm_eps": 1e-12}  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config))
    torch.manual_seed(0)
    tables = {"word": tokenizer.get_vocab_size(), "position": 512, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, width) for name, rows in tables.items()}
    weights["embeddings.position_embeddings.weight"] *= 0.1
    norms = ["embeddings.LayerNorm"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        parts = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
        for part in [*parts, "intermediate.dense", "output.dense"]:
            weights[f"{layer}.{part}.weight"] = torch.randn(width, width) * 0.05
            weights[f"{layer}.{part}.bias"] = torch.zeros(width)
    for norm in norms:
        weights |= {f"{norm}.gamma": torch.ones(width), f"{norm}.beta": torch.zeros(width)}
    save_file({f"bert.{name}": value for name, value in weights.items()}, folder / "model.safetensors")
    return str(folder)
