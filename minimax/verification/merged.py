"""The exact worst regret as a longest path through pairs of a predictor's and a class's states."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from minimax.classes.base import History
from minimax.classes.machine import Machine
from minimax.errors import UnsupportedError
from minimax.exact import from_flint
from minimax.progress import progress_bar
from minimax.verification.answers import Fault
from minimax.verification.blocks import bit_places, completed, showing
from minimax.verification.claims import Claim, Finding
from minimax.verification.exhaustive import all_sequences_text
from minimax.verification.online import Online
from minimax.verification.probes import spot_checks
from minimax.verification.state_graphs import StateGraph, explore, require_room, wrong_state
from minimax.verification.subjects import Subject

_Links = list[list[int]]
"""For each round and each node after it: ``parent * moves + move``."""


def obstacle(claim: Claim) -> str | None:
    """Why states cannot be merged, if they cannot."""
    for subject in filter(None, (claim.subject, claim.reference)):
        role = "predictor" if subject is claim.subject else "reference"
        made = subject.fresh(claim.prefixes[0]) if isinstance(subject, Online) else None
        if not callable(getattr(made, "state", None)):
            return f"the {role} is not an object with a state() method"
        if getattr(subject, "context", None) is None:
            return f"what the {role} is given may depend on the whole history"
    if claim.subject.game.machine(claim.subject.n) is None:
        return f"{claim.subject.game} has no merged states"
    return None


def check_merged(claim: Claim) -> Finding:
    if reason := obstacle(claim):
        raise UnsupportedError(f"states cannot be merged: {reason}")
    checks = spot_checks(claim)
    graph = _confirmed_graph(claim, claim.subject, checks)
    regret, sequence = _worst(claim, graph)
    _confirm(graph, [sequence])
    graphs, earliest = [graph], None
    if claim.reference:
        graphs.append(_confirmed_graph(claim, claim.reference, checks))
        if (history := _first_difference(claim, *graphs)) is not None:
            earliest = graph.along(completed(claim.subject.game, history, claim.subject.n))
    count = sum(map(len, graph.answers)) // claim.subject.game.show_count
    scope = f"{all_sequences_text(claim)}, through {count:,} merged states"
    if trusted := any(each.trusted for each in graphs):
        scope += (
            ", provided that state() holds all that matters (objects with different contents "
            f"share a state; they predicted alike, and {len(checks)} replays agreed)"
        )
    worst = graph.along(sequence)
    return Finding(
        "states", scope, from_flint(regret), worst, earliest=earliest, trusts_state=trusted
    )


def _confirmed_graph(claim: Claim, subject: Subject, checks: list[History]) -> StateGraph:
    assert isinstance(subject, Online)
    try:
        graph = explore(subject, claim.prefixes, claim.limits)
        _confirm(graph, checks)
    except Fault as fault:
        fault.source = subject
        raise
    return graph


def _confirm(graph: StateGraph, sequences: list[History]) -> None:
    """Fresh objects, which are never copied or merged, must do what the graph says."""
    subject = graph.subject
    for sequence, answers in subject.play(sequences):
        places, merged = bit_places(subject.game, sequence), graph.along(sequence).answers
        for at, answer, expected in zip(places, answers, merged, strict=True):
            if not subject.alike(answer, expected):
                raise wrong_state(subject, sequence[:at], answer, expected)


def _exact(number: Any) -> Any:
    return fmpq(*number.as_integer_ratio())


def _worst(claim: Claim, graph: StateGraph) -> tuple[Any, History]:
    """A node is a pair of states. It keeps the greatest loss, less costs, of any path to it."""
    game, n = claim.subject.game, claim.subject.n
    machine: Machine = game.machine(n)  # type: ignore[assignment]
    shows, cost = game.show_count, lru_cache(maxsize=4096)(lambda code: _exact(machine.cost(code)))
    states = machine.start(claim.prefixes)
    own, totals = [graph.roots[p] for p in claim.prefixes], [fmpq(0)] * len(claim.prefixes)
    links: _Links = []
    sizes = []
    with progress_bar(n, f"finding the worst sequence, n = {n}") as bar:
        for answers, children in zip(graph.answers, graph.children, strict=True):
            sizes.append(len(own))
            require_room(claim.limits, sizes, n, 2 * shows, bytes_each=300)
            stepped, codes = machine.step(states)
            # Both are now indexed by node * moves + move.
            rows = np.ascontiguousarray(stepped.transpose(3, 1, 2, 0)).reshape(-1, len(states))
            costs = list(map(cost, codes.transpose(2, 0, 1).ravel().tolist()))
            losses = [loss for p in map(_exact, answers) for loss in (p, 1 - p)]
            best: dict[Hashable, tuple[Any, int, int]] = {}
            for link, row in enumerate(rows):
                node, move = divmod(link, 2 * shows)
                edge = own[node] * 2 * shows + move
                total, key = (
                    totals[node] + losses[edge] - costs[link],
                    (children[edge], row.tobytes()),
                )
                if key not in best or total > best[key][0]:
                    best[key] = total, link, children[edge]
            totals, chosen, own = map(list, zip(*best.values(), strict=True))
            links.append(chosen)
            states = np.ascontiguousarray(rows[chosen].T)
            bar.update()
    if finals := machine.final_costs(states):
        totals = [total - _exact(final) for total, final in zip(totals, finals, strict=True)]
    node = max(range(len(totals)), key=totals.__getitem__)
    return totals[node], _path(claim, links, node)


def _first_difference(claim: Claim, theirs: StateGraph, ours: StateGraph) -> History | None:
    """The shortest history at which the two graphs predict differently."""
    game, shows = claim.subject.game, claim.subject.game.show_count
    pairs = [(theirs.roots[prefix], ours.roots[prefix]) for prefix in claim.prefixes]
    links: _Links = []
    sizes = []
    for t in range(claim.subject.n):
        sizes.append(len(pairs))
        require_room(claim.limits, sizes, claim.subject.n, 2 * shows, bytes_each=200)
        following: dict[tuple[int, int], int] = {}
        for node, (their_state, our_state) in enumerate(pairs):
            for show in range(shows):
                a, b = their_state * shows + show, our_state * shows + show
                if claim.differ(theirs.answers[t][a], ours.answers[t][b]):
                    return _path(claim, links, node) + showing(game, show)
                for bit in (0, 1):
                    pair = theirs.children[t][2 * a + bit], ours.children[t][2 * b + bit]
                    following.setdefault(pair, 2 * (node * shows + show) + bit)
        pairs = list(following)
        links.append(list(following.values()))
    return None


def _path(claim: Claim, links: _Links, node: int) -> History:
    game, moves = claim.subject.game, []
    for layer in reversed(links):
        node, move = divmod(layer[node], 2 * game.show_count)
        moves.append((*showing(game, move // 2), move % 2))
    return claim.prefixes[node] + tuple(item for move in reversed(moves) for item in move)
