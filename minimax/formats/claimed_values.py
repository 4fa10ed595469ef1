"""Reading anyone's table of V_n."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from minimax.errors import InputError
from minimax.exact import ratio
from minimax.formats.escaping import plain_text
from minimax.formats.headings import Layout, lay_out_named
from minimax.formats.markup import without_markup
from minimax.formats.numbers import Printed, parse_natural, parse_printed, resembles_number
from minimax.formats.records import is_json, read_records
from minimax.formats.table import Cell, FilePath, parse_table, read_text

_ROLES = {
    "game": {"game", "class", "family"},
    "shrink": {"shrink"},
    "prefix": {"prefix"},
    "n": {"n", "t", "horizon", "rounds"},
    "value": {"value", "v", "vn", "vt", "regret", "minimaxregret", "exact", "fraction"},
    "numerator": {"numerator", "num"},
    "denominator": {"denominator", "den"},
    "decimal": {"decimal"},
}
_LIKE_GAME = re.compile(r"(?:symmetrised )?(?:\w+:\S|(?:constant|monotone)(?:$| \w+=))")
_SPREADSHEET_DIGITS = 15


@dataclass(frozen=True)
class ClaimedValue:
    """One row of someone's table of V_n."""

    game: str | None
    n: int
    value: Fraction
    resolution: Fraction | None
    """One unit in the last place of a decimal; None if the value is exact."""
    place: str


def read_value_table(path: FilePath) -> list[ClaimedValue]:
    """Read a table or a JSON list. A decimal that contradicts its row is a claim of its own."""
    text, name = read_text(path), os.fspath(path)
    if is_json(text):
        return list(_from_json(text, name))
    layout = lay_out_named(parse_table(without_markup(text), name), _ROLES)
    named = layout.find(_ROLES)
    games = [layout.headings[c] for c in layout.others(named.values()) if layout.headings]
    wide = named.keys() == {"n"} and any(map(_LIKE_GAME.match, games))
    claims = list(_by_column(layout, named["n"]) if wide else _by_row(layout))
    if not claims:
        raise layout.error("no value stands under this header")
    return claims


def _by_column(layout: Layout, n_column: int) -> Iterator[ClaimedValue]:
    """A column for each game, which may stop early."""
    for column in layout.others([n_column]):
        for n, cell in zip(layout.column(n_column), layout.column(column), strict=True):
            if cell.text:
                yield from _claims(layout.headings[column], n.natural(), cell.place, cell.printed())


def _by_row(layout: Layout) -> Iterator[ClaimedValue]:
    table, columns = layout.table, _find_columns(layout)
    for row in layout.body:
        cells = {role: table.cell(row, column) for role, column in columns.items()}
        n, decimal = cells["n"].natural(), cells.get("decimal")
        if "numerator" in cells:
            value = Printed(_quotient(cells["numerator"], cells["denominator"]), None)
        else:
            value = cells["value"].printed()
        game = _game({role: plain_text(cell.text) for role, cell in cells.items()})
        beside = decimal.printed() if decimal and decimal.text else None
        yield from _claims(game, n, table.place(row), value, beside)


def _from_json(text: str, path: str) -> Iterator[ClaimedValue]:
    for place, record in read_records(text, path, _ROLES):
        if {"numerator", "denominator"} <= record.keys():
            record["value"] = f"{record['numerator']}/{record['denominator']}"
        roles = [role for role in ("value", "decimal") if role in record]
        if "n" not in record or not roles:
            raise InputError(f"{place}: expected an object with the keys n and value")
        numbers = [parse_printed(record[role], f"{place}, {role}") for role in roles]
        yield from _claims(
            _game(record), parse_natural(record["n"], f"{place}, n"), place, *numbers
        )


def _game(texts: Mapping[str, str]) -> str:
    """Columns for the shrink and the prefix join the game's label."""
    settings = [f"{role}={texts[role]}" for role in ("shrink", "prefix") if texts.get(role)]
    return " ".join([texts.get("game", ""), *settings]).strip()


def _claims(
    game: str, n: int, place: str, value: Printed, decimal: Printed | None = None
) -> Iterator[ClaimedValue]:
    yield ClaimedValue(game or None, n, value.value, value.resolution, place)
    if decimal is not None and _contradicts(decimal, value):
        unit = decimal.resolution or Fraction(1)
        yield ClaimedValue(game or None, n, decimal.value, unit, f"{place}, decimal")


def _contradicts(decimal: Printed, value: Printed) -> bool:
    """Whether they differ by more than their printing, or a spreadsheet's, explains."""
    kept = abs(decimal.value) / 10 ** (_SPREADSHEET_DIGITS - 1)
    slack = (decimal.resolution or 1) + (value.resolution or 0) + kept
    return not decimal.value - slack < value.value < decimal.value + slack


def _find_columns(layout: Layout) -> dict[str, int]:
    columns = layout.find(_ROLES)
    if ("numerator" in columns) != ("denominator" in columns):
        raise layout.error("numerator and denominator each need a column")
    if "decimal" in columns:
        columns.setdefault("value", columns["decimal"])
    # What the header does not name goes by position, provided that nothing is left over.
    spare = layout.others(columns.values())
    missing = [] if "n" in columns else ["n"]
    missing += [] if columns.keys() & {"value", "numerator"} else ["value"]
    if not missing:
        return columns
    if spare and "game" not in columns and not any(map(resembles_number, layout.texts(spare[0]))):
        columns["game"] = spare.pop(0)
    if len(spare) != len(missing):
        raise layout.error(
            f"cannot tell which column holds {' and '.join(missing)}; "
            "head the columns n and value (decimal commas need semicolons between cells)"
        )
    return columns | dict(zip(missing, spare, strict=True))


def _quotient(top: Cell, bottom: Cell) -> Fraction:
    """A numerator over a denominator, unless a spreadsheet has cut their digits."""
    rounded = "was rounded by a spreadsheet; go back to the original and import it as text"
    parts = []
    for cell in (top, bottom):
        number = cell.printed()
        if number.places is not None and number.places < 0:
            raise cell.error(rounded)
        if number.value.denominator != 1:
            raise cell.error("is not a whole number")
        parts.append(number.value.numerator)
    if parts[1] == 0:
        raise bottom.error("cannot be a denominator")
    value = ratio(*parts)
    if value.denominator != abs(parts[1]):
        for cell in (top, bottom):
            if re.fullmatch(rf"-?[0-9]{{{_SPREADSHEET_DIGITS}}}0+", cell.text):
                raise cell.error(rounded)
    return value
