"""Playing from a solved game."""

from collections.abc import Hashable
from fractions import Fraction

from minimax.predictors.protocol import OnlinePredictor, Prefix
from minimax.solver.solution import Solution


class Solved(OnlinePredictor):
    """Walks a solution's nodes.

    Under the clipped rule this is the minimax strategy. Under the mean rule a node is worth half
    the rounds left less E[best loss], so its prediction is the formula for static experts.
    """

    def __init__(self, solution: Solution, prefix: Prefix = None) -> None:
        root = solution.root(prefix)
        super().__init__(solution.game, solution.n, root.history)
        self.solution, self._node = solution, root.node

    def _predict(self) -> Fraction:
        return self._node.prediction(self.game.show_index(self._shown))

    def _update(self, bit: int) -> None:
        self._node = self._node.child(bit, self.game.show_index(self._shown))[0]

    def state(self) -> Hashable:
        return self._node.position
