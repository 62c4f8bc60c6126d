"""The sizes and the inputs of a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """What a run of the recipe starts from, and how large it is."""

    small_base: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """The encoder that the small network was cut from. It gives the rows of new pieces."""
    large_base: str = "FacebookAI/xlm-roberta-base"
    """The encoder that the large network was cut from. It gives the pieces that were pruned from that."""
    scale: float = 1.0
    """The share of every count of pieces, words and posts. A miniature run has a small one."""
    without: frozenset[str] = frozenset()
    """Languages whose posts and labels are left out, to measure what an unseen language gets."""
    seed: int = 0

    def scaled(self, count: int) -> int:
        """Return a count at the plan's scale."""
        return max(round(count * self.scale), 1)
