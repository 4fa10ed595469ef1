"""Tables of V_n: writing ours in five formats. `claimed_values` reads anyone's."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from minimax.errors import InputError
from minimax.exact import decimal_text, fraction_text, integer_text, number_text
from minimax.formats.claimed_values import ClaimedValue as ClaimedValue
from minimax.formats.claimed_values import read_value_table as read_value_table
from minimax.formats.escaping import csv_line, csv_text, latex_text, markdown_text, terminal_text
from minimax.formats.table import FilePath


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
