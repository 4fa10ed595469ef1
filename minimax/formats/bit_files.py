"""One sequence of bits, as people save it."""

import os
import re

from minimax.formats.bit_cells import LOST_ZEROS, Outcomes, string_bits
from minimax.formats.bits import Bits, parse_bits
from minimax.formats.headings import Layout, counts_up, lay_out, stem
from minimax.formats.numbers import resembles_number
from minimax.formats.table import Cell, FilePath, Table, parse_table, read_text

_ROLES = {"bit": {"bit", "bits", "label", "outcome", "outcomes", "sequence", "y", "yt"}}
# A first line like this is bits with a typo, not a header.
_LIKE_BITS = re.compile(r"[oOlI]|(?=.*[01+-]{3})\S+|b[01]+|[-+]+")
_LIST = re.compile(r"(\s*+)[\[(]([^\[\]()]*+)[\])]\s*+")


def read_bits(path: FilePath) -> Bits:
    """Read one string of bits, a list of them, or a column of a table. +1 is 1 and -1 is 0."""
    text = read_text(path)
    if bracketed := _LIST.fullmatch(text):
        text = bracketed[1] + bracketed[2]
    table = parse_table(text, os.fspath(path))
    layout = lay_out(table, lambda row: _is_header(table, row), _is_data)
    column = _column_of_bits(layout)
    return parse_bits(_join(layout, column), table.path)


def _is_data(text: str) -> bool:
    return resembles_number(text) or _LIKE_BITS.fullmatch(text) is not None


def _is_header(table: Table, row: int) -> bool:
    """Column numbers, as pandas writes them."""
    texts = table.rows[row]
    return (row == 0 and texts == ("", "0")) or (len(texts) > 2 and counts_up(texts))


def _column_of_bits(layout: Layout) -> int | None:
    """The one column to read, or None to read every cell in order."""
    if layout.header is None:
        if layout.width != 2 or len(layout.body) == 1:
            return None
        if len(layout.body) > 2 and counts_up(layout.texts(0)):
            layout.check_width()
            return 1
        raise layout.error("two columns need a header; head the one with the bits y")
    layout.check_width()
    clocks = layout.round_columns()
    if named := layout.find(_ROLES):
        return named["bit"]
    columns = layout.others(clocks)
    if len(columns) == 1 or layout.width == 1:
        return columns[0] if columns else 0
    if len(layout.body) > 1 or None in map(stem, layout.headings):
        raise layout.error("cannot tell which column holds the bits; head it y")
    layout.check_order(columns)
    if len(layout.table.rows[-1]) < layout.width:
        raise layout.table.cell(layout.body[0], layout.width - 1).error("needs a bit")
    return None


def _join(layout: Layout, column: int | None) -> str:
    table, outcomes = layout.table, Outcomes()
    known: dict[str, str] = {}
    groups: list[str] = []
    bare: Cell | None = None
    rows = table.rows[layout.body.start :] if column is None else zip(layout.texts(column))
    for row, texts in zip(layout.body, rows, strict=True):
        for at, text in enumerate(texts, column or 0):
            bits = known.get(text)
            if bits is None:
                cell = table.cell(row, at)
                bits = known[text] = _cell_bits(cell, outcomes)
                if (
                    len(text) > 1
                    and text.isdigit()
                    and (bare is None or len(text) > len(bare.text))
                ):
                    bare = cell
            groups.append(bits)
    # Wrapped lines and groups are equally long, but for the last.
    if bare is not None and any(len(bits) != len(bare.text) for bits in groups[:-1]):
        raise bare.error(f"is longer than other groups of bits; check the separators; {LOST_ZEROS}")
    return "".join(groups)


def _cell_bits(cell: Cell, outcomes: Outcomes) -> str:
    if len(cell.text) > 1 and (bits := string_bits(cell.text)) is not None:
        return bits
    if len(words := cell.text.split()) > 1:
        return "".join(_cell_bits(cell._replace(text=word), outcomes) for word in words)
    if re.match(r"b?[01]{2}", cell.text):
        # Names the position of the stray character, which may be a million places in.
        parse_bits(cell.text, cell.place)
    return outcomes.bit(cell)
