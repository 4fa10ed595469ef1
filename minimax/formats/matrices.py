"""Matrices of predictions: one expert or hypothesis per row, one round or point per column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from minimax.errors import InputError
from minimax.formats.escaping import plain_text
from minimax.formats.headings import (
    ID_LABELS,
    REMARK_LABELS,
    Layout,
    counts_up,
    label,
    lay_out,
    stem,
)
from minimax.formats.numbers import TRUTH_VALUES, resembles_number
from minimax.formats.table import COMMA_ADVICE, Cell, FilePath, Table, read_table

_TOTALS = frozenset({"sum", "total", "totals"})
_SUMMARIES = _TOTALS | {"average", "avg", "mean"}
_CLOCKS = frozenset({"step", "t", "time"})


@dataclass(frozen=True)
class Matrix:
    """A rectangle of numbers in [0, 1]."""

    rows: tuple[tuple[Fraction, ...], ...]
    names: tuple[str, ...] | None = None


def read_matrix(path: FilePath, *, row: str = "expert", column: str = "round") -> Matrix:
    """Read a matrix. `row` and `column` say what one row and one column stand for."""
    table = read_table(path)
    own_labels = {row, f"{row}s", f"{row}id", f"{row}name", column, row + column}
    id_labels = (ID_LABELS | own_labels) - {"no"}  # "no" may as well name an expert or a point.
    layout = lay_out(table, lambda at: _is_header_of_numbers(table, at, id_labels))
    layout.check_width()
    columns, asides = _divide_columns(layout, id_labels)
    if not columns:
        raise layout.error(f"no column holds numbers; give one {column} per column")
    layout.check_order(columns)
    _check_upright(layout, columns, row, column)
    _check_no_stranger(layout, columns, column)
    names = _names(layout, asides, id_labels, row)
    rows = _predictions(layout, columns)
    _check_zero_one(layout, columns, row, column)
    return Matrix(rows, names)


def _is_header_of_numbers(table: Table, row: int, id_labels: frozenset[str]) -> bool:
    """Round numbers, which give themselves away by a 2 or by the label in their corner."""
    texts = table.rows[row]
    numbers = [text for text in texts if resembles_number(text)]
    if len(numbers) >= 2 and "2" in numbers and counts_up(sorted(numbers, key=_numeric_order)):
        return True
    if not numbers or label(texts[0]) not in id_labels:
        return False
    if counts_up(numbers) or all(map(_is_past_one, numbers)):
        return True
    if texts[0]:
        raise table.cell(row, 0).error(
            "may head a row of labels or name a row of data; number the labels 1, 2, 3, ... "
            "or change the name"
        )
    return False


def _is_past_one(text: str) -> bool:
    """A whole number that is no prediction."""
    return re.fullmatch("[0-9]{2,}|[2-9]", text) is not None


def _numeric_order(text: str) -> tuple[int, str]:
    return len(text), text


def _divide_columns(layout: Layout, id_labels: frozenset[str]) -> tuple[range, list[int]]:
    """The columns of numbers, and those of names or remarks, which stand only at the sides."""
    start, stop = 0, layout.width
    while start < stop and (_is_aside(layout, start, id_labels) or _holds_ids(layout, start)):
        start += 1
    while start < stop and _is_aside(layout, stop - 1, id_labels):
        stop -= 1
    sides = [*range(start), *range(stop, layout.width)]
    return range(start, stop), [column for column in sides if any(layout.texts(column))]


def _is_aside(layout: Layout, column: int, id_labels: frozenset[str]) -> bool:
    if layout.headings:
        heading = layout.headings[column]
        if not heading and any(re.fullmatch(r"0[.,][0-9]+", t) for t in layout.texts(column)):
            raise layout.heading(column).error("may head ids or data; head it id, or like the rest")
        if label(heading) in id_labels | REMARK_LABELS:
            return True
        if label(heading) == "no" and any(map(_is_past_one, layout.texts(column))):
            return True
        if _is_in_series(layout, column):
            return False
    texts = layout.texts(column)
    return not any(map(resembles_number, texts)) and (any(texts) or not layout.headings)


def _is_in_series(layout: Layout, column: int) -> bool:
    """Whether a heading is numbered like its neighbour's, as ``r1`` beside ``r2``."""
    stems = [stem(text) for text in layout.headings[max(column - 1, 0) : column + 2]]
    own = stem(layout.headings[column])
    return own is not None and stems.count(own) > 1


def _holds_ids(layout: Layout, column: int) -> bool:
    """Whether the first column counts the rows, under a heading that does not say so."""
    texts = layout.texts(column)
    if column > 0 or layout.width == 1 or not counts_up(texts):
        return False
    if not layout.headings:
        return "2" in texts
    if _is_in_series(layout, column):
        return False
    if "2" not in texts and layout.width > 2 and _is_in_series(layout, 1):
        raise layout.heading(0).error("may head ids or data; head it id, or like the next column")
    return "2" in texts or (stem(layout.headings[1]) == "" and stem(layout.headings[0]) is None)


def _check_upright(layout: Layout, columns: range, row: str, column: str) -> None:
    """Numbers under ``round``, beside columns that have names: the table is transposed."""
    if not layout.headings or all(stem(layout.headings[c]) in ("", column) for c in columns):
        return
    clocks = {column, f"{column}s"} | (_CLOCKS if column == "round" else set())
    for side in range(columns.start + 1):
        if label(layout.headings[side]) in clocks and all(map(str.isdigit, layout.texts(side))):
            raise layout.heading(side).error(
                f"suggests one {column} per row; transpose the table to one {row} per row, "
                "or head this column id"
            )


def _check_no_stranger(layout: Layout, columns: range, column: str) -> None:
    """A weight or a total beside the predictions would be played as one more round."""
    stems = {c: stem(layout.headings[c]) for c in columns if layout.headings}
    numbered = [found for found in stems.values() if found is not None]
    is_series = len(set(numbered)) == 1 and len(numbered) >= max(2, len(stems) - 2)
    for at, found in stems.items():
        if (is_series and found is None) or label(layout.headings[at]) in _SUMMARIES:
            raise layout.heading(at).error(
                f"may not be a {column}; head it notes to skip it, or like the other {column}s"
            )


def _names(
    layout: Layout, asides: list[int], id_labels: frozenset[str], row: str
) -> tuple[str, ...] | None:
    headed = {column: label(layout.headings[column]) for column in asides if layout.headings}
    columns = [column for column in asides if headed.get(column) not in REMARK_LABELS]
    if not columns:
        return None
    # Words make better names than the ids that pandas and R put before them.
    best = min(columns, key=lambda c: (counts_up(layout.texts(c)), headed.get(c) not in id_labels))
    last = layout.table.cell(layout.body[-1], best)
    if len(layout.body) > 1 and label(last.text) in _TOTALS:
        raise last.error(f"may be a row of totals or one more {row}; delete or rename it")
    return tuple(map(plain_text, layout.texts(best)))


def _predictions(layout: Layout, columns: range) -> tuple[tuple[Fraction, ...], ...]:
    known: dict[str, Fraction] = {}
    rows = []
    for row in layout.body:
        texts = layout.table.rows[row][columns.start : columns.stop]
        texts += ("",) * (len(columns) - len(texts))
        for column, text in zip(columns, texts, strict=True):
            if text not in known:
                known[text] = _prediction(layout.table.cell(row, column))
        rows.append(tuple(known[text] for text in texts))
    return tuple(rows)


def _prediction(cell: Cell) -> Fraction:
    if cell.text.casefold() in TRUTH_VALUES:
        return Fraction(TRUTH_VALUES[cell.text.casefold()])
    if re.fullmatch("0[01]+", cell.text):
        raise cell.error(f"looks like a bit string; give each bit a cell ({COMMA_ADVICE})")
    value = cell.number()
    if 0 <= value.numerator <= value.denominator:
        return value
    advice = ""
    if cell.text.isdigit() and cell.column == 0:
        advice = "; if this column holds ids, add a header that calls it id"
    elif cell.text.isdigit() and cell.table.separator == ",":
        advice = f"; {COMMA_ADVICE}"
    raise cell.error(f"is outside [0, 1]{advice}")


def _check_zero_one(layout: Layout, columns: range, row: str, column: str) -> None:
    """A bare 0, 1 along the edge of a block of decimals is as likely to be numbering as data."""
    if layout.header is not None:
        return
    table, corner = layout.table, layout.table.cell(layout.body.start, columns.start)
    block = [table.rows[at][columns.start : columns.stop] for at in layout.body]
    if counts_up(block[0]) and _all_decimals(block[1:]):
        raise InputError(
            f"{corner.place}: this row may be {column} numbers or the first {row}; "
            f"delete it, or write {corner.text} as {corner.text}.0"
        )
    edge = [texts[0] for texts in block]
    if columns.start == 0 and edge == ["0", "1"] and _all_decimals([t[1:] for t in block]):
        raise InputError(
            f"{corner.place}: this column may be ids or the first {column}; "
            "delete it, or write 0 as 0.0"
        )


def _all_decimals(block: Sequence[Sequence[str]]) -> bool:
    return any(block) and all("." in text or "," in text for texts in block for text in texts)
