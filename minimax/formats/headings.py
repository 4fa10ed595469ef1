"""Telling a table's title and header from its data, and finding columns by name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from minimax.errors import InputError
from minimax.formats.numbers import resembles_number
from minimax.formats.table import COMMA_ADVICE, Cell, Table

ID_LABELS = frozenset({"", "#", "id", "idx", "index", "name", "names", "no", "row", "unnamed0"})
REMARK_LABELS = frozenset({"comment", "comments", "note", "notes", "remark", "remarks"})

Roles = Mapping[str, Collection[str]]
"""For each kind of column, the labels that it goes by."""

_ROUND_LABELS = frozenset({"i", "n", "round", "step", "t", "time"})
_NUMBERED = re.compile(r"([^0-9-]*+)([0-9]{1,9})")
# One cell that ends in two numbers is a row of data with the wrong separator, not a title.
_UNSPLIT_ROW = re.compile(r"[;,\t ][\d./%]++[;,\t ]++[\d./%]++$")


def label(text: str) -> str:
    """A heading without case, spacing, punctuation or arguments: ``V_n(F)`` is ``vn``."""
    name = unicodedata.normalize("NFKC", text).casefold().partition("(")[0]
    return re.sub(r"[\W_]", "", name) or name.strip()


def counts_up(texts: Sequence[str]) -> bool:
    """Whether the texts are 0, 1, 2, ... or 1, 2, 3, ..., as round numbers and ids are."""
    if not texts or texts[0] not in ("0", "1"):
        return False
    return all(text == str(count) for count, text in enumerate(texts, int(texts[0])))


def stem(text: str) -> str | None:
    """``round`` for ``Round 12``; None for a heading that does not end in a number."""
    match = _NUMBERED.fullmatch(text)
    return label(match[1]) if match else None


@dataclass(frozen=True)
class Layout:
    """A table divided into title, header (if any) and the rows of data."""

    table: Table
    header: int | None
    body: range

    @cached_property
    def width(self) -> int:
        """The header's, or else the widest row's."""
        if self.header is not None:
            return len(self.table.rows[self.header])
        return max(map(len, self.table.rows[self.body.start :]))

    @cached_property
    def headings(self) -> tuple[str, ...]:
        return () if self.header is None else self.table.rows[self.header]

    def column(self, column: int) -> Iterator[Cell]:
        return (self.table.cell(row, column) for row in self.body)

    def texts(self, column: int) -> list[str]:
        rows = self.table.rows[self.body.start :]
        return [texts[column] if column < len(texts) else "" for texts in rows]

    def heading(self, column: int) -> Cell:
        """The top cell of a column: in the header if there is one."""
        return self.table.cell(self.body.start if self.header is None else self.header, column)

    def find(self, roles: Roles) -> dict[str, int]:
        """The column of each role that the header names."""
        found: dict[str, int] = {}
        for column, name in enumerate(map(label, self.headings)):
            for role in (role for role, names in roles.items() if name in names):
                if role in found:
                    raise self.heading(column).error(
                        f"and column {found[role] + 1} could both be the {role}; rename one"
                    )
                found[role] = column
        return found

    def others(self, taken: Collection[int] = ()) -> list[int]:
        """The columns not `taken`, apart from those headed as ids or remarks."""
        asides = ID_LABELS | REMARK_LABELS
        return [
            column
            for column in range(self.width)
            if column not in taken
            and not (self.headings and label(self.headings[column]) in asides)
        ]

    def round_columns(self) -> list[int]:
        """The columns headed as round numbers. Rows that they show to be unsorted are refused."""
        columns = [c for c, heading in enumerate(self.headings) if label(heading) in _ROUND_LABELS]
        for column in columns if self.width > 1 else []:
            numbered = (c for c in self.column(column) if re.fullmatch("[0-9]{1,18}", c.text))
            for before, after in pairwise(numbered):
                if int(after.text) < int(before.text):
                    raise after.error("is out of order; sort the rows")
        return columns

    def error(self, problem: str) -> InputError:
        """An error about the columns as a whole."""
        return InputError(f"{self.table.place(self.heading(0).row)}: {problem}")

    def check_width(self) -> None:
        """Refuse a row that runs past the header, or without one, differs from the first row."""
        top = self.heading(0).row
        rows, width = self.table.rows, len(self.table.rows[top])
        for row in self.body:
            size = len(rows[row])
            if size > width or (size < width and self.header is None):
                advice = f"; {COMMA_ADVICE}"
                raise InputError(
                    f"{self.table.cell(row, min(size, width)).place}: this row ends at column "
                    f"{size}, but row {self.table.lines[top]} at column {width}"
                    + (advice if self.table.separator == "," and size > width else "")
                )

    def check_order(self, columns: Sequence[int]) -> None:
        """Refuse numbered headings out of order: position and heading would disagree."""
        if not self.headings:
            return
        for left, right in pairwise(columns):
            before, after = (_NUMBERED.fullmatch(self.headings[c]) for c in (left, right))
            if before and after and before[1] == after[1] and int(after[2]) < int(before[2]):
                raise self.heading(right).error(
                    "is out of order; columns are read left to right, so sort or rename them"
                )


def lay_out(
    table: Table,
    is_header: Callable[[int], bool],
    is_data: Callable[[str], bool] = resembles_number,
) -> Layout:
    """Find where the data starts: after the row that `is_header`, or at a cell that `is_data`.

    In the second case the last row of words is the header, unless it is shaped like a title.
    """
    rows = table.rows
    header, start = None, len(rows)
    for row, texts in enumerate(rows):
        if is_header(row):
            header, start = row, row + 1
            break
        if any(map(is_data, texts)) or (len(texts) == 1 and _UNSPLIT_ROW.search(texts[0])):
            start = row
            if row and not _is_title(table, row - 1, len(texts)):
                header = row - 1
            break
    if start == len(rows):
        raise InputError(
            f"{table.place(start - 1)}: read as a title or header, and no row of data follows"
        )
    top = start if header is None else header
    for row in range(top):
        if len(rows[row]) > 1 and len(rows[row]) >= len(rows[start]) and not _gap_after(table, row):
            raise InputError(
                f"{table.place(row)}: this row and the next both look like headers; keep one, "
                "or put a blank row under a title"
            )
    return Layout(table, header, range(start, len(rows)))


def lay_out_named(table: Table, roles: Roles) -> Layout:
    """The layout of a table whose header, if it has one, names some of `roles`."""
    known = {name for names in roles.values() for name in names}

    def is_header(row: int) -> bool:
        texts = table.rows[row]
        return len(texts) > 1 and any(label(text) in known for text in texts)

    layout = lay_out(table, is_header)
    layout.check_width()
    return layout


def _is_title(table: Table, row: int, width: int) -> bool:
    size = len(table.rows[row])
    return size != width and (size == 1 or _gap_after(table, row))


def _gap_after(table: Table, row: int) -> bool:
    return table.lines[row + 1] > table.lines[row] + 1
