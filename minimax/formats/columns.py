"""Lining cells up in columns, for a terminal."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], sides: str | None = None) -> list[str]:
    """A line for each row. `sides` has an "l" or an "r" for each column; by default all are "l"."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if side == "l" else str.rjust for side in sides or "l" * len(widths)]
    padded = (zip(pads, row, widths, strict=True) for row in rows)
    return ["  ".join(pad(cell, width) for pad, cell, width in row).rstrip() for row in padded]
