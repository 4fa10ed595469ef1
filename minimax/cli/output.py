"""Printing results."""

import json
import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from minimax.classes.base import ExpertClass
    from minimax.solver.solution import Solution

FAILED = 1
UNDECIDED = 3


def print_json(data: Any) -> None:
    """Fractions become ``"p/q"``."""
    from minimax.exact import fraction_text

    click.echo(json.dumps(data, indent=2, default=fraction_text))


def print_report(fields: Mapping[str, Any], as_json: bool) -> None:
    """A JSON object, or one aligned line for each field that has something to say."""
    if as_json:
        return print_json(fields)
    lines = {key.replace("_", " "): _text(value) for key, value in fields.items()}
    width = max(map(len, lines))
    for key, text in lines.items():
        if text:
            click.echo(f"{key:<{width}}  {text}")


def _text(value: Any) -> str:
    from minimax.exact import number_text
    from minimax.formats.escaping import terminal_text

    if isinstance(value, Fraction):
        return number_text(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_text(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return "" if value is None else terminal_text(str(value))


def emit(text: str | Iterable[str], path: str | None) -> None:
    """To a file, whole or not at all; without one, to stdout."""
    if path is None:
        sys.stdout.writelines([text] if isinstance(text, str) else text)
    else:
        from minimax.formats.writing import write_whole

        write_whole(path, text)


def game_fields(game: "ExpertClass", n: int, prefix: str | None) -> dict[str, Any]:
    """What was asked, where no worst prefix is found: `prefix` is None unless it was fixed."""
    from minimax.formats.bits import bits_text

    fixed = None if prefix is None else bits_text(game.parse_prefix(prefix))
    return {"game": str(game), "n": n, "prefix": fixed}


def solution_fields(solution: "Solution", prefix_always: bool) -> dict[str, Any]:
    """What was solved, and how."""
    from minimax.formats.bits import bits_text

    fields = {"game": str(solution.game), "n": solution.n, "method": solution.method}
    if solution.prefix or prefix_always:
        fields["prefix_rule"] = solution.prefix_rule
        fields["prefix"] = bits_text(solution.prefix)
    return fields
