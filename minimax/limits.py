"""How much time and memory a piece of work may take, and the refusal when it would take more."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from minimax.errors import InputError, LimitError

_SATURATED = 1e100
"""Forecasts stop growing not far above this."""


class Forecast(NamedTuple):
    """An estimate. It chooses an engine or refuses work, and never touches a value."""

    seconds: float
    memory: float = 0


@dataclass(frozen=True)
class Limits:
    """Work that is forecast to pass either limit is refused before it starts."""

    max_seconds: float = 3600
    max_memory: float = 2e9
    """In bytes."""

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if not isinstance(limit, Real) or limit <= 0 or limit != limit:
                raise InputError(f"{name} must be a positive number, not {limit!r}")
            object.__setattr__(self, name, _SATURATED if not limit < _SATURATED else limit)

    def within(self, seconds: float) -> "Limits":
        """These limits, with no more time than `seconds`."""
        return Limits(min(self.max_seconds, seconds), self.max_memory)

    def allow(self, forecast: Forecast) -> bool:
        return forecast.seconds <= self.max_seconds and forecast.memory <= self.max_memory

    def require(self, work: str, n: int, forecast: Callable[[int], Forecast]) -> None:
        """Refuse `work` at the horizon n unless it fits, naming the largest n that does."""
        needed = forecast(n)
        if self.allow(needed):
            return
        largest = bisect_left(range(n), True, key=lambda m: not self.allow(forecast(m))) - 1
        fitting = f"the largest n that fits is {largest}" if largest > 0 else "no n fits"
        raise LimitError(f"{self.refusal(f'{work} at n = {n}', needed)}; {fitting}")

    def refusal(self, work: str, needed: Forecast) -> str:
        """The estimate, and each limit that it passes."""
        passed = []
        if needed.seconds > self.max_seconds:
            passed.append(self.time_limit_text())
        if needed.memory > self.max_memory:
            passed.append(self.memory_limit_text())
        return (
            f"{work} would take {_duration(needed.seconds)} and "
            f"{_size(max(needed.memory, 1e6))} by estimate, over {' and '.join(passed)}"
        )

    def time_limit_text(self) -> str:
        return f"the limit of {self.max_seconds:g} s (raise it with --max-seconds)"

    def memory_limit_text(self) -> str:
        return f"the limit of {_size(self.max_memory)} (raise it with --max-memory)"


DEFAULT_LIMITS = Limits()


def _in_units(amount: float, units: dict[str, float]) -> str:
    name, unit = [item for item in units.items() if item[1] <= max(amount, 1)][-1]
    if amount > _SATURATED:
        return f"more than {_SATURATED / unit:.0e} {name}"
    return f"{float(f'{amount / unit:.2g}'):g} {name}"


def _duration(seconds: float) -> str:
    return _in_units(seconds, {"s": 1, "hours": 3600, "days": 86400, "years": 31_557_600})


def _size(memory: float) -> str:
    return _in_units(memory, {"bytes": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12})
