"""The formula for static experts, with one random future in place of the mean over all."""

import random
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from minimax.classes.base import ExpertClass
from minimax.classes.markov import Markov
from minimax.classes.names import Game, resolve
from minimax.classes.switching import Switching
from minimax.classes.transforms import require_static, unshrunk
from minimax.compiled import Array, kernel
from minimax.formats.bits import parse_bits
from minimax.limits import Forecast, Limits
from minimax.predictors.majority import follow_lead
from minimax.predictors.protocol import OnlinePredictor, Prefix
from minimax.predictors.scoring import scoring_forecast
from minimax.solver.rule import HALF


def playout_prediction(
    game: Game, history: str | Iterable[int], future: str | Iterable[int]
) -> Fraction:
    """1/2 + (best loss of history, 0, future - best loss of history, 1, future) / 2.

    Its mean over all futures is the optimal prediction. The history starts with any prefix.
    """
    past, rest = parse_bits(history, "history"), parse_bits(future, "future")
    found = resolve(game, len(past) + 1 + len(rest))
    require_static(found)
    return HALF + (found.best_loss((*past, 0, *rest)) - found.best_loss((*past, 1, *rest))) / 2


def require_playouts(game: ExpertClass, n: int, limits: Limits) -> None:
    """Each round scores two whole sequences."""
    require_static(game)
    inner = unshrunk(game)[0]

    def forecast(m: int) -> Forecast:
        if type(inner).best_loss is Markov.best_loss:
            scoring = m * 3e-10
        elif isinstance(inner, Switching) and type(inner).best_loss is Switching.best_loss:
            scoring = m * (inner.m + 1) * 4e-9
        else:
            scoring = 2 * scoring_forecast(game, m).seconds
        return Forecast(m * (2e-5 + scoring), 40 * m)

    limits.require(f"playout on {game}", n, forecast)


class Playout(OnlinePredictor):
    """Each round draws a new future, from the seed and the round alone."""

    def __init__(self, game: ExpertClass, n: int, prefix: Prefix, seed: str) -> None:
        super().__init__(game, n, prefix)
        self._seed, self._past, self._lead = seed, bytearray(), 0
        self._inner, self._slope = unshrunk(game)

    def future(self) -> Array:
        """The bits that this round's playout puts after the coming one."""
        count = self.n - self.rounds_done - 1
        octets = np.frombuffer(self._draw().to_bytes(count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(octets, count=count, bitorder="little")

    def _draw(self) -> int:
        generator = random.Random(f"{self._seed}/{self.rounds_done}")
        return generator.getrandbits(self.n - self.rounds_done - 1)

    def _predict(self) -> Fraction:
        scoring = type(self._inner).best_loss
        if scoring is Markov.best_loss:
            future_lead = 2 * self._draw().bit_count() - (self.n - self.rounds_done - 1)
            unshrunk_prediction = follow_lead(self._lead + future_lead)
        elif scoring is Switching.best_loss:
            bits = np.frombuffer(self._past + b"\0" + self.future().tobytes(), np.uint8)
            changes = min(self._inner.m, self.n)  # type: ignore[attr-defined]
            after_0 = _least_mistakes(bits, changes)
            bits[self.rounds_done] = 1
            unshrunk_prediction = Fraction(1 + after_0 - _least_mistakes(bits, changes), 2)
        else:
            return playout_prediction(self.game, (*self.prefix, *self._past), self.future().data)
        return HALF + self._slope * (unshrunk_prediction - HALF)

    def _update(self, bit: int) -> None:
        self._past.append(bit)
        self._lead += 2 * bit - 1

    def _detach(self) -> None:
        self._past = self._past.copy()


@kernel
def _least_mistakes(bits: Array, changes: int) -> int:
    """The best loss of ``switching``: one pass over the rounds for each change allowed."""
    zeros = np.full(len(bits) + 1, len(bits), np.int64)
    ones = zeros.copy()
    for _change in range(changes + 1):
        on_0 = on_1 = 0
        for t in range(len(bits)):
            bit = int(bits[t] > 0)
            on_0, on_1 = min(on_0 + bit, ones[t]), min(on_1 + 1 - bit, zeros[t])
            zeros[t], ones[t] = on_0, on_1
    return min(on_0, on_1)
