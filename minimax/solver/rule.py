"""The rule of backward induction, over exact numbers.

A node's children are worth `a` (after bit 0) and `b` (after bit 1). The prediction p faces
``max(p + a, 1 - p + b)``, and the node is worth the least of that over p in [0,1].
"""

from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from minimax.display import fields_repr

HALF = Fraction(1, 2)


class Rule(Enum):
    """How a node's value follows from its children's."""

    CLIPPED = "clipped"
    """The game itself, which gives V_n."""
    MEAN = "mean"
    """The bits are fair coins, which gives the Rademacher bound."""

    def fold(self, a: Fraction, b: Fraction) -> Fraction:
        mean = (1 + a + b) / 2
        return max(a, b, mean) if self is Rule.CLIPPED else mean


def prediction(a: Fraction, b: Fraction) -> Fraction:
    """The one prediction that attains the node's value."""
    return min(max((1 + b - a) / 2, Fraction(0)), Fraction(1))


def is_clipped(a: Fraction, b: Fraction) -> bool:
    """Whether no prediction in [0,1] makes the two bits equally bad."""
    return abs(a - b) > 1


def chance_of_one(a: Fraction, b: Fraction) -> Fraction:
    """The optimal adversary: a fair coin, or at a clipped node the larger child."""
    return Fraction(b > a) if is_clipped(a, b) else HALF


class PredictionRange(NamedTuple):
    """The predictions from `low` to `high`, both included."""

    low: Fraction
    high: Fraction

    def __repr__(self) -> str:
        return fields_repr(self)


def allowed_predictions(a: Fraction, b: Fraction, allowance: Fraction) -> PredictionRange | None:
    """The predictions whose loss plus either child's value is within `allowance`; None if none."""
    low, high = max(1 + b - allowance, Fraction(0)), min(allowance - a, Fraction(1))
    return PredictionRange(low, high) if low <= high else None
