"""Every prediction of a class's listed experts, as integers on a graph of situations.

A *situation* stands for the histories after which all the experts predict alike, now and later:
a round of a static class, a context of ``markov:K``. A class that says nothing about itself has
one for each history.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from minimax.classes.advice import Experts
from minimax.classes.automata import Automata, behaviours_of
from minimax.classes.base import ExpertClass, History
from minimax.classes.contexts import following_contexts
from minimax.classes.linear import Linear
from minimax.classes.markov import Markov
from minimax.classes.sizes import power
from minimax.classes.static import Static
from minimax.classes.supervised import Supervised
from minimax.classes.switching import Switching
from minimax.classes.transforms import Shrunk
from minimax.compiled import Array, dtype_for
from minimax.errors import LimitError, UnsupportedError
from minimax.exact import over_common_denominator
from minimax.limits import Forecast, Limits
from minimax.progress import progress_bar
from minimax.theory.sharing import shared

_CALL_SECONDS = 3e-6
_CALL_BYTES = 150
_MOST_JOINT_PREDICTIONS = 5_000_000


@dataclass(frozen=True)
class Panel:
    """The situations that can come up in n rounds."""

    n: int
    guesses: Array
    """[situation, expert], over `denominator`."""
    denominator: int
    starts: Array
    following: Array
    """[situation, branch]. A branch is a bit or, with side information, what is shown next."""
    is_tree: bool = False
    """Situations are histories, in order of length."""
    is_free: bool = False
    """Any situation can come up in any round."""

    @property
    def count(self) -> int:
        return int(self.guesses.shape[1])

    @property
    def is_single_walk(self) -> bool:
        """The adversary has no say in which situations come up."""
        return len(self.starts) == 1 and bool((self.following == self.following[:, :1]).all())

    def distinct(self) -> "Panel":
        """Without the experts that always agree with an earlier one."""
        return replace(self, guesses=self.guesses[:, distinct_rows(self.guesses.T)[0]])


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The first index of each different row, and which of those each row equals."""
    key = tuple if rows.dtype.hasobject else np.ndarray.tobytes
    numbers: dict[object, int] = {}
    which = np.array([numbers.setdefault(key(row), len(numbers)) for row in rows], np.int64)
    return np.unique(which, return_index=True)[1], which


def unshrunk(game: ExpertClass) -> tuple[ExpertClass, Fraction]:
    """The class before any shrinking, and the factor by which its distances shrank."""
    if not isinstance(game, Shrunk):
        return game, Fraction(1)
    inner, slope = unshrunk(game.inner)
    return inner, slope * game.slope


def count_experts(game: ExpertClass, n: int, limits: Limits) -> int:
    """`expert_count`, unless even counting would not fit."""
    if isinstance(unshrunk(game)[0], Automata):
        memory = game.tree_size(n).setup_bytes
        if not limits.allow(Forecast(memory / 1e8, memory)):
            raise LimitError(f"{game} has too many machines to count within the limits")
    return game.expert_count(n)


@shared
def panel_of(game: ExpertClass, n: int, limits: Limits) -> Panel:
    inner, slope = unshrunk(game)
    if inner is not game:
        panel = panel_of(inner, n, limits)
        denominator = 2 * slope.denominator * panel.denominator
        floor = (slope.denominator - slope.numerator) * panel.denominator
        guesses = floor + 2 * slope.numerator * panel.guesses.astype(dtype_for(denominator))
        return replace(panel, guesses=guesses, denominator=denominator)
    count = count_experts(game, n, limits)
    limits.require(f"listing the predictions of {game}", n, lambda m: _forecast(game, m))
    if n == 0:
        nothing = np.zeros(0, np.int64)
        return Panel(0, np.zeros((0, count), np.int8), 1, nothing, nothing.reshape(0, 2))
    if isinstance(game, Automata):
        return _joint_machine(game, n)
    if isinstance(game, Markov | Linear):
        guesses, denominator = _ask(game, n, list(game.prefixes()))
        return Panel(n, guesses, denominator, np.arange(len(guesses)), following_contexts(game.k).T)
    if isinstance(game, Supervised | Experts):
        shows = np.arange(game.show_count)
        guesses, denominator = _ask(game, n, [(game.shown(show),) for show in shows.tolist()])
        following = np.broadcast_to(shows, (len(shows),) * 2)
        return Panel(n, guesses, denominator, shows, following, is_free=True)
    if game.has_side_information:
        raise UnsupportedError.lacking(game, "experts that look only at what is being shown")
    return _rounds(game, n) if game.is_static else _histories(game, n)


def _forecast(game: ExpertClass, n: int) -> Forecast:
    count = power(2, math.log2(game.expert_count(n)))
    if isinstance(game, Automata):
        return Forecast(0)
    if isinstance(game, Switching):
        return Forecast(count * (2e-6 + n * 5e-9), count * (100 + 4 * n))
    if isinstance(game, Markov | Linear) or game.has_side_information:
        situations = power(2, game.prefix_length) * power(2, math.log2(game.show_count))
    else:
        situations = n if game.is_static else power(2, game.prefix_length + n)
    calls = situations * (count + 1)
    return Forecast(calls * _CALL_SECONDS, calls * _CALL_BYTES)


def _scaled(predictions: Sequence[Fraction], count: int) -> tuple[Array, int]:
    numerators, denominator = over_common_denominator(predictions)
    return np.array(numerators, dtype_for(denominator)).reshape(-1, count), denominator


def _ask(game: ExpertClass, n: int, histories: Sequence[History]) -> tuple[Array, int]:
    experts, predictions = game.experts(n), []
    with progress_bar(len(histories), f"predictions of {game}") as bar:
        for history in histories:
            predictions += [expert(history) for expert in experts]
            bar.update()
    return _scaled(predictions, len(experts))


def _rounds(game: ExpertClass, n: int) -> Panel:
    if isinstance(game, Switching):
        guesses, denominator = _switching_guesses(game.m, n), 1
    elif isinstance(game, Static):
        by_round = [row[t] for t in range(n) for row in game.rows]
        guesses, denominator = _scaled(by_round, len(game.rows))
    else:
        guesses, denominator = _ask(game, n, [(0,) * (game.prefix_length + t) for t in range(n)])
    later = np.minimum(np.arange(1, n + 1), n - 1)
    return Panel(n, guesses, denominator, np.zeros(1, np.int64), np.stack([later, later], axis=1))


def _switching_guesses(m: int, n: int) -> Array:
    changes = [rounds for count in range(m + 1) for rounds in combinations(range(1, n), count)]
    flips = np.zeros((n, len(changes), 2), np.int8)
    flips[0, :, 1] = 1
    for index, rounds in enumerate(changes):
        flips[rounds, index] = 1
    return np.bitwise_xor.accumulate(flips.reshape(n, -1), axis=0)


def _histories(game: ExpertClass, n: int) -> Panel:
    histories = [h for t in range(n) for p in game.prefixes() for h in game.continuations(p, t)]
    guesses, denominator = _ask(game, n, histories)
    roots = 1 << game.prefix_length
    following = roots + np.arange(2 * len(histories)).reshape(-1, 2)
    following[following >= len(histories)] = 0  # No walk goes on from the last round.
    return Panel(n, guesses, denominator, np.arange(roots), following, is_tree=True)


def _joint_machine(game: Automata, n: int) -> Panel:
    """A situation is the behaviour that each machine has reached."""
    guesses, moves, _ = behaviours_of(game.s)
    reached, depths = [np.arange(len(guesses), dtype=np.int32)], [0]
    numbers, following = {reached[0].tobytes(): 0}, []
    for now, depth in zip(reached, depths, strict=True):  # Both lists grow meanwhile.
        if len(reached) * len(guesses) > _MOST_JOINT_PREDICTIONS:
            raise LimitError(f"the machines of {game} reach too many joint states by round {depth}")
        for child in moves[:, now].astype(np.int32):
            if depth + 1 < n and child.tobytes() not in numbers:
                numbers[child.tobytes()] = len(reached)
                reached.append(child)
                depths.append(depth + 1)
            following.append(numbers.get(child.tobytes(), 0))
    joint = guesses.astype(np.int8)[np.array(reached)]
    return Panel(n, joint, 1, np.zeros(1, np.int64), np.reshape(following, (-1, 2)))
