"""What a claim's script talks to. It records what was established, and derives the status."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from minimax.errors import InputError
from minimax.limits import Limits
from minimax.proofs._algebra import follows
from minimax.proofs._comparison import Comparison
from minimax.proofs._reals import Real, real
from minimax.proofs._result import Constant, Status, case_text, value_text

# mpmath runs with more digits than the ball, so that its rounding cannot take it outside.
_CONSTANT_BITS = 180
_MPMATH_DIGITS = 70


class RefutedError(Exception):
    """Ends a script at its first counterexample."""


@dataclass
class _Cases:
    scope: str
    informative: int = 0
    vacuous: int = 0

    def __str__(self) -> str:
        count = self.informative + self.vacuous
        vacuous = f", {self.vacuous} vacuous" if self.vacuous else ""
        return f"{self.scope} ({count} comparison{'s' * (count != 1)}{vacuous})"


class Check:
    """Only `that`, `equal` and `at_most` can refute. A failed step leaves a claim undecided."""

    def __init__(self, bits: int, limits: Limits, reached: Callable[[Any], None]) -> None:
        self.bits, self.limits, self._reached = bits, limits, reached
        self.counterexample: dict[str, Any] | None = None
        self.constants: list[Constant] = []
        self._groups: list[_Cases] = []
        self._steps: dict[str, list[str]] = {
            label: [] for label in ("Symbolic", "Certified", "By hand", "Not checked")
        }
        self._doubts: list[str] = []

    def over(self, scope: str) -> None:
        """Start a group of cases. It must come to hold one that is not vacuous."""
        self._groups.append(_Cases(scope))

    def that(self, fact: Comparison | bool, /, *, vacuous: bool = False, **case: Any) -> None:
        """An instance of the statement. If it is false, `case` is the counterexample."""
        self.instance(fact, case, vacuous)

    def equal(self, left: Any, right: Any, /, **case: Any) -> None:
        self.instance(real(left) == right, case)

    def at_most(self, left: Any, right: Any, /, *, trivial: Any = None, **case: Any) -> None:
        """`left` is at most `trivial` in any case, so a `right` that large is vacuous."""
        vacuous = trivial is not None and self.decide(real(right) < trivial) is not True
        self.instance(real(left) <= right, case, vacuous)

    def needs(self, fact: Comparison | bool, /, *, vacuous: bool = False, **case: Any) -> None:
        """An instance of a sufficient condition, which cannot refute the statement."""
        if self._count(fact, case, vacuous) is False:
            self._doubt(f"the method fails{_at(case)}")

    def instance(
        self, fact: Comparison | bool, case: dict[str, Any], vacuous: bool = False
    ) -> None:
        """`that`, for a case whose names are not known ahead."""
        if self._count(fact, case, vacuous) is not False:
            return
        self.counterexample = {name: self._shown(value) for name, value in case.items()}
        if isinstance(fact, Comparison):
            sides = {"left side": self._shown(fact.left), "right side": self._shown(fact.right)}
            self.counterexample |= sides
            if len(set(map(value_text, sides.values()))) == 1:
                self.counterexample["difference"] = self._shown(fact.left - fact.right)
        raise RefutedError

    def symbolic(self, step: str, *goals: Any, given: Sequence[Any] = ()) -> None:
        """Prove SymPy relations for all values of their symbols that satisfy `given`."""
        self._step("Symbolic", step, [follows(goal, given) for goal in goals])

    def certify(self, step: str, *facts: Comparison | bool) -> None:
        """A step that is a finite computation, in exact or ball arithmetic."""
        self._step("Certified", step, list(map(self.decide, facts)))

    def by_hand(self, step: str) -> None:
        """A step of the proof that the machine takes on trust."""
        self._steps["By hand"].append(step)

    def not_checked(self, part: str) -> None:
        """A part of the statement that no computation reaches."""
        self._steps["Not checked"].append(part)

    def constant(self, name: str, value: Any, printed: str | None = None) -> None:
        """Report a number. mpmath's value for its formula must fall inside its ball."""
        number = real(value)
        found = number.interval(_CONSTANT_BITS)
        second = None if number.exact is not None else number.in_mpmath(_MPMATH_DIGITS)
        if second is not None and second not in found:
            self._doubt(f"mpmath and ball arithmetic disagree on {name}")
        self.constants.append(Constant(name, found if found.width else found.lower, printed))

    def require(self, condition: bool, message: str) -> None:
        """Refuse parameters that the script cannot work with."""
        if not condition:
            raise InputError(message)

    def decide(self, fact: Comparison | bool) -> bool | None:
        if isinstance(fact, Comparison):
            return fact.decide(self.bits)
        if fact not in (True, False):
            raise InputError(f"expected a comparison, not {fact!r}")
        return bool(fact)

    def verdict(self, aim: Status) -> tuple[Status, str]:
        """The status, which is `aim` at best, and its scope."""
        if self.counterexample is not None:
            return "refuted", f"Fails in: {self._groups[-1].scope}."
        doubts = self._doubts + [
            f"{'every case was vacuous' if group.vacuous else 'no case applied'} in: {group.scope}"
            for group in self._groups
            if not group.informative
        ]
        if not (self._groups or self._steps["Symbolic"] or self._steps["Certified"] or doubts):
            doubts.append("nothing was checked")
        if aim == "proved" and not self._steps["Symbolic"] and not doubts:
            doubts.append("no symbolic step reaches beyond the cases run")
        if aim == "refuted" and not doubts:
            doubts.append("this range holds no counterexample")
        symbolic, certified, by_hand, unchecked = self._steps.items()
        cases = ("Cases", [str(group) for group in self._groups if group.informative])
        parts = [("Undecided", doubts), symbolic, certified, by_hand, cases, unchecked]
        scope = " ".join(f"{label}: {'; '.join(texts)}." for label, texts in parts if texts)
        return "undecided" if doubts else aim, scope

    def _count(self, fact: Comparison | bool, case: dict[str, Any], vacuous: bool) -> bool | None:
        if not self._groups:
            raise InputError("call check.over(...) to say what the cases cover")
        self._reached(case.get("n"))
        holds, group = self.decide(fact), self._groups[-1]
        if holds is None:
            self._doubt(f"the two sides are not separated at {self.bits} bits{_at(case)}")
        elif vacuous or (holds and isinstance(fact, Comparison) and fact.is_vacuous(self.bits)):
            group.vacuous += 1
        else:
            group.informative += 1
        return holds

    def _step(self, kind: str, step: str, outcomes: Sequence[bool | None]) -> None:
        if outcomes and all(outcomes):
            self._steps[kind].append(step)
        else:
            self._doubt(f"could not show that {step}")

    def _doubt(self, text: str) -> None:
        if len(self._doubts) < 3:
            self._doubts.append(text)

    def _shown(self, value: Any) -> Any:
        if not isinstance(value, Real):
            return value
        return value.interval(self.bits) if value.exact is None else value.exact


def _at(case: dict[str, Any]) -> str:
    return f" where {case_text(case)}" if case else ""
