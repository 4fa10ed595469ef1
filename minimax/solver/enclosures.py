"""Certified bounds on V_n, where the exact value is out of reach.

Floats here only choose the lead at which states are cut. Every lead gives true bounds.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minimax.classes.base import ExpertClass, whole_number
from minimax.classes.machine import Machine, Side
from minimax.classes.names import Game, check_n, resolve
from minimax.classes.sizes import power
from minimax.display import result_html
from minimax.errors import InputError, LimitError
from minimax.exact import Number, to_fraction
from minimax.formats.bits import Bits, bits_text
from minimax.intervals import Interval
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.solver.budget import Budget
from minimax.solver.cut_graph import CutGraph
from minimax.solver.planning import Plan
from minimax.solver.solution import Given
from minimax.solver.solving import solve

_DEFAULT_WIDTH = Fraction(1, 10**9)
_DEFAULT_SECONDS = 15
_EXACT_SECONDS = 2
_ROUND_NS, _STEP_NS, _EDGE_NS = 10_000, 1.2, 40


@dataclass(frozen=True, repr=False)
class Enclosure(Interval):
    """``lower <= V_n <= upper``, certainly."""

    game: ExpertClass
    n: int
    prefix: Bits | None
    """The fixed prefix; None if the adversary picks it."""
    lead: int | None
    """Where states were cut; None if nothing was."""

    def _repr_html_(self) -> str:
        lower, upper = self.decimals()
        ends = {"lower": lower, "upper": upper} if self.width else {"value": self.lower}
        fields = {"n": self.n, "prefix": bits_text(self.prefix or ()), "lead": self.lead}
        return result_html(f"Enclosure of {self.game}", fields | ends)


def enclose(
    game: Game,
    n: int,
    *,
    width: Number | None = None,
    lead: int | None = None,
    prefix: Given | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Enclosure:
    """Rational bounds on V_n that are at most `width` apart, or that come from a cut at `lead`.

    With neither, they are as narrow as about 15 seconds allow, down to 1e-9. Where the exact
    value is quick, or the class has no states, both bounds are that value.
    """
    found, n = resolve(game, n), check_n(n)
    fixed = None if prefix is None else found.parse_prefix(prefix)
    if width is not None and lead is not None:
        raise InputError("give a width or a lead, not both")
    lead = None if lead is None else whole_number(lead, "lead", most=None)
    target = None if width is None else to_fraction(width, "width")
    if target is not None and target <= 0:
        raise InputError("width must be positive; for the exact value use solve")
    machine, plan = found.machine(n), Plan(found, n, limits, fixed is not None)
    if machine is None or not n or (lead is None and plan.is_quick(_EXACT_SECONDS)):
        value = solve(found, n, prefix=fixed, limits=limits).value
        return Enclosure(value, value, found, n, fixed, None)
    search = _Search(found, machine, n, fixed, limits)
    lead, bounds = search.narrowest(target) if lead is None else (lead, search.at(lead))
    return Enclosure(bounds.lower, bounds.upper, found, n, fixed, lead if machine.cuts else None)


class _Size(NamedTuple):
    lead: float
    edges: float
    steps: float


class _Search:
    """Grows the lead, and forecasts from small cuts how large a cut is needed and affordable."""

    def __init__(
        self, game: ExpertClass, machine: Machine, n: int, fixed: Bits | None, limits: Limits
    ) -> None:
        self._game, self._machine, self._n, self._limits = game, machine, n, limits
        count = power(2, game.prefix_length if fixed is None else 0)
        least = game.states_size(0)
        memory = 400 * count + (least.setup_bytes + 8 * count * least.width if least else 0)
        limits.require(f"enclosing {game}", n, lambda m: Forecast(2e-9 * m * _ROUND_NS, memory))
        self._starts = machine.start(list(game.prefixes()) if fixed is None else [fixed])
        self._sizes: list[_Size] = []
        self._widths: dict[int, float] = {}

    def at(self, lead: int, lower: CutGraph | None = None) -> Interval:
        lower = lower or self._graph(lead, "lower")
        self._require(self._forecast(_Size(lead, lower.edges, lower.steps)))
        low = max(lower.bounds())
        lower.release()
        return Interval(low, max(self._graph(lead, "upper").bounds()))

    def narrowest(self, width: Fraction | None) -> tuple[int, Interval]:
        seconds = min(self._limits.max_seconds, _DEFAULT_SECONDS if width is None else math.inf)
        lead = 1 if self._machine.cuts else self._n
        while True:
            graph = self._graph(lead, "lower")
            self._sizes.append(_Size(lead, graph.edges, graph.steps))
            rounding = Fraction(4 * self._n, 1 << graph.bits)
            if width is not None and width < rounding:
                raise LimitError(
                    f"at n = {self._n} one machine word can promise a width of only "
                    f"{2 * float(rounding):.0e}; ask for that, or use solve"
                )
            target = width or max(_DEFAULT_WIDTH, rounding)
            affordable = self._affordable(seconds)
            following = min(math.ceil(1.5 * lead), self._n)
            if 9 * lead**2 < self._n and following <= affordable:
                lead = following  # Leads far below sqrt(n) say little about the width.
                continue
            bounds = self.at(lead, graph)
            if bounds.width <= target or (width is None and affordable <= 1.04 * lead):
                return lead, bounds
            self._widths[lead] = math.log(bounds.width)
            needed = self._needed(math.log(target.numerator) - math.log(4 * target.denominator))
            if width is not None and (affordable <= lead or affordable < needed < 2.2 * lead):
                self._require(self._forecast(self._size_at(min(needed, 2.2 * lead))), bounds)
            goal = min(needed, affordable)
            # The last trial is about half the final lead: near enough to aim from, and cheap.
            step = goal if goal < 2.2 * lead else min(following, max(goal / 2, 1.2 * lead))
            lead = min(max(math.ceil(step), lead + 1), self._n)

    def _graph(self, lead: int, side: Side) -> CutGraph:
        cut = f", cut at lead {lead}," if self._machine.cuts else ""
        budget = Budget(f"{self._game} at n = {self._n}{cut}", self._limits, timed=True)
        shows = self._game.show_count
        return CutGraph(self._machine, shows, self._starts, self._n, lead, side, budget)

    def _needed(self, log_width: float) -> float:
        """The lead for a width: its logarithm falls like a parabola, as a Gaussian tail does."""
        leads, logs = np.array(list(self._widths.items())[-3:]).T
        if len(leads) < 3:
            return math.inf
        roots = np.roots(np.polyfit(leads, logs - log_width, 2))
        beyond = [root.real for root in roots if not root.imag and root.real > leads[-1]]
        return float(min(beyond, default=math.inf))

    def _size_at(self, lead: float) -> _Size:
        """Sizes grow like a power of the lead."""
        last = self._sizes[-1]
        if len(self._sizes) == 1:
            return _Size(lead, *(size * power(lead, len(self._starts) / 2) for size in last[1:]))
        before = self._sizes[-2]
        exponent = math.log((lead + 1) / (last.lead + 1), (last.lead + 1) / (before.lead + 1))
        pairs = zip(last[1:], before[1:], strict=True)
        return _Size(lead, *(size * power(size / earlier, exponent) for size, earlier in pairs))

    def _forecast(self, size: _Size) -> Forecast:
        words = self._starts[:, 0].nbytes / 8
        ns = self._n * _ROUND_NS + size.steps * _STEP_NS + size.edges * (_EDGE_NS + 4 * words)
        return Forecast(
            2e-9 * ns, size.edges * (12 + (32 + 12 * words) / 2 / self._game.show_count)
        )

    def _affordable(self, seconds: float) -> int:
        """The largest lead that is forecast to fit."""
        limits = Limits(seconds, self._limits.max_memory)
        low, high = int(self._sizes[-1].lead), self._n
        while low < high:
            middle = (low + high + 1) // 2
            fits = limits.allow(self._forecast(self._size_at(middle)))
            low, high = (middle, high) if fits else (low, middle - 1)
        return low

    def _require(self, forecast: Forecast, reached: Interval | None = None) -> None:
        if not self._limits.allow(forecast):
            so_far = f"; a width of {float(reached.width):.1e} fits" if reached else ""
            work = f"enclosing {self._game} at n = {self._n}"
            raise LimitError(f"{self._limits.refusal(work, forecast)}{so_far}")
