"""Following the majority, which suits independent bits and has no worst-case guarantee."""

from collections.abc import Hashable
from fractions import Fraction

from minimax.predictors.protocol import OnlinePredictor

_BY_SIGN = (Fraction(1, 2), Fraction(1), Fraction(0))


def follow_lead(lead: int) -> Fraction:
    """1 if the 1s lead, 0 if the 0s do, and 1/2 on a tie."""
    return _BY_SIGN[(lead > 0) - (lead < 0)]


class Majority(OnlinePredictor):
    """Predicts the more frequent bit of the scored rounds so far."""

    _lead = 0

    def _predict(self) -> Fraction:
        return follow_lead(self._lead)

    def _update(self, bit: int) -> None:
        self._lead += 2 * bit - 1

    def state(self) -> Hashable:
        return self._lead
