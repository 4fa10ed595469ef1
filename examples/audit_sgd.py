"""Audit scikit-learn's SGDClassifier as an online predictor of bits.

Against the constant experts its one feature is 1, so all it can learn is the rate of 1s.
"""

import math

from sklearn.linear_model import SGDClassifier

import minimax

N = 6
BOUND = math.sqrt(N * math.log(2) / 2)  # What exponential weights guarantees.

MODELS = {
    "default rate": SGDClassifier(loss="log_loss", random_state=0),
    "constant rate 1": SGDClassifier(
        loss="log_loss", learning_rate="constant", eta0=1, random_state=0
    ),
}

if __name__ == "__main__":
    for label, model in MODELS.items():
        result = minimax.verify(model, "constant", N, bound=BOUND)
        witness = "".join(map(str, result.witness))
        print(f"{label}: {result.verdict}, regret {float(result.regret):.4f} on {witness}")
    print(f"bound {BOUND:.4f}, V_{N} {float(result.value):.4f}")
