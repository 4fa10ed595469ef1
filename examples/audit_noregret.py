"""Audit noregret's multiplicative weights against the bound sqrt((n/2) ln N).

It chooses its weights before it sees the advice, so V_n is not its yardstick.
"""

import math

import numpy as np
from noregret.regret_minimizers import MultiplicativeWeightsUpdate

import minimax


class Hedge:
    """noregret maximises utility, so a loss goes in with its sign changed."""

    def __init__(self, n, experts):
        rate = math.sqrt(8 * math.log(experts) / n)
        self.learner = MultiplicativeWeightsUpdate(experts, learning_rate=rate)

    def weights(self):
        return self.learner.next_strategy()

    def update(self, losses):
        self.learner.observe_utility(-np.array(losses, float))


if __name__ == "__main__":
    for game, experts, n in [("constant", 2, 10), ("experts:3", 3, 3), ("constant", 2, 1000)]:
        bound = math.sqrt(n * math.log(experts) / 2)
        result = minimax.verify(Hedge, game, n, bound=bound)
        print(
            f"{game}, n = {n}: {result.verdict} ({result.method}), "
            f"regret {float(result.regret):.4f}, bound {bound:.4f}, V_n {float(result.value):.4f}"
        )
