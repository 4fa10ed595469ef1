"""Writing a proof of V_n that `checker` can confirm without the solver."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from minimax.classes.advice import Experts
from minimax.classes.base import ExpertClass
from minimax.classes.linear import Linear
from minimax.classes.markov import Constant, Markov
from minimax.classes.names import Game, resolve
from minimax.classes.sizes import power
from minimax.classes.static import Static
from minimax.classes.supervised import Supervised
from minimax.classes.transforms import Shrunk
from minimax.errors import InputError, LimitError, UnsupportedError
from minimax.exact import number_text
from minimax.formats.bits import Bits, bits_text
from minimax.formats.table import FilePath
from minimax.formats.writing import write_whole
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.progress import progress_bar
from minimax.solver.nodes import Node
from minimax.solver.planning import Method
from minimax.solver.rule import chance_of_one
from minimax.solver.solution import Given, Solution
from minimax.solver.solving import solve
from minimax.solver.tree import block_depth
from minimax.verification import checker
from minimax.verification.checker import CertificateCheck


def certify(
    game: Game,
    n: int,
    path: FilePath,
    *,
    prefix: Given | None = None,
    method: Method = "auto",
    limits: Limits = DEFAULT_LIMITS,
) -> CertificateCheck:
    """Write a certificate of V_n to `path`, once the checker has confirmed it."""
    found = resolve(game, n)
    prefixes = power(2, found.prefix_length) if prefix is None else 1

    def forecast(m: int) -> Forecast:
        sequences = prefixes * power(2 * found.show_count, m)
        return Forecast(sequences * 1e-4, sequences * 400)

    limits.require(f"a certificate of {found}", n, forecast)
    solution = _solve(found, n, prefix, method, limits)
    data = {
        "format": checker.FORMAT,
        "version": checker.VERSION,
        "n": solution.n,
        "prefix": bits_text(solution.prefix) if solution.prefix_rule == "fixed" else None,
        "value": number_text(solution.value),
        "game": _definition(found, solution.n) or _listing(solution),
        "strategy": _strategy(solution),
        "adversary": _adversary(solution),
    }
    try:
        result = checker.confirm(data)
    except checker.Rejected as problem:
        raise InputError(f"{found} cannot be certified: {problem}") from None
    text = json.dumps(data, separators=(",", ":")) + "\n"
    if len(text) > checker.MAX_BYTES:
        raise LimitError(f"the certificate is over the limit of {checker.MAX_BYTES >> 20} MiB")
    write_whole(path, text)
    return result


def check_certificate(path: FilePath) -> CertificateCheck:
    """Confirm both bounds of a certificate from the definition of regret."""
    try:
        return checker.check_file(path)
    except checker.Unreadable as problem:
        raise InputError(f"cannot check {path}: {problem}") from None


def _solve(
    game: ExpertClass, n: int, prefix: Given | None, method: Method, limits: Limits
) -> Solution:
    """Merged histories are looked up once, which outweighs a faster solve by another method."""
    if method == "auto":
        with suppress(LimitError, UnsupportedError):
            return solve(game, n, prefix=prefix, method="states", limits=limits)
    return solve(game, n, prefix=prefix, method=method, limits=limits)


def _definition(game: ExpertClass, n: int) -> dict[str, Any] | None:
    """The class as the checker knows it, if it does. A subclass may have other best losses."""
    delta = Fraction(0)
    while type(game) is Shrunk:
        delta, game = delta + (1 - 2 * delta) * game.delta, game.inner
    details: dict[str, Any]
    if type(game) is Markov or type(game) is Constant:
        details = {"kind": "markov", "order": game.k}
    elif type(game) is Linear:
        details = {"kind": "linear", "order": game.k}
    elif type(game) is Experts:
        details = {"kind": "experts", "count": game.k}
    elif type(game) is Static or type(game) is Supervised:
        kind, width = ("static", n) if type(game) is Static else ("supervised", None)
        rows = [list(map(number_text, row[:width])) for row in game.rows]
        details = {"kind": kind, "name": str(game), "rows": rows}
    else:
        return None
    return details | {"shrink": number_text(delta)}


def _listing(solution: Solution) -> dict[str, Any]:
    game = solution.game
    return {
        "kind": "listed",
        "name": str(game),
        "shrink": "0",
        "prefix_length": game.prefix_length,
        "shows": game.show_count,
        "best_losses": {
            bits_text(prefix): list(_best_losses(game, prefix, solution.n))
            for prefix in solution.prefix_values
        },
    }


def _best_losses(game: ExpertClass, prefix: Bits, n: int) -> Iterator[str]:
    depth = block_depth(game, n)
    for head in game.continuations(prefix, n - depth):
        counts, unit, offset = game.best_losses(head, depth)
        listed = counts.tolist()
        texts = {count: number_text(offset + unit * count) for count in set(listed)}
        yield from map(texts.__getitem__, listed)


def _strategy(solution: Solution) -> dict[str, list[list[str]]]:
    shows = solution.game.show_count
    total = len(solution.prefix_values) * sum((2 * shows) ** t for t in range(solution.n))
    with progress_bar(total, "certifying") as bar:

        def rounds(prefix: Bits) -> Iterator[list[str]]:
            level = [solution.root(prefix).node]
            for t in range(solution.n):
                level = _children(product(level, range(shows))) if t else level
                texts = cache(lambda node, show: number_text(node.prediction(show)))
                row = []
                for node in level:
                    row += [texts(node, show) for show in range(shows)]
                    bar.update()
                yield row

        return {bits_text(prefix): list(rounds(prefix)) for prefix in solution.prefix_values}


def _adversary(solution: Solution) -> dict[str, Any]:
    shows = solution.game.show_count

    def move(node: Node) -> tuple[int, str]:
        show = 0
        if shows > 1:
            show = max(range(shows), key=lambda s: solution.rule.fold(*node.worths(s)))
        return show, number_text(chance_of_one(*node.worths(show)))

    level = [solution.root().node]
    shown: list[list[int]] = []
    chances: list[list[str]] = []
    for t in range(solution.n):
        level = _children(zip(level, shown[-1], strict=True)) if t else level
        moves = list(map(cache(move), level))
        shown.append([show for show, _ in moves])
        chances.append([chance for _, chance in moves])
    adversary = {"prefix": bits_text(solution.prefix), "chances": chances}
    return adversary | {"shows": shown} if shows > 1 else adversary


def _children(moves: Iterable[tuple[Node, int]]) -> list[Node]:
    return [node.child(bit, show)[0] for node, show in moves for bit in (0, 1)]
