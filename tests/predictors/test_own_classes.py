from fractions import Fraction

import pytest
from oracle import sequences

import minimax
from minimax import theory
from minimax.predictors import make_predictor, play

BY_ROUND = [lambda t: Fraction(1, t + 1), lambda t: t % 2, lambda t: 0.75]
BY_HISTORY = [lambda history, f=f: f(len(history) + 1) for f in BY_ROUND]


def test_static_functions_get_the_formula_playout_and_the_static_bounds():
    game, plain = minimax.FiniteClass.static(BY_ROUND), minimax.FiniteClass(BY_HISTORY)
    value = minimax.solve(plain, 5).value
    for bits in sequences(5):
        assert play("static-formula", game, bits).regret == value
    assert play("playout", game, "01101").guarantee == value
    assert theory.bounds(game, 5).bounds["theorem_4"].verdict(value) == "holds"


@pytest.mark.parametrize(
    "game",
    [
        minimax.FiniteClass([lambda history: sum(history) % 2, lambda history: 0]),
        minimax.BestLossClass(sum),
        minimax.StateMachine(0, lambda state, bit: (0, bit)),
    ],
)
def test_a_class_cannot_merely_claim_to_be_static(game):
    with pytest.raises(minimax.InputError, match=r"FiniteClass\.static"):
        game.is_static = True
    assert not game.is_static


def test_the_refusal_says_how_to_build_static_experts():
    plain = minimax.FiniteClass(BY_HISTORY)
    for call in [
        lambda: make_predictor("playout", plain, 3),
        lambda: theory.dudley_bound(plain, 3),
    ]:
        with pytest.raises(minimax.UnsupportedError, match=r"FiniteClass\.static"):
            call()


@pytest.mark.parametrize(
    ("experts", "n", "message"),
    [
        ([lambda history: history[-1]], 3, "expert 1 at round 1 raised TypeError"),
        ([lambda t: 0, lambda t: t], 3, "expert 2 at round 2"),
        ([lambda t: 1 / t], 3, "expert 1 at round 3.*Fraction"),
        ([0.5], 3, "expert 1 must be a function"),
        ([], 3, "at least one expert"),
        (BY_ROUND, 10**9, "largest n that fits"),
    ],
)
def test_bad_static_experts(experts, n, message):
    with pytest.raises(minimax.MinimaxError, match=message):
        minimax.solve(minimax.FiniteClass.static(experts), n)


def test_symmetrising_keeps_a_class_static():
    assert minimax.resolve(minimax.symmetrise("monotone"), 3).is_static
    assert not minimax.resolve(minimax.symmetrise("linear:1"), 3).is_static


def test_a_subclass_is_measured_by_its_own_list():
    class WithHalf(minimax.Markov):
        def experts(self, n):
            return [*super().experts(n), lambda history: Fraction(1, 2)]

        def expert_count(self, n):
            return 5

    assert str(theory.covering_number(WithHalf(1), 2, "1/2", "sup", of="list")) == "1 (list)"


@pytest.mark.parametrize(
    ("game", "n"),
    [
        (minimax.FiniteClass(BY_HISTORY), 100_000),
        ("automata:5", 20_000),
        ("switching:900", 100_000),
    ],
)
def test_a_sequence_too_slow_to_score_is_refused_before_it_is_played(game, n):
    with pytest.raises(minimax.LimitError, match="scoring a sequence"):
        play("majority", game, "0" * n, limits=minimax.Limits(max_seconds=5))
