"""Writing a proof of V_n that `checker` can confirm without the solver."""

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from minimax.classes.advice import Experts
from minimax.classes.base import ExpertClass
from minimax.classes.linear import Linear
from minimax.classes.markov import Constant, Markov
from minimax.classes.names import Game, resolve
from minimax.classes.sizes import power
from minimax.classes.static import Static
from minimax.classes.supervised import Supervised
from minimax.classes.transforms import Shrunk
from minimax.errors import InputError, LimitError
from minimax.exact import number_text
from minimax.formats.bits import Bits, bits_text
from minimax.formats.table import FilePath
from minimax.formats.writing import write_whole
from minimax.limits import DEFAULT_LIMITS, Forecast, Limits
from minimax.progress import progress_bar
from minimax.solver.rule import Rule, chance_of_one, prediction
from minimax.solver.solution import Given, Solution
from minimax.solver.solving import solve
from minimax.solver.tree import block_depth
from minimax.verification import checker
from minimax.verification.checker import CertificateCheck


class _Round(NamedTuple):
    """One entry for each history and each thing shown after it."""

    predictions: list[str]
    chances: list[str]
    ranks: list[int]
    """Ordered as the values are."""


def certify(
    game: Game,
    n: int,
    path: FilePath,
    *,
    prefix: Given | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> CertificateCheck:
    """Write a certificate of V_n to `path`, once the checker has confirmed it."""
    found = resolve(game, n)
    prefixes = power(2, found.prefix_length) if prefix is None else 1

    def forecast(m: int) -> Forecast:
        sequences = prefixes * power(2 * found.show_count, m)
        return Forecast(sequences * 3e-5, sequences * 400)

    limits.require(f"a certificate of {found}", n, forecast)
    data = _certificate(solve(found, n, prefix=prefix, limits=limits))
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


def _certificate(solution: Solution) -> dict[str, Any]:
    game, n = solution.game, solution.n
    definition = _definition(game, n)
    strategy, listed, adversary = {}, {}, {}
    with progress_bar(len(solution.prefix_values) * n, "certifying") as bar:
        for prefix in solution.prefix_values:
            key, rounds = bits_text(prefix), list[_Round]()
            losses, leaves = _best_losses(game, prefix, n)
            if definition is None:
                texts = list(map(number_text, losses))
                listed[key] = [texts[leaf] for leaf in leaves]
            for played in _rounds([-loss for loss in losses], leaves, game.show_count):
                rounds.insert(0, played)
                bar.update()
            strategy[key] = [played.predictions for played in rounds]
            if prefix == solution.prefix:
                adversary = {"prefix": key} | _adversary(rounds, game.show_count)
    listing = {"kind": "listed", "name": str(game), "shrink": "0", "shows": game.show_count}
    return {
        "format": checker.FORMAT,
        "version": checker.VERSION,
        "n": n,
        "prefix": bits_text(solution.prefix) if solution.prefix_rule == "fixed" else None,
        "value": number_text(solution.value),
        "game": definition
        or listing | {"prefix_length": game.prefix_length, "best_losses": listed},
        "strategy": strategy,
        "adversary": adversary,
    }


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


def _best_losses(game: ExpertClass, prefix: Bits, n: int) -> tuple[list[Fraction], list[int]]:
    """The distinct best losses, and for each sequence the index of its own."""
    depth, indices, leaves = block_depth(game, n), dict[Fraction, int](), list[int]()
    for head in game.continuations(prefix, n - depth):
        counts, unit, offset = game.best_losses(head, depth)
        block = counts.tolist()
        index = {c: indices.setdefault(offset + unit * c, len(indices)) for c in set(block)}
        leaves += map(index.__getitem__, block)
    return list(indices), leaves


def _rounds(values: list[Fraction], nodes: list[int], shows: int) -> Iterator[_Round]:
    """Optimal play, last round first. Node i is worth ``values[nodes[i]]``.

    Asking a `Solution` about every history is far slower: here the rule sees each distinct pair of
    children once.
    """
    while len(nodes) > 1:
        pairs = list(zip(nodes[::2], nodes[1::2], strict=True))
        worths = {pair: (values[pair[0]], values[pair[1]]) for pair in set(pairs)}
        predictions = {pair: number_text(prediction(*ab)) for pair, ab in worths.items()}
        folded = {pair: Rule.CLIPPED.fold(*ab) for pair, ab in worths.items()}
        values = sorted(set(folded.values()))
        rank_of = {value: rank for rank, value in enumerate(values)}
        ranks = list(map({pair: rank_of[v] for pair, v in folded.items()}.__getitem__, pairs))
        chances = {pair: number_text(chance_of_one(*ab)) for pair, ab in worths.items()}
        yield _Round([predictions[p] for p in pairs], [chances[p] for p in pairs], ranks)
        nodes = [max(ranks[at : at + shows]) for at in range(0, len(ranks), shows)]


def _adversary(rounds: list[_Round], shows: int) -> dict[str, Any]:
    """The histories that the adversary can reach by showing what is worth most."""
    histories, shown, chances = [0], [], []
    for played in rounds:
        choices = (range(h * shows, (h + 1) * shows) for h in histories)
        picks = [max(choice, key=played.ranks.__getitem__) for choice in choices]
        shown.append([pick % shows for pick in picks])
        chances.append([played.chances[pick] for pick in picks])
        histories = [2 * pick + bit for pick in picks for bit in (0, 1)]
    return {"chances": chances, "shows": shown} if shows > 1 else {"chances": chances}
