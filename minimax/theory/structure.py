"""The class along one sequence, symmetry, and the VC dimension."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from minimax.classes.advice import Experts
from minimax.classes.automata import Automata
from minimax.classes.base import ExpertClass
from minimax.classes.markov import Markov
from minimax.classes.names import Game, check_n, parse_game, resolve
from minimax.classes.static import Static
from minimax.classes.switching import Switching
from minimax.classes.transforms import require_static, unshrunk
from minimax.errors import InputError, UnsupportedError
from minimax.formats.bits import parse_bits
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.progress import progress_bar
from minimax.solver.budget import Budget
from minimax.theory.advisers import lists_like
from minimax.theory.panels import Panel, count_experts, panel_of
from minimax.theory.set_search import masks_of


def restrict(
    game: Game,
    sequence: str | Iterable[Any],
    *,
    prefix: str | Iterable[int] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Static:
    """F|y: the static class of the listed experts' predictions along `sequence`, in their order."""
    found = parse_game(game)
    if not isinstance(found, ExpertClass):
        sequence = parse_bits(sequence, "sequence")
        found = resolve(found, len(sequence))
    played = found.parse_history(sequence, "sequence")
    whole, size = found.parse_prefix(prefix) + played, 1 + found.has_side_information
    if len(played) % size:
        raise InputError("sequence: the last round lacks its bit")
    n = len(played) // size
    count = min(count_experts(resolve(found, n), n, limits), 10**100)
    work = f"listing the predictions of {found}"
    limits.require(work, n, lambda m: Forecast(m * (count * 4e-6 + m * 2e-9), count * m * 100))
    experts, columns = found.experts(n), []
    with progress_bar(n, f"predictions of {found}") as bar:
        for end in range(found.prefix_length + size - 1, len(whole), size):
            history = whole[:end]
            columns.append([expert(history) for expert in experts])
            bar.update()
    rows = ([column[i] for column in columns] for i in range(count))
    restricted = Static(rows, name=f"{found} along b{found.history_text(whole)}")
    restricted.is_hull = found.is_hull
    return restricted


def is_symmetric(game: Game, n: int, *, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Definition 14: along any sequence, each listed expert f has one that predicts 1 - f."""
    n = check_n(n)
    found, slope = unshrunk(resolve(game, n))
    if not (n and slope) or lists_like(found, Markov, Switching, Automata):
        return True
    panel = panel_of(found, n, limits).distinct()
    budget = Budget(f"testing the symmetry of {found}", limits, timed=True)
    columns = list(map(tuple, panel.guesses.T.tolist()))
    listed = set(columns)
    with progress_bar(panel.count, "symmetry") as bar:
        for expert, column in enumerate(columns):
            has_opposite = tuple(panel.denominator - guess for guess in column) in listed
            if not has_opposite and not _always_opposed(panel, expert, budget):
                return False
            bar.update()
    return True


def _always_opposed(panel: Panel, expert: int, budget: Budget) -> bool:
    """Follow every walk, with the set of experts that have been this one's opposite so far."""
    opposed = masks_of(panel.guesses == panel.denominator - panel.guesses[:, expert, None])
    layer = {(at, opposed[at]) for at in panel.starts.tolist()}
    seen = set(layer)
    for done in range(panel.n):
        if not all(left for _, left in layer):
            return False
        if not layer or done + 1 == panel.n:
            break
        layer = {
            (child, left & opposed[child])
            for at, left in layer
            for child in panel.following[at].tolist()
        } - seen
        seen |= layer
        budget.spend(len(layer), len(seen) * (200 + panel.count / 8), done)
    return True


def vc_dimension(game: Game, n: int, *, limits: Limits = DEFAULT_LIMITS) -> int:
    """The most rounds on which the listed 0/1 experts of a static class show every pattern.

    With side information, the most points on which they do, however few the rounds.
    """
    found, n = resolve(game, n), check_n(n)
    if lists_like(found, Switching):
        return min(n, found.m + 1)
    if lists_like(found, Experts):
        return found.k.bit_length() - 1
    if not found.has_side_information:
        require_static(found)
    panel = panel_of(found, 1 if found.has_side_information else n, limits).distinct()
    ones = panel.guesses == panel.denominator
    if not np.all(ones | (panel.guesses == 0)):
        raise UnsupportedError.lacking(found, "experts that predict only 0 and 1")
    everyone = (1 << panel.count) - 1
    splits = sorted({min(mask, everyone ^ mask) for mask in masks_of(ones)})
    return _most_shattered(splits, everyone, Budget(f"shattering {found}", limits, timed=True))


def _most_shattered(splits: list[int], everyone: int, budget: Budget) -> int:
    """Each split is a round, as the mask of the experts that take one side in it."""

    def shatters(cells: list[int], candidates: list[int], more: int) -> bool:
        """Whether `more` of the `candidates` split all the `cells` in every way."""
        budget.spend(len(candidates), 0, most)
        least = 1 << more - 1
        for cell in cells:
            spare = cell.bit_count() - least
            candidates = [c for c in candidates if least <= (cell & c).bit_count() <= spare]
            if len(candidates) < more:
                return False
        return more == 1 or any(
            shatters(_split(cells, candidates[i]), candidates[i + 1 :], more - 1)
            for i in range(len(candidates) - more + 1)
        )

    most = 0
    with progress_bar(everyone.bit_count().bit_length(), "VC dimension") as bar:
        while shatters([everyone], splits, most + 1):
            most += 1
            bar.update()
    return most


def _split(cells: list[int], side: int) -> list[int]:
    """The smallest first, as it rules out the most."""
    halves = [half for cell in cells for half in (cell & side, cell & ~side)]
    return sorted(halves, key=int.bit_count)
