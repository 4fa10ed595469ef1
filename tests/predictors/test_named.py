import copy
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import DENOMINATORS, games, random_rows, rounds_of, sequences

import minimax
from minimax.predictors import (
    NAMES,
    Predictor,
    make_predictor,
    play,
    playout_prediction,
    predictor_factory,
)


@st.composite
def static_games(draw):
    n, rng = draw(st.integers(1, 6)), random.Random(draw(st.integers(0, 10**6)))
    own = minimax.Static(random_rows(rng, 3, n, draw(st.sampled_from(DENOMINATORS))))
    game = draw(st.sampled_from([own, own, "constant", "monotone", "switching:2", "switching:9"]))
    return minimax.resolve(minimax.shrink(game, "1/7") if draw(st.booleans()) else game, n), n


def after(predictor, history):
    for bit in history:
        predictor.update(bit)
    return predictor


@given(games(), st.randoms(use_true_random=False))
def test_minimax_plays_the_solution(case, rng):
    game, n = case
    prefix, solution = rng.choice(list(game.prefixes())), minimax.solve(game, n)
    predictor = predictor_factory("minimax", game, n)(prefix)
    sequence = sum((rng.choice(game.moves()) for _ in range(n)), prefix)
    for history, bit in rounds_of(game, sequence):
        shown = history[-1] if game.has_side_information else None
        assert predictor.predict(shown) == solution.predictor(history)
        predictor.update(bit)
    if n:
        outcome = play("minimax", game, sequence)
        assert outcome.exact
        assert outcome.regret <= outcome.guarantee == solution.prefix_values[prefix]


@given(static_games())
def test_the_formula_is_the_mean_playout_and_the_solvers_prediction_at_every_history(case):
    game, n = case
    factory, solution = predictor_factory("static-formula", game, n), minimax.solve(game, n)
    for t in range(n):
        for history in sequences(t):
            playouts = [playout_prediction(game, history, rest) for rest in sequences(n - t - 1)]
            formula = after(factory(), history).predict()
            assert formula == sum(playouts) / len(playouts) == solution.predict(history)


@given(static_games(), st.integers(0, 99), st.lists(st.integers(0, 1), min_size=6, max_size=6))
def test_playout_scores_its_own_future(case, seed, bits):
    game, n = case
    predictor = make_predictor("playout", game, n, seed=seed)
    for t in range(n):
        future = predictor.future().tolist()
        assert len(future) == n - t - 1
        assert predictor.predict() == playout_prediction(game, bits[:t], future)
        predictor.update(bits[t])


@pytest.mark.parametrize("game", ["constant", "monotone", "switching:4"])
def test_playout_on_a_longer_sequence(game):
    predictor, bits = make_predictor("playout", game, 70), [t // 9 % 2 for t in range(70)]
    for t, bit in enumerate(bits):
        assert predictor.predict() == playout_prediction(game, bits[:t], predictor.future())
        predictor.update(bit)


def test_playouts_are_seeded_fresh_and_fair():
    def draws(seed):
        factory = predictor_factory("playout", "constant", 6, seed=seed)
        return [after(factory(()), (1,)).predict() for _ in range(2000)]

    assert draws(1) == draws(1) != draws(2)
    assert abs(sum(draws(1)) / 2000 - minimax.solve("constant", 6).predict("1")) < 0.04


def test_a_guarantee_out_of_reach_does_not_stop_playout():
    outcome = play("playout", "switching:4", "01" * 500)
    assert outcome.guarantee is None
    assert "not computed" in outcome.guarantee_note


def test_majority():
    outcome = play("majority", "constant", "110001")
    assert outcome.predictions == [Fraction(1, 2), 1, 1, 1, Fraction(1, 2), 0]
    assert (outcome.loss, outcome.best_loss, outcome.regret, outcome.guarantee) == (4, 3, 1, None)


@pytest.mark.parametrize("name", NAMES)
def test_the_protocol(name):
    predictor = make_predictor(name, minimax.shrink("monotone", "1/4"), 3)
    assert isinstance(predictor, Predictor)
    predictor.update(1)
    expected = predictor.predict()
    after(copy.deepcopy(predictor), (0, 0))
    assert predictor.predict() == expected
    with pytest.raises(minimax.InputError, match="round 2: the bit must be 0 or 1, not -1"):
        predictor.update(-1)
    with pytest.raises(minimax.InputError, match="shows nothing"):
        predictor.predict("01")
    with pytest.raises(minimax.InputError, match="no round is left"):
        after(predictor, (0, 1)).predict()


def test_side_information_must_be_shown_first():
    predictor = make_predictor("exponential-weights", "experts:2", 3)
    with pytest.raises(minimax.InputError, match=r"predict\(shown\)"):
        predictor.update(1)
    assert predictor.predict("11") == 1


@pytest.mark.parametrize("name", ["static-formula", "playout"])
def test_the_formula_needs_static_experts(name):
    with pytest.raises(minimax.UnsupportedError, match="static experts"):
        make_predictor(name, "markov:1", 8)


@pytest.mark.parametrize("name", ["minimax", "static-formula", "playout", "exponential-weights"])
def test_work_past_the_limits_is_refused(name):
    with pytest.raises(minimax.LimitError):
        make_predictor(name, "monotone", 10**12)
