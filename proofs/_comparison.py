"""Comparing two real numbers: true, false or undecided, and never guessed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

import sympy

from minimax.errors import InputError

if TYPE_CHECKING:
    from minimax.proofs._reals import Real

FIRST_BITS = 64
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two reals and a relation, not yet decided."""

    left: "Real"
    relation: str
    right: "Real"

    def decide(self, bits: int) -> bool | None:
        """True or False if that is certain within `bits` of precision, and otherwise None."""
        wanted, difference = _SIGNS[self.relation], self.left - self.right
        if difference.exact is not None:
            return (difference.exact > 0) - (difference.exact < 0) in wanted
        precision = min(FIRST_BITS, bits)
        while True:
            gap = difference.ball(precision)
            if gap > 0 or gap < 0:
                return (1 if gap > 0 else -1) in wanted
            if precision == bits:
                break
            precision = min(4 * precision, bits)
        # No precision separates two equal numbers, so ask whether the formulas agree.
        formula = difference.in_sympy() if gap.is_finite() else None
        if gap.is_zero() or (formula is not None and sympy.expand(formula) == 0):
            return 0 in wanted
        return None

    def is_vacuous(self, bits: int) -> bool:
        """Whether it holds wherever in its trivial range one side lies."""
        if self.relation in ("==", "!="):
            return False
        small, large = (self.left, self.right)[:: 1 if "<" in self.relation else -1]
        strict = "=" not in self.relation
        weakest = []
        if small.trivial:
            weakest.append(large > small.trivial.upper if strict else large >= small.trivial.upper)
        if large.trivial:
            weakest.append(small < large.trivial.lower if strict else small <= large.trivial.lower)
        return any(comparison.decide(bits) for comparison in weakest)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a comparison of reals may be undecided, so 'and', 'or', 'if', max() and a <= b <= c "
            "cannot use it; return a list of comparisons, or use maximum()"
        )
