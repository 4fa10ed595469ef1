"""Tables of V_n: writing ours in five formats, and reading anyone's."""

import json
import os
import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from minimax.errors import InputError
from minimax.exact import decimal_text, fraction_text, integer_text, number_text, ratio
from minimax.formats.escaping import (
    csv_line,
    csv_text,
    latex_text,
    markdown_text,
    plain_text,
    terminal_text,
)
from minimax.formats.headings import Layout, label, lay_out_named
from minimax.formats.numbers import Printed, parse_natural, parse_printed, resembles_number
from minimax.formats.table import Cell, FilePath, parse_table, read_text


@dataclass(frozen=True)
class ValueRow:
    """V_n of one game."""

    game: str
    n: int
    value: Fraction


def value_table_text(rows: Iterable[ValueRow], format: str = "text", digits: int = 12) -> str:
    """The exact values, and their decimals to `digits` places, in one of `FORMATS`."""
    if format not in _WRITERS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return _WRITERS[format](list(rows), digits)


def format_for(path: FilePath | None) -> str:
    """The format that a file's ending implies."""
    endings = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}
    return endings.get(os.path.splitext(path or "")[1].lower(), "text")


def _text(rows: Sequence[ValueRow], digits: int) -> str:
    # The exact value comes last and is not padded, since it can outgrow any terminal.
    lines = [("game", "n", "decimal", "value")] + [
        (terminal_text(r.game), str(r.n), decimal_text(r.value, digits), number_text(r.value))
        for r in rows
    ]
    widths = [max(len(line[column]) for line in lines) for column in range(3)]
    return "".join(
        f"{game:<{widths[0]}}  {n:>{widths[1]}}  {decimal:>{widths[2]}}  {value}\n"
        for game, n, decimal, value in lines
    )


def _csv(rows: Sequence[ValueRow], digits: int) -> str:
    def line(row: ValueRow) -> str:
        exact = map(integer_text, row.value.as_integer_ratio())
        return csv_line([csv_text(row.game), str(row.n), *exact, decimal_text(row.value, digits)])

    return "game,n,numerator,denominator,decimal\n" + "".join(map(line, rows))


def _json(rows: Sequence[ValueRow], digits: int) -> str:
    objects = [
        {
            "game": row.game,
            "n": row.n,
            "value": fraction_text(row.value),
            "decimal": decimal_text(row.value, digits),
        }
        for row in rows
    ]
    return json.dumps(objects, indent=2) + "\n"


def _markdown(rows: Sequence[ValueRow], digits: int) -> str:
    return "| game | n | value | decimal |\n|:--|--:|--:|--:|\n" + "".join(
        f"| {markdown_text(row.game)} | {row.n} | {number_text(row.value)} "
        f"| {decimal_text(row.value, digits)} |\n"
        for row in rows
    )


def _latex(rows: Sequence[ValueRow], digits: int) -> str:
    lines = [
        r"\begin{tabular}{lrrr}",
        r"game & $n$ & $V_n$ & decimal \\",
        r"\hline",
        *(
            rf"{latex_text(row.game)} & {row.n} & ${number_text(row.value)}$ "
            rf"& ${decimal_text(row.value, digits)}$ \\"
            for row in rows
        ),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


_WRITERS: dict[str, Callable[[Sequence[ValueRow], int], str]] = {
    "text": _text,
    "csv": _csv,
    "json": _json,
    "markdown": _markdown,
    "latex": _latex,
}
FORMATS = tuple(_WRITERS)


@dataclass(frozen=True)
class ClaimedValue:
    """One row of someone's table of V_n."""

    game: str | None
    n: int
    value: Fraction
    resolution: Fraction | None
    """One unit in the last place of a decimal; None if the value is exact."""
    place: str


_ROLES = {
    "game": {"game", "class", "family"},
    "n": {"n", "t", "horizon", "rounds"},
    "value": {"value", "v", "vn", "vt", "regret", "minimaxregret", "exact", "fraction"},
    "numerator": {"numerator", "num"},
    "denominator": {"denominator", "den"},
    "decimal": {"decimal"},
}
_SPREADSHEET_DIGITS = 15


def read_value_table(path: FilePath) -> list[ClaimedValue]:
    """Read a table or a JSON list. Where a row has an exact value, its decimal is not read."""
    text = read_text(path)
    if re.match(r'\s*(?:\[\s*[\[\]{]|\{\s*")', text):
        return _read_json(text, os.fspath(path))
    layout = lay_out_named(parse_table(text, os.fspath(path)), _ROLES)
    table, columns = layout.table, _find_columns(layout)
    claims = []
    for row in layout.body:
        cells = {role: table.cell(row, column) for role, column in columns.items()}
        n = cells["n"].natural()
        if "numerator" in cells:
            printed = Printed(_quotient(cells["numerator"], cells["denominator"]), None)
        else:
            printed = cells["value"].printed()
        game = plain_text(cells["game"].text) if "game" in cells else ""
        claims.append(
            ClaimedValue(game or None, n, printed.value, printed.resolution, table.place(row))
        )
    return claims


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


def _read_json(text: str, path: str) -> list[ClaimedValue]:
    try:
        # Numbers stay text, so that they are exact and keep their places.
        items = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as problem:
        place = f"{path}, row {problem.lineno}, column {problem.colno}"
        raise InputError(f"{place}: not valid JSON: {problem.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None
    if not items:
        raise InputError(f"{path}: the file holds no data")
    items = items if isinstance(items, list) else [items]
    return [_read_object(item, f"{path}, entry {at}") for at, item in enumerate(items, 1)]


def _read_object(item: Any, place: str) -> ClaimedValue:
    if not isinstance(item, dict):
        raise InputError(f"{place}: expected an object with the keys n and value")

    def text(role: str) -> str | None:
        found = [value for key, value in item.items() if label(key) in _ROLES[role]]
        if len(found) > 1:
            raise InputError(f"{place}: several keys could be the {role}; rename all but one")
        if found and not isinstance(found[0], str | None):
            raise InputError(f"{place}: {reprlib.repr(found[0])} cannot be the {role}")
        return found[0] if found else None

    horizon, value = text("n"), text("value") or text("decimal")
    if horizon is None or value is None:
        raise InputError(f"{place}: expected an object with the keys n and value")
    printed = parse_printed(value, f"{place}, value")
    n = parse_natural(horizon, f"{place}, n")
    return ClaimedValue(text("game") or None, n, printed.value, printed.resolution, place)
