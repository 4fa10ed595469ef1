"""The game as a graph of nodes, valued only when asked."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from minimax.formats.bits import Bits
from minimax.solver.engine import Engine, Position
from minimax.solver.rule import prediction

_KEPT_NODES = 1 << 15


class Node:
    """A position with rounds left to play, or a leaf. Many histories may share one node.

    Values here leave out the costs of the steps that led to the node: a history is worth its
    node's value less those costs.
    """

    def __init__(self, engine: Engine, node_at: Callable[[Position], "Node"], at: Position) -> None:
        self._engine, self._node_at = engine, node_at
        self.position = at
        """Hashable, and equal for nodes that have the same future."""
        self.remaining = at[0]
        self._worths: list[Fraction] = []
        self._predictions: dict[int, Fraction] = {}

    @cached_property
    def value(self) -> Fraction:
        return self._engine.values([self.position])[0]

    @cached_property
    def _steps(self) -> tuple[list[Position], list[Fraction]]:
        return self._engine.step(self.position)

    @staticmethod
    def value_children(nodes: Sequence["Node"]) -> None:
        """For nodes of one round, in one sweep: singly, each might need a sweep of its own."""
        values = iter(nodes[0]._engine.values([p for node in nodes for p in node._steps[0]]))
        for node in nodes:
            node._worths = [next(values) - c if c else next(values) for c in node._steps[1]]

    def child(self, bit: int, show: int = 0) -> tuple["Node", Fraction]:
        """The node after a round, and the cost of that step."""
        positions, costs = self._steps
        return self._node_at(positions[2 * show + bit]), costs[2 * show + bit]

    def worths(self, show: int = 0) -> tuple[Fraction, Fraction]:
        """The rule's a and b: each child's value, less the cost of the step to it."""
        if not self._worths:
            self.value_children([self])
        return self._worths[2 * show], self._worths[2 * show + 1]

    def prediction(self, show: int = 0) -> Fraction:
        if show not in self._predictions:
            self._predictions[show] = prediction(*self.worths(show))
        return self._predictions[show]


class Nodes:
    """Makes the nodes of one engine, and remembers the latest."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._node_at = lru_cache(maxsize=_KEPT_NODES)(self._new_node)

    def _new_node(self, position: Position) -> Node:
        return Node(self._engine, self._node_at, position)

    def root(self, prefix: Bits) -> Node:
        return self._node_at(self._engine.starts([prefix])[0])

    def root_values(self, prefixes: Sequence[Bits]) -> list[Fraction]:
        return self._engine.values(self._engine.starts(prefixes))

    def strategy(self, prefix: Bits) -> list[list[Fraction]]:
        return self._engine.strategy(self.root(prefix).position)
