"""Reading the names that tables give to games, such as ``markov:1 shrink=1/10 prefix=0``."""

import reprlib
from typing import NamedTuple

from minimax.classes.names import Game, parse_game
from minimax.classes.transforms import shrink, symmetrise
from minimax.errors import InputError

_MOST_WORDS = 100


class Label(NamedTuple):
    """The parts of what `game_label` writes."""

    name: str
    symmetrised: int = 0
    shrinks: tuple[str, ...] = ()
    prefix: str | None = None

    def game(self, named: Game | None = None) -> Game:
        """The labelled game. Labels come from data files, so code runs only if given as `named`."""
        if named is None and self.name.partition(":")[0].strip() == "python":
            raise InputError(
                f"a data file cannot run code; if you trust it, give --game {self.name}"
            )
        game: Game = parse_game(self.name) if named is None else named
        for _ in range(self.symmetrised):
            game = symmetrise(game)
        for delta in self.shrinks:
            game = shrink(game, delta)
        return game


def parse_label(text: str) -> Label:
    """Split a label, without opening any file."""
    words = text.strip().split(" ")
    if len(words) > _MOST_WORDS:
        raise InputError(f"{reprlib.repr(text)} is too long for a game")
    prefix, shrinks, symmetrised = None, list[str](), 0
    if words[-1].startswith("prefix="):
        prefix = words.pop().removeprefix("prefix=").removeprefix("b")
    while words and (not words[-1] or words[-1].startswith("shrink=")):
        if word := words.pop():
            shrinks.insert(0, word.removeprefix("shrink="))
    while len(words) > 1 and words[0] == "symmetrised":
        words.pop(0)
        symmetrised += 1
    if symmetrised > 4:  # Each one doubles the list of experts.
        raise InputError(f"{reprlib.repr(text)} is symmetrised too many times")
    return Label(" ".join(words).strip(), symmetrised, tuple(shrinks), prefix)
