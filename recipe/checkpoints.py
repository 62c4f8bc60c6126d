"""Pass a network from stage to stage at full precision."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save_file

from namedrop.files import atomic_folder
from namedrop.models.neural.model import load_vocabulary
from namedrop.models.neural.vocabulary import PieceVocabulary
from namedrop.training.neural.export import save_vocabulary
from namedrop.training.neural.network import Network, NetworkConfig


def save_network(folder: Path, network: Network, vocabulary: PieceVocabulary) -> None:
    """Write a folder that `load_network` reads."""
    with atomic_folder(folder) as partial:
        save_file(network.state_dict(), partial / "weights.safetensors")
        (partial / "shape.json").write_text(json.dumps(asdict(network.config)), encoding="utf-8")
        save_vocabulary(partial, vocabulary)


def load_network(folder: Path) -> tuple[Network, PieceVocabulary]:
    """Read a network that can go on training."""
    network = Network(NetworkConfig(**json.loads((folder / "shape.json").read_bytes())))
    network.load_state_dict(load_file(folder / "weights.safetensors"))
    return network, load_vocabulary(folder)
