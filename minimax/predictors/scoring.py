"""What it costs to find the best loss of one whole sequence."""

import math

from minimax.classes.advice import Experts
from minimax.classes.automata import Automata
from minimax.classes.base import ExpertClass
from minimax.classes.sizes import power
from minimax.classes.static import Static
from minimax.classes.supervised import Supervised
from minimax.classes.switching import Switching
from minimax.classes.transforms import unshrunk
from minimax.classes.user import FiniteClass
from minimax.limits import Forecast


def scoring_forecast(game: ExpertClass, n: int) -> Forecast:
    """One call of `best_loss` on n rounds."""
    inner, memory = unshrunk(game)[0], 100.0 * n
    if isinstance(inner, Static | Supervised):
        round_ns = 150.0 + 5 * len(inner.rows)
    elif isinstance(inner, FiniteClass):  # Each expert is handed a copy of each history.
        round_ns = inner.expert_count(n) * (4000.0 + 2 * n)
    elif isinstance(inner, Automata):
        wirings = power(math.e, 2 * inner.s * math.log(inner.s) - math.lgamma(inner.s)) / 2
        round_ns, memory = 4000 + 20 * wirings, memory + 80 * inner.s * wirings
    elif isinstance(inner, Switching):
        round_ns = 1500.0 + 300 * inner.m
    elif isinstance(inner, Experts):
        round_ns = 200.0 + 60 * inner.k
    else:
        round_ns = 1000.0 + 60 * inner.prefix_length
    return Forecast(n * round_ns / 1e9, memory)
