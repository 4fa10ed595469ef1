"""Choosing a method, and refusing work."""

import random
import re

import pytest
from oracle import random_rows

import minimax

STATIC = minimax.Static(random_rows(random.Random(0), 8, 60, 1000))


@pytest.mark.parametrize(
    ("game", "n", "method"),
    [
        ("constant", 500, "formula"),
        ("markov:1", 60, "states"),
        ("automata:3", 16, "tree"),
        (STATIC, 22, "tree"),
        (minimax.Static([[0] * 60, [1] * 60]), 60, "states"),
    ],
)
def test_auto(game, n, method):
    assert minimax.solve(game, n).method == method


@pytest.mark.parametrize(
    ("game", "n", "method"),
    [
        *[("markov:40", 10, "auto"), ("automata:9", 10, "auto"), ("experts:60", 2, "auto")],
        *[("markov:1", 10**9, "auto"), ("constant", 10**9, "auto"), ("monotone", 10**18, "auto")],
        *[("markov:1", 80, "tree"), ("linear:1000", 1, "auto"), ("switching:50", 10**9, "auto")],
    ],
)
def test_work_that_cannot_fit_is_refused(game, n, method):
    for solver in (minimax.solve, minimax.values):
        with pytest.raises(minimax.LimitError, match=r"by estimate.*--max-.*(n that|no n) fits"):
            solver(game, n, method=method)


@pytest.mark.parametrize("solver", [minimax.solve, minimax.values])
@pytest.mark.parametrize(
    "game", ["markov:2", "markov:3", "linear:4", "experts:4", "switching:3", "automata:2"]
)
@pytest.mark.parametrize("limits", [{"max_seconds": 0.05}, {"max_memory": 3e7}], ids=str)
def test_the_largest_n_that_fits_does(solver, game, limits):
    options = {"method": "states", "limits": minimax.Limits(**limits)}
    with pytest.raises(minimax.LimitError) as refusal:
        solver(game, 1000, **options)
    largest = int(re.search(r"fits is (\d+)", str(refusal.value))[1])
    assert solver(game, largest, **options)
    with pytest.raises(minimax.LimitError, match="by estimate"):
        solver(game, largest + 1, **options)


@pytest.mark.parametrize("game", [STATIC, minimax.StateMachine((), lambda s, b: ((*s, b), 0))])
def test_the_memory_budget_ends_a_run_of_unknown_size(game):
    with pytest.raises(minimax.LimitError, match=r"too many states.*--max-memory"):
        minimax.solve(game, 60, limits=minimax.Limits(max_memory=1e7))


def test_a_long_fixed_prefix_is_no_obstacle():
    value = minimax.solve("markov:2", 3, prefix="00").value
    assert minimax.solve("markov:40", 3, prefix="0" * 40).value == value


def test_a_missing_method_is_named():
    with pytest.raises(minimax.UnsupportedError, match="closed form"):
        minimax.solve("markov:1", 3, method="formula")
    with pytest.raises(minimax.InputError, match="unknown method"):
        minimax.solve("markov:1", 3, method="fast")
