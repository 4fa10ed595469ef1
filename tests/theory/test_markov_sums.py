from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import sequences

import minimax
from minimax import theory

TERMS = {
    "signs": lambda y, x: 1 - 2 * y,
    "thinned": lambda y, x: (1 - 2 * y) * x,
    "fresh": lambda y, x: 1 - 2 * x,
    "visits": lambda y, x: 1,
}


@given(st.data(), st.integers(0, 3), st.integers(0, 4), st.sampled_from(list(TERMS)))
def test_law_and_moments_match_enumeration(data, k, n, terms):
    context = data.draw(st.sampled_from(list(sequences(k))))
    prefix = data.draw(st.sampled_from([None, *sequences(k)]))
    sums = Counter(
        sum(TERMS[terms](y[k + t], x[t]) for t in range(n) if y[t : t + k] == context)
        for y in sequences(k + n)
        if prefix in (None, y[:k])
        for x in sequences(n)
    )
    law = {value: Fraction(ways, sums.total()) for value, ways in sums.items()}
    assert theory.markov_sum_law(k, n, context, terms=terms, prefix=prefix) == law
    assert theory.markov_sum_moments(k, n, context, 5, terms=terms, prefix=prefix) == [
        sum(p * value**j for value, p in law.items()) for j in range(6)
    ]


@pytest.mark.parametrize(
    ("k", "kappa", "slope", "offset"),
    [
        (1, "3.000016", "5/4", "3"),
        (2, "3.000007", "17/8", "39/8"),
        (3, "3.000003", "205/128", "261/64"),
    ],
)
def test_moments_at_the_papers_horizon(k, kappa, slope, offset):
    n = 78941 * k**2 * 4**k
    mu = Fraction(n, 2**k)
    moments = [theory.markov_sum_moments(k, n, context) for context in sequences(k)]
    assert {tuple(each[:3]) for each in moments} == {(1, 0, mu)}
    fourth = max(each[4] for each in moments)
    assert fourth - 3 * mu**2 == Fraction(slope) * n - Fraction(offset)
    assert fourth / mu**2 < Fraction(kappa)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: theory.markov_sum_law(2, 5, "0"), minimax.InputError, "length 2, not 1"),
        (lambda: theory.markov_sum_law(1, 5, "0", terms="x"), minimax.InputError, "unknown terms"),
        (lambda: theory.markov_sum_law(1, 10**9, "0"), minimax.LimitError, "largest n that fits"),
        (lambda: theory.markov_sum_moments(30, 9, "0" * 30), minimax.LimitError, "no n fits"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
