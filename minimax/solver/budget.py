"""Holding a run to its limits, where its size could not be known ahead."""

import math
import time

from minimax.errors import LimitError
from minimax.limits import Limits


class Budget:
    """`max_children` counts work rather than time, so that `auto` always chooses alike."""

    def __init__(
        self, work: str, limits: Limits, timed: bool = False, max_children: float = math.inf
    ) -> None:
        self.work, self.memory = work, limits.max_memory
        self._limits, self._children_left = limits, max_children
        self._deadline = time.monotonic() + limits.max_seconds if timed else math.inf

    def spend(self, children: int, held_bytes: float, rounds_done: int) -> None:
        """Record more work, and stop the run if it has passed a limit."""
        self._children_left -= children
        if held_bytes > self.memory:
            passed = self._limits.memory_limit_text()
        elif self._children_left < 0 or time.monotonic() > self._deadline:
            passed = self._limits.time_limit_text()
        else:
            return
        raise LimitError(
            f"{self.work} has too many states: by round {rounds_done + 1} it passed {passed}"
        )
