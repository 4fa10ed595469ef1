"""A solved game tree as a networkx graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import networkx

from minimax.classes.base import ExpertClass, History
from minimax.solver.rule import Rule, is_clipped

if TYPE_CHECKING:
    from minimax.solver.solution import Place


def game_graph(game: ExpertClass, places: Iterable["Place"]) -> "networkx.DiGraph[History]":
    """Nodes are histories led by the prefix. Showing something is an edge of its own."""
    graph: networkx.DiGraph[History] = networkx.DiGraph(game=str(game))
    shown_by_show = [move[:-1] for move in game.moves()[::2]]
    for place in places:
        done = game.rounds_in(place.history)
        graph.add_node(place.history, value=place.value, round=done)
        for show, shown in enumerate(shown_by_show if place.node.remaining else []):
            here, worths = place.history + shown, place.node.worths(show)
            prediction = place.node.prediction(show)
            graph.add_node(here, prediction=prediction, clipped=is_clipped(*worths))
            if shown:
                graph.add_node(here, value=Rule.CLIPPED.fold(*worths) - place.spent, round=done)
                graph.add_edge(place.history, here, shown=shown[0])
            for bit in (0, 1):
                graph.add_edge(here, (*here, bit), bit=bit, loss=abs(prediction - bit))
    return graph
