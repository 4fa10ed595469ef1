"""The part of a game that a picture shows: some rounds that follow a history."""

from dataclasses import dataclass
from typing import NamedTuple

from minimax.classes.base import ExpertClass, History, whole_number
from minimax.classes.names import Game, resolve
from minimax.errors import InputError, LimitError
from minimax.formats.bits import bits_text
from minimax.limits import Limits
from minimax.plots.canvas import shortened
from minimax.plots.spots import Spot, first_clipped
from minimax.solver.solution import Given, Solution
from minimax.solver.solving import solve


class Room(NamedTuple):
    """How many histories a picture's last round leads to, by default and at most."""

    usual: int
    most: int


@dataclass(frozen=True)
class Window:
    solution: Solution
    start: Spot
    depth: int

    @property
    def rounds(self) -> range:
        """The rounds in view, counted from 1."""
        done = self.solution.n - self.start.node.remaining
        return range(done + 1, done + self.depth + 1)

    def levels(self) -> list[list[Spot]]:
        """Every history in view, by length. The last level ends the last round."""
        levels = [[self.start]]
        while levels[-1][0].node.remaining > self.start.node.remaining - self.depth:
            levels.append([child for spot in levels[-1] for child in spot.children()])
        return levels

    def __str__(self) -> str:
        solution, parts = self.solution, [f"n = {self.solution.n}"]
        if solution.prefix:
            parts.append(f"{solution.prefix_rule} prefix {bits_text(solution.prefix)}")
        if self.start.history:
            parts.append(f"after {shortened(solution.game.history_text(self.start.history), 28)}")
        if self.depth < solution.n:
            first, last = self.rounds[0], self.rounds[-1]
            parts.append(f"rounds {first} to {last}" if first < last else f"round {first}")
        return ", ".join(parts)


def open_window(
    game: Game,
    n: int,
    history: Given,
    depth: int | None,
    find_clipped: bool,
    prefix: Given | None,
    limits: Limits,
    room: Room | None,
) -> Window:
    """Check the request, and only then solve. Without a `room`, any depth fits."""
    found = resolve(game, n)
    items = found.parse_history(history)
    if not n:
        raise InputError("there is nothing to draw: n must be at least 1")
    if depth is not None:
        depth = whole_number(depth, "depth", least=1, most=None)
    rounds = _fitting_depth(found, n, items, depth, room)
    solution = solve(found, n, prefix=prefix, limits=limits)
    if find_clipped:
        # One round before it where there is room, to show where the clipped node hangs.
        target, size = first_clipped(solution, items), 1 + found.has_side_information
        items = target[: max(len(items), len(target) - (size if rounds > 1 else 0))]
        rounds = _fitting_depth(found, n, items, depth, room)
    return Window(solution, Spot.at(solution, items), rounds)


def _fitting_depth(
    game: ExpertClass, n: int, history: History, depth: int | None, room: Room | None
) -> int:
    done, showing = divmod(len(history), 1 + game.has_side_information)
    if done >= n:
        game.check_due(history, n)
    asked = min(depth or n, n - done)
    if room is None:
        return asked

    def deepest(most: int) -> int:
        rounds, count = 0, 2 if showing else 2 * game.show_count
        while count <= most:
            rounds, count = rounds + 1, count * 2 * game.show_count
        return rounds

    largest = deepest(room.most)
    if not largest:
        raise LimitError(
            f"one round of {game} is too wide to draw; end the history with what is shown"
        )
    if depth is None:
        return min(asked, max(deepest(room.usual), 1))
    if asked > largest:
        raise LimitError(
            f"{asked} rounds of {game} are too many to draw; the largest depth that fits is "
            f"{largest}, and a history moves the view to later rounds"
        )
    return asked
