"""Users' own classes, and what goes wrong with them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

import minimax


def step(lead, bit):
    sign = 2 * bit - 1
    return lead + sign, int(lead * sign < 0)


def test_three_forms_of_one_class():
    expected = minimax.values("constant", 9)
    assert minimax.values(minimax.FiniteClass([lambda h: 0, lambda h: 1]), 9) == expected
    assert minimax.values(minimax.BestLossClass(lambda y: min(map(y.count, (0, 1)))), 9) == expected
    assert minimax.values(minimax.StateMachine(0, step), 9) == expected


def test_a_state_machine_gets_the_states_engine():
    for n in (1, 200):
        solution = minimax.solve(minimax.StateMachine(0, step), n)
        assert (solution.method, solution.value) == ("states", minimax.solve("constant", n).value)


def test_a_class_may_depend_on_n():
    def family(n):
        return minimax.FiniteClass([lambda h: 0, lambda h: Fraction(1, n)])

    assert minimax.values(family, 6) == {n: v / n for n, v in minimax.values("constant", 6).items()}


def test_callbacks_see_the_prefix():
    lags = minimax.FiniteClass([lambda h: h[-1], lambda h: h[-2]], prefix_length=2)
    assert minimax.prefix_values(lags, 6) == minimax.prefix_values("linear:2", 6)


def test_check_machine_finds_the_smallest_counterexample():
    def capped(lead, bit):
        lead, cost = step(lead, bit)
        return max(lead, -2), cost

    assert minimax.check_machine(minimax.StateMachine(0, step), "constant", 14) is None
    found = minimax.check_machine(minimax.StateMachine(0, capped), "constant", 14)
    assert found == ((0, 0, 0, 1, 1, 1), 2, 3)


def test_floats():
    def value(expert):
        return minimax.solve(minimax.FiniteClass([lambda h: 0, expert]), 1).value

    assert value(lambda h: 0.1) == Fraction(1, 20)
    assert value(minimax.binary_floats(lambda h: 1 / 3)) == Fraction(1 / 3) / 2
    with pytest.raises(
        minimax.InputError, match=r"expert 2 at history b:.*Fraction.*binary_floats"
    ):
        value(lambda h: 1 / 3)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (minimax.FiniteClass([lambda h: sum(h)]), "history b11: the prediction 2 is outside"),
        (minimax.FiniteClass([lambda h: h[-1]]), "expert 1 at history b raised IndexError"),
        (minimax.FiniteClass([lambda h: None]), "None is not a rational number"),
        (minimax.BestLossClass(lambda y: float("nan")), "b000: nan is not a finite"),
        (minimax.StateMachine(0, lambda s, b: ([s], 0)), "not hashable"),
        (minimax.StateMachine(0, lambda s, b: s), r"must return \(state, cost\)"),
        (lambda n: 3, "expected an expert class"),
    ],
)
def test_faults_name_their_place(game, message):
    with pytest.raises(minimax.InputError, match=message):
        minimax.solve(game, 3)


def test_fractions_of_numpy_integers_do_not_overflow():
    tiny, ten = Fraction(1, 10**18), Fraction(np.int64(10), 1)
    assert minimax.solve(minimax.BestLossClass(lambda y: tiny if y[0] else ten), 1).value == -tiny

    def harmonic(whole):
        return minimax.StateMachine(0, lambda t, bit: (t + 1, Fraction(whole(bit), whole(t + 2))))

    assert minimax.solve(harmonic(np.int64), 60).value == minimax.solve(harmonic(int), 60).value


def test_a_subclass_follows_the_rule_for_floats():
    class Tenths(minimax.ExpertClass):
        name = "tenths"

        def best_loss(self, sequence):
            return sum(0.1 * (bit + 1) for bit in sequence)

    assert minimax.solve(Tenths, 1).value == Fraction(7, 20)
    with pytest.raises(minimax.InputError, match=r"Tenths.best_loss\(\(0, 1\)\).*binary_floats"):
        minimax.solve(Tenths(), 2)


class Plain:
    lead = 0


@dataclass(unsafe_hash=True)
class Hashed:
    lead: int = 0


@dataclass(frozen=True)
class Frozen:
    inner: object


@pytest.mark.parametrize("start", [Plain(), Hashed(), (1, Plain()), Frozen(Plain())])
def test_a_state_that_can_change_is_refused(start):
    def change(state, bit):
        state.lead, cost = step(state.lead, bit)
        return state, cost

    with pytest.raises(minimax.InputError, match="change"):
        minimax.solve(minimax.StateMachine(start, change), 6)


def test_states_that_cannot_change_are_taken():
    def wrapped(state, bit):
        lead, cost = step(state.inner[0], bit)
        return Frozen((lead, None, "text", Fraction(1, 2), np.int8(1))), cost

    assert minimax.solve(minimax.StateMachine(Frozen((0,)), wrapped), 6).value == Fraction(15, 16)
