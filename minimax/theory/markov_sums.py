"""The sum S_s of the signs that follow the context s in n fair bits: its law and its moments.

A bit y has the sign Z = 1 - 2y. The k-bit prefix is uniform unless it is given.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb
from typing import Any, Literal

from flint import fmpq, fmpq_mat, fmpz_poly

from minimax.classes.base import whole_number
from minimax.classes.contexts import context_of, following_contexts
from minimax.classes.markov import Markov
from minimax.classes.names import check_n
from minimax.classes.sizes import power
from minimax.errors import InputError
from minimax.exact import from_flint, ratio
from minimax.formats.bits import parse_bits
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.progress import progress_bar

Terms = Literal["signs", "thinned", "fresh", "visits"]
Given = str | Iterable[int]

INCREMENTS: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    "signs": ((1,), (-1,)),
    "thinned": ((1, 0), (-1, 0)),
    "fresh": ((1, -1), (1, -1)),
    "visits": ((1,), (1,)),
}
"""For each bit, the equally likely terms: Z; Z X, with X a new fair bit; a new fair sign U; 1."""


def markov_sum_law(
    k: int,
    n: int,
    context: Given,
    *,
    terms: Terms = "signs",
    prefix: Given | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> dict[int, Fraction]:
    """The probability of each value of S_s; with ``terms="thinned"``, of S'_s."""
    k, n, target, starts = _request(k, n, context, terms, prefix)
    limits.require(f"the law of a sum of order {k}", n, lambda m: _forecast(k, m, terms, 1))
    with progress_bar(n + 1, "law") as bar:
        for counts in _count_paths(k, n, target, terms):  # noqa: B007
            bar.update()
    total = sum((counts[start] for start in starts or range(1 << k)), fmpz_poly())
    paths = int(total(1))
    return {i - n: ratio(int(ways), paths) for i, ways in enumerate(total.coeffs()) if ways}


def markov_sum_moments(
    k: int,
    n: int,
    context: Given,
    order: int = 4,
    *,
    terms: Terms = "signs",
    prefix: Given | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> list[Fraction]:
    """E S^0 to E S^order, exactly, from the n-th power of the matrix of one round.

    The chain of contexts forgets its start in k rounds, so that matrix has only the eigenvalues 0
    and 1. Its powers are polynomial in n, and their entries stay short at any n.
    """
    k, n, target, starts = _request(k, n, context, terms, prefix)
    width = whole_number(order, "order") + 1
    rows = width * power(2, k)

    def forecast(m: int) -> Forecast:
        words = 1 + width * (m.bit_length() + k) / 64
        return Forecast(2e-9 * rows**3 * words * (1 + m.bit_length()), 200 * rows**2 * words)

    limits.require(f"moments up to {order} of a sum of order {k}", n, forecast)
    leap = _round_matrix(k, target, terms, width)
    moments = fmpq_mat([[int(j == 0)] for _ in range(1 << k) for j in range(width)])
    with progress_bar(n.bit_length(), "moments") as bar:
        for place in range(n.bit_length()):
            leap = leap * leap if place else leap
            moments = leap * moments if n >> place & 1 else moments
            bar.update()
    firsts = [start * width for start in starts or range(1 << k)]
    return [from_flint(sum(moments[i + j, 0] for i in firsts) / len(firsts)) for j in range(width)]


def absolute_totals(
    k: int, horizons: Sequence[int], terms: Terms, limits: Limits
) -> dict[int, list[Fraction]]:
    """At each of the sorted `horizons`, the sum over s of E|S_s|, after each prefix in turn."""
    n, contexts = horizons[-1], power(2, k)
    limits.require(f"markov:{k}", n, lambda m: _forecast(k, m, terms, contexts / 2, len(horizons)))
    # Complementing every bit negates the sums, so half of the contexts tell all.
    targets = range(max(1 << k >> 1, 1))
    totals = {horizon: [0] * (1 << k) for horizon in horizons}
    with progress_bar(len(targets) * (n + 1), f"markov:{k}") as bar:
        for target in targets:
            for rounds, counts in enumerate(_count_paths(k, n, target, terms)):
                for start, count in enumerate(counts) if rounds in totals else ():
                    # The mean is 0, so E|S| is twice the mean of its positive part.
                    absolute = 2 * int(count.right_shift(n).derivative()(1))
                    for image in {start, (1 << k) - 1 - start}:
                        totals[rounds][image] += absolute
                bar.update()
    branching = 2 * len(INCREMENTS[terms][0])
    return {m: [ratio(total, branching**m) for total in totals[m]] for m in horizons}


def _request(
    k: int, n: int, context: Given, terms: Terms, prefix: Given | None
) -> tuple[int, int, int, list[int] | None]:
    """k, n, the context's number, and the fixed prefix's."""
    game, bits = Markov(k), parse_bits(context, "context")
    k = game.k
    if len(bits) != k:
        raise InputError(f"context: order {k} takes a context of length {k}, not {len(bits)}")
    if terms not in INCREMENTS:
        raise InputError(f"unknown terms {terms!r}; choose {', '.join(INCREMENTS)}")
    starts = None if prefix is None else [context_of(game.parse_prefix(prefix), k)]
    return k, check_n(n), context_of(bits, k), starts


def _forecast(k: int, n: int, terms: Terms, targets: float, horizons: int = 1) -> Forecast:
    words = 1 + n * len(INCREMENTS[terms][0]) / 64
    polynomials = power(2, k) * (n + 2 * min(horizons, n))
    seconds = targets * polynomials * (2e-6 + n * (1e-8 + 7e-10 * words**1.5))
    return Forecast(seconds, power(2, k) * (500 + (6 * n + 2 * horizons) * (40 + 8 * words)))


def _count_paths(k: int, n: int, target: int, terms: Terms) -> Iterator[list[Any]]:
    """For 0 to n rounds, by first context: the polynomial whose x^(n + S) counts the sum S."""
    increments, following = INCREMENTS[terms], following_contexts(k).T.tolist()
    ways = len(increments[0])
    counts = [fmpz_poly([1]).left_shift(n)] * (1 << k)
    yield counts
    for _round in range(n):
        at_target = sum(
            counts[child].left_shift(term) if term >= 0 else counts[child].right_shift(-term)
            for child, options in zip(following[target], increments, strict=True)
            for term in options
        )
        # Contexts that differ only in the oldest bit have the same children.
        halves = [counts[zero] + counts[one] for zero, one in following[: max(1 << k >> 1, 1)]]
        counts = ([half * ways for half in halves] if ways > 1 else halves) * min(2, 1 << k)
        counts[target] = at_target
        yield counts


def _round_matrix(k: int, target: int, terms: Terms, width: int) -> Any:
    """Takes the moments from each context to those with one more round in front."""
    matrix = fmpq_mat(width << k, width << k)
    for context, children in enumerate(following_contexts(k).T.tolist()):
        for child, options in zip(children, INCREMENTS[terms], strict=True):
            added = options if context == target else (0,)
            for j in range(width):
                for i in range(j + 1):
                    weight = comb(j, i) * sum(term ** (j - i) for term in added)
                    matrix[context * width + j, child * width + i] += fmpq(weight, 2 * len(added))
    return matrix
