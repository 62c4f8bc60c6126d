import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The public data folder. Tests that need it skip without it."""
    root = Path(__file__).parents[1]
    for folder in (os.environ.get("NAMEDROP_DATA"), root / "data", root.parent / "shared" / "data"):
        if folder and (Path(folder) / "wnut17").is_dir():
            return Path(folder)
    pytest.skip("the public data is not here")
