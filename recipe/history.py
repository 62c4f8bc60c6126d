"""Record the commit, the data and the seed with which each stage ran."""

import hashlib
import json
from pathlib import Path
from typing import Any

from recipe.corpora.download import PROVENANCE
from recipe.plan import Plan
from recipe.start import git


def describe_run(plan: Plan) -> str:
    """Return, as JSON, the record of a run that starts now. The project's own data is part of the commit."""
    record = {
        "commit": git("describe", "--always", "--dirty", "--exclude=*").decode().strip(),
        "provenance_sha256": hashlib.sha256(PROVENANCE.read_bytes()).hexdigest(),
        "seed": plan.seed,
        "scale": plan.scale,
        "without": sorted(plan.without),
    }
    return json.dumps(record)


def read_history(work: Path, *stages: str) -> dict[str, Any]:
    """Return the records of these stages, for a model's manifest."""
    return {stage: json.loads((work / f"{stage}.json").read_bytes()) for stage in stages}
