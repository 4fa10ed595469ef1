import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def faulty(examples):
    return SimpleNamespace(**runpy.run_path(str(examples / "faulty.py")))
