"""What a class's listed experts predict, round after round, without rereading the whole past.

`Advisers` never change. A *memory* is the hashable part of the past that they can still see.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard, TypeVar

import numpy as np

from minimax.classes.advice import Experts
from minimax.classes.automata import Automata, behaviours_of
from minimax.classes.base import ExpertClass, History
from minimax.classes.linear import Linear
from minimax.classes.markov import Markov
from minimax.classes.static import Static
from minimax.classes.supervised import Supervised
from minimax.classes.transforms import unshrunk
from minimax.compiled import Array, dtype_for
from minimax.exact import over_common_denominator
from minimax.formats.bits import Bits

_Kind = TypeVar("_Kind", bound=ExpertClass)


def lists_like(game: ExpertClass, *kinds: type[_Kind]) -> TypeGuard[_Kind]:
    """Whether the class lists the experts of one of `kinds`. A subclass may list others."""
    return any(type(game).experts is kind.experts for kind in kinds)


class Sight(Enum):
    """What a class's listed experts can see."""

    ROUND = auto()
    WINDOW = auto()
    """What is being shown, and as many bits as the prefix has."""
    WIRING = auto()
    """The state of an automaton."""
    PAST = auto()


def sight_of(game: ExpertClass) -> Sight:
    inner = unshrunk(game)[0]
    if lists_like(inner, Markov, Linear, Experts, Supervised):
        return Sight.WINDOW
    if lists_like(inner, Automata):
        return Sight.WIRING
    return Sight.ROUND if game.is_static else Sight.PAST


class Advice(NamedTuple):
    """Each expert's prediction, over one denominator."""

    numerators: Array
    denominator: int

    @classmethod
    def of(cls, predictions: Iterable[Fraction]) -> "Advice":
        numerators, denominator = over_common_denominator(predictions)
        return cls(np.array(numerators, exact_dtype(denominator)), denominator)


def exact_dtype(bound: int) -> type:
    """A type for integers up to `bound` that floats hold exactly, so that division rounds once."""
    return np.int64 if bound < 1 << 53 else object


class Advisers(ABC):
    """The experts of ``game.experts(n)``, in that order."""

    count: int
    expert_ns: float = 30
    """What one expert's advice costs."""
    history_ns: float = 0
    """What each past round adds to the cost of a round."""

    def round_ns(self, n: int) -> float:
        return self.count * self.expert_ns + n * self.history_ns

    def start(self, prefix: Bits) -> Hashable:
        return prefix

    @abstractmethod
    def advice(self, memory: Any, shown: Any) -> Advice: ...

    @abstractmethod
    def after(self, memory: Any, shown: Any, bit: int) -> Hashable: ...


def advisers_of(game: ExpertClass, n: int) -> Advisers:
    inner, slope = unshrunk(game)
    if inner is not game:
        return _Shrunk(advisers_of(inner, n), slope)
    kinds: dict[Sight, Callable[[Any, int], Advisers]] = {
        Sight.ROUND: _Rounds,
        Sight.WINDOW: _Window,
        Sight.WIRING: _Wired,
        Sight.PAST: _WholePast,
    }
    return kinds[sight_of(game)](game, n)


class _WholePast(Advisers):
    """Any list of experts."""

    expert_ns, history_ns = 2500, 4

    def __init__(self, game: ExpertClass, n: int) -> None:
        self._experts = game.experts(n)
        self.count = len(self._experts)
        self._latest: tuple[Any, Any, Advice] | None = None

    def advice(self, memory: History, shown: Any) -> Advice:
        latest = self._latest
        if latest is None or latest[0] is not memory or latest[1] != shown:
            latest = self._latest = memory, shown, self._ask(memory, shown)
        return latest[2]

    def _ask(self, memory: History, shown: Any) -> Advice:
        history = memory if shown is None else (*memory, shown)
        return Advice.of(expert(history) for expert in self._experts)

    def after(self, memory: History, shown: Any, bit: int) -> Hashable:
        return memory + ((bit,) if shown is None else (shown, bit))


class _Window(_WholePast):
    """Experts that see what is shown, and only as many bits as the prefix has."""

    expert_ns, history_ns = 500, 0

    def __init__(self, game: ExpertClass, n: int) -> None:
        super().__init__(game, n)
        self._remembered = lru_cache(maxsize=(1 << 20) // self.count + 1)(self._ask)

    def advice(self, memory: History, shown: Any) -> Advice:
        return self._remembered(memory, shown)

    def after(self, memory: History, shown: Any, bit: int) -> Hashable:
        return (*memory, bit)[1:]


class _Rounds(Advisers):
    """Static experts. The memory is the history's length."""

    def __init__(self, game: ExpertClass, n: int) -> None:
        experts = game.experts(n)
        rows = game.rows if lists_like(game, Static) else None
        self.count = len(experts)
        self.expert_ns, self.history_ns = (300, 0) if rows else (2500, 2)

        def column(length: int) -> Advice:
            if rows:
                return Advice.of(row[length] for row in rows)
            history = (0,) * length
            return Advice.of(expert(history) for expert in experts)

        self._column = lru_cache(maxsize=(1 << 16) // self.count + 1)(column)

    def start(self, prefix: Bits) -> Hashable:
        return len(prefix)

    def advice(self, memory: int, shown: Any) -> Advice:
        return self._column(memory)

    def after(self, memory: int, shown: Any, bit: int) -> Hashable:
        return memory + 1


class _Wired(Advisers):
    """The memory holds how each automaton now behaves."""

    def __init__(self, game: Automata, n: int) -> None:
        guesses, following, _ = behaviours_of(game.s)
        self.count, self._dtype = len(guesses), dtype_for(len(guesses))
        self._guesses, self._following = guesses.astype(np.int64), following.astype(self._dtype)

    def start(self, prefix: Bits) -> Hashable:
        return np.arange(self.count, dtype=self._dtype).tobytes()

    def advice(self, memory: bytes, shown: Any) -> Advice:
        return Advice(self._guesses.take(np.frombuffer(memory, self._dtype)), 1)

    def after(self, memory: bytes, shown: Any, bit: int) -> Hashable:
        return bytes(self._following[bit].take(np.frombuffer(memory, self._dtype)))


class _Shrunk(Advisers):
    """Each prediction f becomes 1/2 + slope * (f - 1/2)."""

    def __init__(self, inner: Advisers, slope: Fraction) -> None:
        self._inner, self._slope = inner, slope
        self.count, self.expert_ns, self.history_ns = inner.count, inner.expert_ns, inner.history_ns

    def start(self, prefix: Bits) -> Hashable:
        return self._inner.start(prefix)

    def advice(self, memory: Any, shown: Any) -> Advice:
        numerators, one = self._inner.advice(memory, shown)
        half = self._slope.denominator * one
        centred: Array = 2 * numerators.astype(exact_dtype(2 * half)) - one
        return Advice(half + self._slope.numerator * centred, 2 * half)

    def after(self, memory: Any, shown: Any, bit: int) -> Hashable:
        return self._inner.after(memory, shown, bit)
