"""Subjects that are objects: each sequence is played on a fresh one from a factory."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from minimax.classes.base import History
from minimax.classes.linear import Linear
from minimax.classes.markov import Markov
from minimax.classes.transforms import unshrunk
from minimax.errors import InputError
from minimax.formats.bits import Bits
from minimax.verification.answers import (
    Answer,
    Fault,
    GameError,
    Rounded,
    accept,
    answer_text,
    any_rounded,
    as_number,
    fault_at,
)
from minimax.verification.blocks import bit_places
from minimax.verification.subjects import Adversary, Runner, Setting

Factory = Callable[[Bits], Any]


class Online(Runner):
    """An object with ``predict()``, or ``predict(shown)``, and ``update(bit)``."""

    is_ours = False
    """Its ``state()`` is covered by our own tests."""
    reads_history = False
    """`predict` and `update` need more of the history than its last item."""
    context: int | None = 0
    """How many of the last bits reach the object other than through `update`; None: any may."""

    def __init__(self, setting: Setting, factory: Factory) -> None:
        super().__init__(setting)
        self.factory = factory

    def predict(self, made: Any, history: History) -> Any:
        return made.predict(history[-1]) if self.game.has_side_information else made.predict()

    def update(self, made: Any, history: History, bit: int) -> None:
        made.update(bit)

    def fresh(self, prefix: Bits) -> Any:
        try:
            return self.factory(prefix)
        except (Exception, SystemExit) as error:
            raise fault_at(prefix, error) from error

    def run(self, sequence: History) -> list[Answer]:
        made, answers = self.fresh(sequence[: self.game.prefix_length]), []
        predict, update, whole = self.predict, self.update, self.reads_history
        for at in bit_places(self.game, sequence):
            history = sequence[:at] if whole else sequence[at - 1 : at]
            try:
                answers.append(accept(predict(made, history)))
                update(made, history, sequence[at])
            except (Exception, SystemExit) as error:
                raise fault_at(sequence[:at], error) from error
        return answers

    def duel(self, plan: History, adversary: Adversary) -> History:
        made, items = self.fresh(plan[: self.game.prefix_length]), list(plan)
        for t, at in enumerate(bit_places(self.game, plan)):
            history = tuple(items[:at] if self.reads_history else items[at - 1 : at])
            try:
                items[at] = adversary(t, accept(self.predict(made, history)))
                self.update(made, history, items[at])
            except (Exception, SystemExit) as error:
                raise fault_at(tuple(items[:at]), error) from error
        return tuple(items)


class Model(Online):
    """A classifier with ``partial_fit`` and ``predict_proba``. Unfitted, it predicts 1/2."""

    reads_history = True
    context = None

    def __init__(
        self, setting: Setting, factory: Factory, features: Callable[[History], Any] | None
    ) -> None:
        super().__init__(setting, factory)
        self._features = features or self._usual_features

    def _usual_features(self, history: History) -> Sequence[int]:
        if self.game.has_side_information and isinstance(history[-1], tuple):
            return tuple(history[-1])
        if self.game.has_side_information:
            return [point == history[-1] for point in range(self.game.show_count)]
        return history[len(history) - self.game.prefix_length :] or (1,)

    def _row(self, history: History) -> Any:
        return np.array(self._features(history), float).reshape(1, -1)

    def predict(self, made: Any, history: History) -> Any:
        if not self.game.rounds_in(history):
            return 0.5
        chances = made.predict_proba(self._row(history))[0]
        normalised(chances, 2, self.tol, "class probabilities")
        return chances[1]

    def update(self, made: Any, history: History, bit: int) -> None:
        made.partial_fit(self._row(history), np.array([bit]), classes=np.array([0, 1]))


class Learner(Online):
    """An object that gets the experts' advice, and gives a prediction or weights.

    `asks` names its method, and `updates` what its ``update`` takes: "advice", "losses" or "bit".
    """

    def __init__(
        self, setting: Setting, factory: Factory, asks: str, weights_first: bool, updates: list[str]
    ) -> None:
        super().__init__(setting, factory)
        game = self.game
        self._asks, self.weights_first, self._updates = asks, weights_first, updates
        self._experts = game.experts(self.n)
        self._latest: tuple[History | None, list[Fraction]] = (None, [])
        self.reads_history = not game.has_side_information
        if self.reads_history and not game.is_static:
            self.context = (
                game.prefix_length if isinstance(unshrunk(game)[0], Markov | Linear) else None
            )

    def _advice(self, history: History) -> list[Fraction]:
        if self._latest[0] is not history:
            try:
                self._latest = history, [expert(history) for expert in self._experts]
            except InputError as error:
                raise GameError(str(error)) from error
            # It gets such advice as floats, so even its exact arithmetic starts from rounding.
            self.rounded = self.rounded or any(a.denominator > 1 for a in self._latest[1])
        return self._latest[1]

    def predict(self, made: Any, history: History) -> Any:
        advice, ask = self._advice(history), getattr(made, self._asks)
        given = ask() if self.weights_first else ask(_plain(advice))
        if not self.weights_first and not np.ndim(given):
            return given
        weights = normalised(given, len(advice), self.tol, "weights")
        mean = sum(w * a for w, a in zip(weights, advice, strict=True) if a) / sum(weights)
        return Rounded(mean) if any_rounded(weights) else mean

    def update(self, made: Any, history: History, bit: int) -> None:
        advice = _plain(self._advice(history))
        offered = {"bit": bit, "advice": advice, "losses": tuple(abs(a - bit) for a in advice)}
        made.update(*(offered[name] for name in self._updates))


def _plain(advice: list[Fraction]) -> tuple[float, ...]:
    """Numbers that both NumPy and exact code can use: 0 and 1 stay integers."""
    return tuple(a.numerator if a.denominator == 1 else float(a) for a in advice)


def normalised(given: Any, count: int, tol: Fraction, what: str) -> list[Fraction]:
    """The exact values of `count` numbers that must be a probability vector."""
    if np.ndim(given) != 1 or len(given) != count:
        raise Fault("weights", f"its {what} have the shape {np.shape(given)}, not ({count},)")
    numbers = list(map(as_number, given))
    if stray := [w for w in numbers if not 0 <= w < math.inf]:
        raise Fault("weights", f"its {what} include {answer_text(stray[0])}")
    weights = [Rounded(w) if isinstance(w, float) else w for w in numbers]
    total, allowed = sum(weights, Fraction(0)), Fraction(0)
    if any_rounded(numbers):
        # The sum may be off by the rounding of the type that holds it, whatever the tolerance.
        kind = np.asarray(given).dtype
        allowed = max(
            tol, count * Fraction(float(np.finfo(kind if kind.kind == "f" else float).eps))
        )
    if not total or abs(total - 1) > allowed:
        raise Fault("weights", f"its {what} sum to {answer_text(total)}, not 1")
    return weights
