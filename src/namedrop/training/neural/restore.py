"""Rebuild trainable weights from a model folder."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper

from namedrop.models.folder import read_manifest
from namedrop.models.neural.model import GRAPH_FILE
from namedrop.training.neural.network import Network, NetworkConfig
from namedrop.training.neural.rounding import unpack_four_bit


def restore(folder: Path) -> tuple[Network, bool]:
    """Return the network, and whether its piece table was stored in four bits."""
    manifest = read_manifest(folder)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(folder / GRAPH_FILE).graph.initializer}
    network = Network(NetworkConfig(**manifest["settings"]["shape"]))
    state = {}
    for key in network.state_dict():
        name = key.removesuffix(".weight")
        if key in stored:
            values = stored[key]
        elif f"{name}.int4" in stored:
            values = unpack_four_bit(*(stored[f"{name}.{part}"] for part in ("int4", "row_scales", "scales", "means")))
        elif name in ("pieces", "lexicon"):
            values = stored[f"{name}.int8"] * stored[f"{name}.scales"]
        else:
            values = (stored[f"{name}.int8"] * stored[f"{name}.scales"]).T / stored.get(f"{name}.damping", 1)
        state[key] = torch.tensor(values, dtype=torch.float32)
    network.load_state_dict(state)
    return network, any(name.endswith(".int4") for name in stored)
