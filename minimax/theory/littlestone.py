"""The Littlestone dimension of a class that sees side information."""

import math
import time
from collections.abc import Iterable

from minimax.classes.advice import Experts
from minimax.classes.names import Game, resolve
from minimax.classes.transforms import unshrunk
from minimax.errors import InputError, LimitError
from minimax.limits import DEFAULT_LIMITS, Limits
from minimax.progress import progress_bar
from minimax.theory.sequential import hypotheses_of


def littlestone_dimension(game: Game, *, limits: Limits = DEFAULT_LIMITS) -> int:
    """The depth of the deepest tree of points along which the class realises every labelling.

    It is also the least number of mistakes that can be promised when some hypothesis is perfect.
    """
    inner, slope = unshrunk(resolve(game, 1))
    rows = [] if isinstance(inner, Experts) else hypotheses_of(inner)
    if slope != 1 or any(p.denominator > 1 for row in rows for p in row):
        raise InputError("the Littlestone dimension needs hypotheses whose values are all 0 or 1")
    if isinstance(inner, Experts):
        # Advice can halve any set of experts, and a tree of depth d needs 2^d of them.
        return inner.k.bit_length() - 1
    points = {sum(1 << i for i, p in enumerate(column) if p) for column in zip(*rows, strict=True)}
    deadline = time.monotonic() + limits.max_seconds
    known: dict[tuple[int, int], bool] = {}

    def shatters(members: int, depth: int, splits: Iterable[int]) -> bool:
        """Sets of hypotheses are bit masks; a split is the set that labels a point 1."""
        if depth <= 1:
            return members.bit_count() > depth  # Two different hypotheses differ somewhere.
        if (members, depth) not in known:
            _check_search(len(known) * (200 + len(rows) / 8), deadline, limits)
            ones = {split & members for split in splits} - {0, members}
            sides = {min(side, members ^ side, key=int.bit_count) for side in ones}
            large = [side for side in sides if side.bit_count() >> depth - 1]
            known[members, depth] = any(
                shatters(side, depth - 1, sides) and shatters(members ^ side, depth - 1, sides)
                for side in sorted(large, key=int.bit_count, reverse=True)
            )
        return known[members, depth]

    depth = 0
    with progress_bar(math.log2(len(rows)) + 1, "Littlestone dimension") as bar:
        while shatters((1 << len(rows)) - 1, depth + 1, points):
            depth += 1
            bar.update()
    return depth


def _check_search(held_bytes: float, deadline: float, limits: Limits) -> None:
    late = time.monotonic() > deadline
    if late or held_bytes > limits.max_memory:
        passed = limits.time_limit_text() if late else limits.memory_limit_text()
        raise LimitError(f"the search for the Littlestone dimension passed {passed}")
