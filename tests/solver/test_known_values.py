"""Values that other solvers (Storm, a linear programme, OEIS A100071) agree on."""

import math
from fractions import Fraction

import pytest

import minimax

KNOWN = {
    "markov:1": "1/2 3/4 7/8 17/16 39/32 85/64 185/128 201/128 847/512 1799/1024 473/256 7915/4096",
    "markov:2": "1/2 1 5/4 23/16 13/8 57/32 125/64 533/256 1151/512 2437/1024",
    "linear:2": "1/2 1/2 1/2 5/8 11/16 23/32 25/32 107/128 7/8 471/512",
    "linear:3": "1/2 3/4 7/8 15/16 17/16 37/32 39/32 165/128 349/256 365/256",
    "monotone": "1/2 1 5/4 3/2 7/4 31/16 137/64 37/16 635/256 169/64",
    "automata:2": "1/2 1 5/4 11/8 27/16 63/32 17/8 149/64",
    "experts:3": "1/2 3/4 7/8 17/16 37/32 83/64",
    "experts:4": "1/2 1 1 5/4 11/8 3/2",
}


@pytest.mark.parametrize("method", ["auto", "tree", "states"])
@pytest.mark.parametrize("game", KNOWN)
def test_known_values(game, method):
    expected = dict(enumerate(map(Fraction, KNOWN[game].split()), 1))
    if (game, method) == ("experts:4", "tree"):
        del expected[6]
    assert minimax.values(game, len(expected), method=method) == expected
    assert {n: minimax.solve(game, n, method=method).value for n in expected} == expected


def test_markov_2_at_36():
    assert minimax.solve("markov:2", 36).value == Fraction(164184435381, 34359738368)


@pytest.mark.parametrize(
    ("game", "method"), [("constant", "formula"), ("constant", "states"), ("experts:2", "states")]
)
def test_oeis_a100071_across_limb_boundaries(game, method):
    expected = {n: Fraction(n * math.comb(n - 1, (n - 1) // 2), 2**n) for n in range(1, 172)}
    assert expected[30] * 2**30 == 2326762800
    assert minimax.values(game, 171, method=method) == expected
    for n in (55, 56, 57, 63, 64, 65, 111, 112, 113):
        assert minimax.solve(game, n, method=method).value == expected[n]


def test_monotone_formula_equals_its_states():
    by_formula = minimax.values("monotone", 70, method="formula")
    assert by_formula == minimax.values("monotone", 70, method="states")


def test_one_prefix():
    assert minimax.solve("markov:2", 6, prefix="01").value == Fraction(111, 64)
