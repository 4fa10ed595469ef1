"""Walking a solved game one item at a time: what is shown, if anything, and then the bit."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from minimax.classes.base import ExpertClass, History
from minimax.classes.side_information import SideInformationClass
from minimax.errors import InputError, LimitError
from minimax.formats.bits import bits_text
from minimax.limits import Limits
from minimax.progress import progress_bar
from minimax.solver.nodes import Node
from minimax.solver.rule import Rule, is_clipped
from minimax.solver.solution import Solution

_MOST_SEARCHED = 50_000


@dataclass(frozen=True)
class Spot:
    """A history without its prefix. `show` is None until something has been shown."""

    game: ExpertClass
    history: History
    node: Node
    spent: Fraction
    show: int | None

    @classmethod
    def at(cls, solution: Solution, history: History) -> "Spot":
        game = solution.game
        root = cls(game, (), solution.root().node, Fraction(0), _unshown(game))
        return reduce(cls.after, history, root)

    def after(self, item: Any) -> "Spot":
        game, history = self.game, (*self.history, item)
        if self.show is None:
            return Spot(game, history, self.node, self.spent, game.show_index(item))
        node, cost = self.node.child(item, self.show)
        return Spot(game, history, node, self.spent + cost, _unshown(game))

    def children(self) -> list["Spot"]:
        if not self.node.remaining:
            return []
        if self.show is None:
            return [self.after(move[0]) for move in self.game.moves()[::2]]
        return [self.after(0), self.after(1)]

    @property
    def worths(self) -> tuple[Fraction, Fraction] | None:
        """None where no prediction is due."""
        due = self.show is not None and self.node.remaining
        return self.node.worths(self.show or 0) if due else None

    @property
    def value(self) -> Fraction:
        worths = self.worths
        return (Rule.CLIPPED.fold(*worths) if worths else self.node.value) - self.spent

    @property
    def prediction(self) -> Fraction | None:
        return self.node.prediction(self.show or 0) if self.worths else None

    @property
    def clipped(self) -> bool:
        worths = self.worths
        return worths is not None and is_clipped(*worths)

    @property
    def last_text(self) -> str:
        """The bit, or what was shown, that led here."""
        if isinstance(self.game, SideInformationClass) and self.show is not None:
            return self.game.shown_text(self.history[-1])
        return str(self.history[-1])


def _unshown(game: ExpertClass) -> int | None:
    return None if game.has_side_information else 0


def first_clipped(solution: Solution, history: History, limits: Limits) -> History:
    """The first of the shortest histories that extend `history` and are clipped."""
    where = f"{solution.game} at n = {solution.n}"
    deadline = time.monotonic() + limits.max_seconds
    with progress_bar(_MOST_SEARCHED, "searching for a clipped node") as bar:
        for count, spot in enumerate(_distinct(Spot.at(solution, history))):
            if spot.clipped:
                return spot.history
            if count == _MOST_SEARCHED:
                raise LimitError(
                    f"{where} has no clipped node among the first {count:,} searched; "
                    "lower n, or start from a longer history"
                )
            if time.monotonic() > deadline:
                raise LimitError(f"searching {where} passed {limits.time_limit_text()}")
            bar.update()
    given = [f"the prefix {bits_text(solution.prefix)}"] * bool(solution.prefix)
    given += ["this history"] * bool(history)
    raise InputError(f"{where} has no clipped node{' after ' * bool(given)}{' and '.join(given)}")


def _distinct(start: Spot) -> Iterator[Spot]:
    """Shortest first, and one for all the histories that have the same future."""
    level = [start]
    while level:
        following: dict[Any, Spot] = {}
        if level[0].node.remaining:
            Node.value_children([spot.node for spot in level])
        for spot in level:
            yield spot
            for child in spot.children():
                following.setdefault((child.node.position, child.show), child)
        level = list(following.values())
