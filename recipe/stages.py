"""The recipe's stages. Each writes the folder of its name in the work folder, and is skipped if that is there."""

import sys
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

import torch

from recipe.history import describe_run
from recipe.mentions import Sources
from recipe.mixes import CORPORA_MIX, LARGE_MIX, POSTS_MIX, REHEARSAL_MIX
from recipe.networks import CORPORA_SCHEDULE, LARGE_SCHEDULE, POSTS_SCHEDULE, REHEARSAL_SCHEDULE, average, train
from recipe.shipped import finish_accurate, finish_default
from recipe.start import copy_start
from recipe.vocabulary import choose_large_vocabulary, extend_vocabulary

STAGES: dict[str, Callable[[Sources, Path], None]] = {
    "small": lambda _, work: copy_start("small", work / "small"),
    "large": lambda _, work: copy_start("large", work / "large"),
    "vocabulary": extend_vocabulary,
    "corpora": partial(train, "vocabulary", "corpora", CORPORA_MIX, CORPORA_SCHEDULE),
    "posts": partial(train, "corpora", "posts", POSTS_MIX, POSTS_SCHEDULE),
    "average": lambda _, work: average("vocabulary", "posts", "average", work),
    "rehearsal": partial(train, "average", "rehearsal", REHEARSAL_MIX, REHEARSAL_SCHEDULE),
    "second-average": lambda _, work: average("average", "rehearsal", "second-average", work),
    "large-vocabulary": choose_large_vocabulary,
    "large-posts": partial(train, "large-vocabulary", "large-posts", LARGE_MIX, LARGE_SCHEDULE),
    "default": finish_default,
    "accurate": finish_accurate,
}


def run_stages(wanted: Collection[str], sources: Sources, work: Path) -> None:
    """Run the wanted stages in their order."""
    work.mkdir(parents=True, exist_ok=True)
    record = describe_run(sources.plan)
    for name, stage in STAGES.items():
        if name in wanted and not (work / name).exists():
            print(f"Stage {name}", file=sys.stderr)
            (work / f"{name}.json").write_text(record, encoding="utf-8")
            torch.manual_seed(sources.plan.seed)
            stage(sources, work)
