"""The complexity of a class that sees side information: its sequential Rademacher average and
its Littlestone dimension.

Neither uses the solver, so that the average is an independent witness of the game's value.
"""

import math
import time
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from minimax.classes.advice import Experts
from minimax.classes.base import ExpertClass
from minimax.classes.names import Game, check_n, resolve
from minimax.classes.sizes import power
from minimax.classes.supervised import Supervised
from minimax.compiled import Array, dtype_for
from minimax.errors import InputError, LimitError, UnsupportedError
from minimax.exact import over_common_denominator, ratio
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.progress import progress_bar
from minimax.solver.budget import Budget
from minimax.theory.panels import unshrunk

_CHUNK_ENTRIES = 1 << 19


def sequential_rademacher(game: Game, n: int, *, limits: Limits = DEFAULT_LIMITS) -> Fraction:
    """The most, over trees x, of E max over f of the sum of eps_t f(x_t(eps_1..eps_(t-1))).

    The eps_t are fair signs, f has values in [0,1], and the sum is not divided by n.
    """
    found, n = resolve(game, n), check_n(n)
    inner, slope = unshrunk(found)
    work = f"the sequential Rademacher average of {found}"
    if isinstance(inner, Experts):
        limits.require(work, n, lambda m: _advice_forecast(inner, m))
        shown = np.arange(inner.show_count // 2)[:, None]
        columns, one = shown >> np.arange(inner.k) & 1, 1
    else:
        columns, one = _columns(_rows(inner))
        limits.require(work, n, lambda m: Forecast(m * 2e-4, m * 500))
    budget = Budget(f"{work} at n = {n}", limits, timed=True)
    alike = isinstance(inner, Experts)
    return slope * ratio(_doubled_average(columns, n, alike, budget), one << n)


def _rows(game: ExpertClass) -> list[tuple[Fraction, ...]]:
    if not isinstance(game, Supervised):
        raise UnsupportedError.lacking(game, "hypotheses on a finite set of points")
    return sorted(set(game.rows))


def _columns(rows: list[tuple[Fraction, ...]]) -> tuple[Array, int]:
    """[point, hypothesis], over a denominator. Signs are fair, so adding a constant to a point's
    values, or negating them, changes nothing: keep one of each kind."""
    numerators, one = over_common_denominator(p for row in rows for p in row)
    table = np.array(numerators, object).reshape(len(rows), -1).T
    kinds = {min(tuple(column - min(column)), tuple(max(column) - column)) for column in table}
    return np.array(sorted(kinds), object), one


def _advice_forecast(game: Experts, n: int) -> Forecast:
    states = game.states_size(n).states
    children = states * power(2, game.k)
    return Forecast(n * 2e-4 + children * (200 + 10 * game.k + n / 4) / 1e9, children * 4.5)


def _doubled_average(columns: Array, n: int, alike: bool, budget: Budget) -> int:
    """2^n times the average. A state holds how far each hypothesis's sum trails the largest.

    If the hypotheses are `alike`, every reordering of a point's values is a point too.
    """
    reach = int(columns.max())
    steps = np.stack([columns, -columns], axis=1).astype(dtype_for((n + 2) * (reach + 1)))
    trails, edges, held = np.zeros((1, steps.shape[2]), steps.dtype), [], 0
    chunk = max(_CHUNK_ENTRIES // steps.size, 1)
    with progress_bar(2 * n, "sequential Rademacher average") as bar:
        for done in range(n):
            # A sum that trails by more than the rounds left can make up may as well trail by that.
            cap = reach * (n - done - 1)
            numbers: dict[object, int] = {}
            layer, fresh = [], []
            for first in range(0, len(trails), chunk):
                sums = steps - trails[first : first + chunk, None, None]
                rises = sums.max(axis=3)
                after = np.minimum(rises[..., None] - sums, cap).reshape(-1, steps.shape[2])
                after = np.sort(after, axis=1) if alike else after
                children, new = _number(after, numbers)
                layer.append((children.reshape(rises.shape), rises.sum(axis=2, dtype=steps.dtype)))
                fresh.append(new)
                held += children.nbytes + rises.nbytes // 2
                budget.spend(0, held + len(numbers) * (250 + n / 4 + 3 * after[0].nbytes), done)
            edges.append(layer)
            trails = np.concatenate(fresh)
            bar.update()
        values = np.zeros(len(trails), object)
        for left, layer in enumerate(reversed(edges)):
            values = np.concatenate(
                [
                    (values[children].sum(axis=2) + (rises.astype(object) << left)).max(axis=1)
                    for children, rises in layer
                ]
            )
            bar.update()
    return int(values[0])


def _number(rows: Array, numbers: dict[object, int]) -> tuple[Array, Array]:
    """Each row's number, and the rows that had none before, in the order of their new numbers."""
    if rows.dtype.hasobject:
        keys = list(map(tuple, rows.tolist()))
    else:
        keys = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist()
    known = len(numbers)
    found = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
    new = np.empty((len(numbers) - known, rows.shape[1]), rows.dtype)
    new[found[found >= known] - known] = rows[found >= known]
    return found, new


def littlestone_dimension(game: Game, *, limits: Limits = DEFAULT_LIMITS) -> int:
    """The depth of the deepest tree of points along which the class realises every labelling.

    It is also the least number of mistakes that can be promised when some hypothesis is perfect.
    """
    inner, slope = unshrunk(resolve(game, 1))
    rows = [] if isinstance(inner, Experts) else _rows(inner)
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
