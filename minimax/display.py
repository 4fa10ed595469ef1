"""How results show themselves, at a prompt and in a notebook."""

from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from html import escape
from typing import Any

from minimax.exact import brief_text
from minimax.formats.escaping import terminal_text

_LONGEST = 400
_LEFT = 'style="text-align: left"'


def result_html(title: str, rows: Mapping[str, Any]) -> str:
    """A table with a row for each field that is not None or empty text.

    Everything is escaped. A long fraction shows as its rounded decimal, and long text is cut.
    """
    body = "".join(
        f"<tr><th {_LEFT}>{_html(name)}</th><td {_LEFT}>{_html(value)}</td></tr>"
        for name, value in rows.items()
        if value is not None and value != ""
    )
    return (
        f'<table><thead><tr><th colspan="2" {_LEFT}>{_html(title)}</th></tr></thead>{body}</table>'
    )


def fields_repr(result: Any) -> str:
    """The usual repr of a dataclass or a named tuple, but safe for fractions of any length."""
    names = getattr(result, "_fields", None) or [f.name for f in fields(result) if f.repr]

    def text(value: Any) -> str:
        is_long = isinstance(value, Fraction) and max(map(abs, value.as_integer_ratio())) >> 256
        return brief_text(value) if is_long else repr(value)

    listed = ", ".join(f"{name}={text(getattr(result, name))}" for name in names)
    return f"{type(result).__name__}({listed})"


def _html(value: Any) -> str:
    text = _text(value)
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}… ({len(text):,} characters)"
    # Notebooks typeset what stands between two dollars, except inside <code>.
    return f"<code>{escape(text)}</code>" if "$" in text or "\\" in text else escape(text)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction | int):
        return brief_text(Fraction(value))
    return terminal_text(str(value))
