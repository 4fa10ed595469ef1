"""Makes each claim a test, for ``pytest proofs`` or ``pytest proofs/NAME.py``."""

from pathlib import Path
from typing import Any

import pytest

from minimax.proofs import Claim, prove


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    is_script = file_path.match("cl_*.py") or file_path.match("r_*.py")
    # pytest itself collects a file that is named on the command line.
    if is_script and not parent.session.isinitpath(file_path):
        return pytest.Module.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: Any) -> pytest.Function | None:
    if not isinstance(obj, Claim):
        return None

    def test() -> None:
        (result,) = prove(obj)
        assert result.expected, str(result)

    return pytest.Function.from_parent(collector, name=obj.id, callobj=test)
