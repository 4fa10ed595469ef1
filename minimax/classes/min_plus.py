"""Blocks of best losses for the tree: the least, over experts, of a head loss plus a tail loss."""

from collections.abc import Iterable

import numpy as np

from minimax.classes.sizes import TreeSize
from minimax.compiled import Array, kernel

_TILE = 2048


def min_plus_size(experts: float, bytes_each: int = 2) -> TreeSize:
    """Blocks as large as keep the table of tail losses in the processor's cache."""
    row_bytes = int(experts * bytes_each)
    return TreeSize(
        leaf_ns=0.3 + row_bytes / 50,
        block_bits=min(max(23 - row_bytes.bit_length(), 6), 19),
        block_ns=60_000 + 30 * experts,
        setup_bytes=400.0 * row_bytes,
        thread_safe=True,
    )


def tail_table(rounds: Iterable[Array], start: Array) -> Array:
    """``table[expert, tail]`` from each round's ``losses[expert, move]``, typed like `start`."""
    table = np.zeros_like(start)[:, None]
    for losses in rounds:
        table = (table[:, :, None] + losses[:, None, :]).reshape(len(start), -1)
    return table


def min_plus(heads: Array, table: Array) -> Array:
    """For each tail, ``min(heads[expert] + table[expert, tail])``. The sums must fit the type."""
    if table.dtype == object:
        return np.asarray((heads[:, None] + table).min(axis=0))
    out = np.empty(table.shape[1], table.dtype)
    _min_plus(heads.astype(table.dtype), np.arange(len(heads)), table, out)
    return out


def branching_min_plus(heads: Array, rows: Array, table: Array, reach: int) -> Array:
    """`min_plus` for several heads, where expert e after head h goes on as ``table[rows[h, e]]``.

    No entry of the table exceeds `reach`, so experts that far behind are passed over.
    """
    out = np.empty((len(heads), table.shape[1]), table.dtype)
    _branching_min_plus(heads, rows, table, reach, np.iinfo(table.dtype).max, out)
    return out.ravel()


@kernel
def _min_plus(heads: Array, experts: Array, table: Array, out: Array) -> None:
    kind = out.dtype.type
    for begin in range(0, len(out), _TILE):
        best = out[begin : begin + _TILE]
        head, tails = heads[experts[0]], table[experts[0], begin : begin + _TILE]
        for i in range(len(best)):
            best[i] = head + tails[i]
        for expert in experts[1:]:
            head, tails = heads[expert], table[expert, begin : begin + _TILE]
            for i in range(len(best)):
                best[i] = min(best[i], kind(head + tails[i]))


@kernel
def _branching_min_plus(
    heads: Array, rows: Array, table: Array, reach: int, absent: int, out: Array
) -> None:
    merged = np.empty(len(table), table.dtype)
    contenders = np.empty(len(table), np.int64)
    for h in range(len(heads)):
        merged[:] = absent
        least = absent
        for expert in range(heads.shape[1]):
            merged[rows[h, expert]] = min(merged[rows[h, expert]], heads[h, expert])
            least = min(least, heads[h, expert])
        count = 0
        for row in range(len(table)):
            if merged[row] != absent and merged[row] - least <= reach:
                contenders[count] = row
                count += 1
        _min_plus(merged, contenders[:count], table, out[h])
