import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from minimax.cli import main

# MINIMAX_EXAMPLES=2000 makes the property tests search harder.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("MINIMAX_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run ``minimax`` in this process: ``run("solve", "constant", "-n", 3)``."""

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Run(stop.value.code, *capsys.readouterr())

    return run_command
