"""A file that holds one sequence of a game."""

import os
import re

from minimax.classes.advice import Experts
from minimax.classes.base import ExpertClass, History
from minimax.classes.names import Game, parse_game, resolve
from minimax.classes.transforms import unshrunk
from minimax.errors import InputError
from minimax.formats.bit_cells import Outcomes, cell_bits
from minimax.formats.bit_files import read_bits
from minimax.formats.headings import Layout, lay_out_named
from minimax.formats.table import Cell, FilePath, parse_table, read_text

_ROUND = re.compile("[0-9] *: *[01]")
_ROLES = {"bit": {"bit", "label", "outcome", "y", "yt"}}


def read_sequence(path: FilePath, game: Game, n: int | None, with_prefix: bool) -> History:
    """The first n rounds, or all of them, led by the prefix if the file holds it."""
    form, place = parse_game(game), os.fspath(path)
    if not isinstance(form, ExpertClass):
        # The class depends on n, but its prefix length and its notation do not.
        form = resolve(form, n or len(_ROUND.findall(read_text(path))) or len(read_bits(path)))
    items = _read_rounds(path, form) if form.has_side_information else read_bits(path)
    if n is None:
        return items
    lead, size = form.prefix_length * with_prefix, 1 + form.has_side_information
    if (given := max(len(items) - lead, 0) // size) < n:
        after = " after the prefix" if lead else ""
        raise InputError(f"{place}: it has {given} rounds{after}, too few for n = {n}")
    return items[: lead + size * n]


def _read_rounds(path: FilePath, game: ExpertClass) -> History:
    """Rounds written as ``shown:bit``, or a table with a row for each round."""
    text, place = re.sub(r"[ \t]*:[ \t]*", ":", read_text(path)), os.fspath(path)
    uncommented = re.sub(r"(?m)^#.*", "", text)
    if re.match(r'[\s"]*b?[0-9]+:', uncommented):
        rounds = re.findall(r'[^\s/,;"]+', uncommented)
        items = game.parse_history("/".join(rounds), place)
        if len(items) % 2:
            raise InputError(f"{place}, round {len(rounds)}: the bit is missing")
        return items
    layout = lay_out_named(parse_table(text, place), _ROLES)
    bit = layout.find(_ROLES).get("bit") if layout.headings else layout.width - 1
    if bit is None or layout.width < 2:
        raise layout.error("give what was shown and then the bit, headed y; or rounds like 011:1")
    pairs = zip(_shown(layout, bit, game), Outcomes().column(layout, bit), strict=True)
    return game.parse_history([item for pair in pairs for item in pair], place)


def _shown(layout: Layout, bit: int, game: ExpertClass) -> list[str]:
    """One column, or for advice, one for each expert."""
    clocks = layout.round_columns()
    columns = layout.others([bit, *clocks])
    is_advice = isinstance(unshrunk(game)[0], Experts)
    if len(columns) == 1:
        return list(map(cell_bits if is_advice else _point, layout.column(columns[0])))
    if not columns or not is_advice:
        raise layout.error(f"expected one column of what was shown, not {len(columns)}")
    outcomes = Outcomes()
    return list(map("".join, zip(*(outcomes.column(layout, c) for c in columns), strict=True)))


def _point(cell: Cell) -> str:
    """NumPy and spreadsheets write the point 2 as 2.0."""
    return str(cell.natural())
