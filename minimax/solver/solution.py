"""A solved game, and everything that can be asked of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from minimax.classes.base import ExpertClass, History
from minimax.classes.sizes import power
from minimax.display import result_html
from minimax.errors import InputError
from minimax.exact import Number, brief_text, to_fraction
from minimax.formats.bits import Bits, bits_text
from minimax.limits import Forecast, Limits
from minimax.solver.nodes import Node, Nodes
from minimax.solver.rule import PredictionRange, Rule, allowed_predictions, chance_of_one

if TYPE_CHECKING:
    import networkx

Given = str | Iterable[Any]
"""A history or a prefix, as text or as a sequence."""

_RECENT_PLACES = 128
_LISTED_BYTES = 100


class Move(NamedTuple):
    """The adversary shows `shown` (None without side information), then draws the bit."""

    shown: Any
    chance_of_one: Fraction


class Place(NamedTuple):
    """A history, its node, and the costs of the steps on the way."""

    history: History
    node: Node
    spent: Fraction

    @property
    def value(self) -> Fraction:
        return self.node.value - self.spent


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """V_n, and optimal play at any history.

    A history is given without its prefix. A query without a prefix uses `prefix`.
    """

    game: ExpertClass
    n: int
    method: str
    prefix_values: Mapping[Bits, Fraction]
    """The value after each prefix that the adversary may pick."""
    fixed_prefix: bool
    rule: Rule
    limits: Limits
    _make_nodes: Callable[[], Nodes]
    _recent: dict[tuple[Bits, History], Place] = field(default_factory=dict)

    @cached_property
    def prefix(self) -> Bits:
        """The fixed prefix, or else the first worst one."""
        return max(self.prefix_values, key=self.prefix_values.__getitem__)

    @property
    def value(self) -> Fraction:
        """The minimax regret V_n."""
        return self.prefix_values[self.prefix]

    @property
    def prefix_rule(self) -> str:
        """How the prefix was chosen: "none", "worst" or "fixed"."""
        return "none" if not self.prefix else "fixed" if self.fixed_prefix else "worst"

    def value_at(self, history: Given = (), prefix: Given | None = None) -> Fraction:
        """The regret that optimal play from here ends with, less the predictor's loss so far."""
        place, shown = self._find(history, prefix)
        if not shown:
            return place.value
        return self.rule.fold(*place.node.worths(self._show(place, shown))) - place.spent

    def predict(self, history: Given = (), prefix: Given | None = None) -> Fraction:
        """The prediction that is optimal from this history on."""
        place, shown = self._find(history, prefix)
        return place.node.prediction(self._show(place, shown))

    def allowed_predictions(
        self, history: Given = (), prefix: Given | None = None, *, loss: Number | None = None
    ) -> PredictionRange | None:
        """The predictions that still reach V_n, given the `loss` so far; None if none does.

        By default the loss is that of `predict` along the history.
        """
        place, shown = self._find(history, prefix)
        worths = place.node.worths(self._show(place, shown))
        if loss is None:
            loss = self._own_loss(place.history)
        return allowed_predictions(*worths, self.value - to_fraction(loss, "loss") + place.spent)

    def adversary(self, history: Given = (), prefix: Given | None = None) -> Move:
        """The optimal adversary's move. If the history ends with what is shown, it keeps that."""
        place, shown = self._find(history, prefix)
        if self.game.has_side_information and not shown and place.node.remaining:
            shown = self._moves[2 * self._worst_show(place.node)][:1]
        worths = place.node.worths(self._show(place, shown))
        return Move(shown[0] if shown else None, chance_of_one(*worths))

    def worst_sequence(self, prefix: Given | None = None) -> History:
        """A sequence, without its prefix, on which `predict` has its worst regret."""
        node, sequence = self.root(prefix).node, list[Any]()
        while node.remaining:
            show = self._worst_show(node)
            a, b = node.worths(show)
            sequence += self._moves[2 * show + (b > a)]
            node = node.child(int(b > a), show)[0]
        return tuple(sequence)

    def predictor(self, history: History, n: int | None = None) -> Fraction:
        """`predict` as a callback, whose history starts with the prefix."""
        if n is not None and n != self.n:
            raise InputError(f"this solution is for n = {self.n}, not {n}")
        k = self.game.prefix_length
        return self.predict(history[k:], history[:k])

    def strategy(self, prefix: Given | None = None) -> dict[History, Fraction]:
        """The prediction at every history, for small n. The keys start with the prefix."""
        return dict(self.predictions(prefix, bytes_each=200 + 8 * self.n))

    def predictions(
        self, prefix: Given | None = None, bytes_each: int = _LISTED_BYTES
    ) -> Iterator[tuple[History, Fraction]]:
        """The items of `strategy`, by prefix and then shortest first."""
        prefixes = list(self.prefix_values) if prefix is None else [self.root(prefix).history]
        require_listable(self.game, self.n, len(prefixes), self.limits, bytes_each)

        def histories(head: History, done: int) -> Iterator[History]:
            shown = [move[:-1] for move in self._moves[::2]]
            return (past + item for past in self.game.continuations(head, done) for item in shown)

        return chain.from_iterable(
            zip(histories(head, done), predictions, strict=True)
            for head in prefixes
            for done, predictions in enumerate(self._nodes.strategy(head))
        )

    def graph(self, prefix: Given | None = None) -> "networkx.DiGraph[History]":
        """The game tree after one prefix, for small n. docs/api.md lists its attributes."""
        from minimax.solver.graphs import game_graph  # networkx is slow to import.

        require_listable(self.game, self.n, 1, self.limits, bytes_each=4000)
        places = [self.root(prefix)]
        for place in places:
            places += [self._after(place, move) for move in self._moves if place.node.remaining]
        return game_graph(self.game, places)

    def root(self, prefix: Given | None = None) -> Place:
        """Where a walk over the nodes starts."""
        bits = self.prefix if prefix is None else self.game.parse_prefix(prefix)
        if bits not in self.prefix_values:
            raise InputError(f"this solution fixes the prefix {bits_text(self.prefix)}")
        return Place(bits, self._nodes.root(bits), Fraction(0))

    @cached_property
    def _nodes(self) -> Nodes:
        return self._make_nodes()

    @cached_property
    def _moves(self) -> list[History]:
        return self.game.moves()

    def _after(self, place: Place, move: History) -> Place:
        show = self.game.show_index(move[0]) if len(move) > 1 else 0
        node, cost = place.node.child(move[-1], show)
        return Place(place.history + move, node, place.spent + cost if cost else place.spent)

    def _find(self, history: Given, prefix: Given | None) -> tuple[Place, History]:
        """The place after the completed rounds, and what is being shown after them, if anything."""
        bits = self.prefix if prefix is None else self.game.parse_prefix(prefix)
        items = self.game.parse_history(history)
        size = 2 if self.game.has_side_information else 1
        end = len(items) - len(items) % size
        if end > size * self.n:
            raise InputError(f"history: it has {end // size} rounds, more than n = {self.n}")
        # Playing a sequence, or walking a tree, asks next about a child of a recent history.
        for start in (end, max(end - size, 0), 0):
            if place := self._recent.get((bits, items[:start])):
                break
        place = place or self.root(bits)
        for at in range(start, end, size):
            place = self._after(place, items[at : at + size])
        if len(self._recent) > _RECENT_PLACES:
            self._recent.clear()
        self._recent[bits, items[:end]] = place
        return place, items[end:]

    def _show(self, place: Place, shown: History) -> int:
        if not place.node.remaining or self.game.has_side_information != bool(shown):
            self.game.check_due(place.history[self.game.prefix_length :] + shown, self.n)
        return self.game.show_index(shown[0]) if shown else 0

    def _worst_show(self, node: Node) -> int:
        if self.game.show_count == 1:
            return 0
        return max(range(self.game.show_count), key=lambda s: self.rule.fold(*node.worths(s)))

    def _own_loss(self, history: History) -> Fraction:
        k, size = self.game.prefix_length, len(self._moves[0])
        place, loss = self.root(history[:k]), Fraction(0)
        for at in range(k, len(history), size):
            move = history[at : at + size]
            loss += abs(place.node.prediction(self._show(place, move[:-1])) - move[-1])
            place = self._after(place, move)
        return loss

    def __repr__(self) -> str:
        prefix = f", {self.prefix_rule} prefix {bits_text(self.prefix)}" if self.prefix else ""
        value = brief_text(self.value)
        return f"<Solution {self.game}, n = {self.n}{prefix}, by {self.method}: {value}>"

    def _repr_html_(self) -> str:
        prefix = f"{bits_text(self.prefix)} ({self.prefix_rule})" if self.prefix else None
        fields = {"n": self.n, "prefix": prefix, "method": self.method, "value": self.value}
        return result_html(f"Solution of {self.game}", fields)


def require_listable(
    game: ExpertClass, n: int, prefixes: int, limits: Limits, bytes_each: int = _LISTED_BYTES
) -> None:
    """Refuse to list every history where there are too many."""

    def forecast(m: int) -> Forecast:
        count = power(prefixes, 1) * power(2 * game.show_count, m)
        return Forecast(count * 2e-5, count * bytes_each)

    limits.require(f"listing every history of {game}", n, forecast)
