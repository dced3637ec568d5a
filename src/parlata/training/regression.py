"""Log-linear models that choose one among each example's options."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from parlata.progress import meter

_ITERATIONS = 120


def indicators(rows: list[list[int]], width: int) -> csr_array:
    """A matrix with a one in each column that a row lists."""
    edges = np.cumsum([0, *map(len, rows)])
    columns = np.array([column for row in rows for column in row], np.int32)
    return csr_array((np.ones(edges[-1]), columns, edges), shape=(len(rows), width))


def conditional_logit(
    matrix: csr_array, right: np.ndarray, sizes: np.ndarray, weights: np.ndarray, penalty: float
) -> np.ndarray:
    """Maximise the probability of each example's right rows among its `sizes` rows, with an L2 penalty."""
    firsts = sizes.cumsum() - sizes
    # Scaling the columns by their use makes L-BFGS converge several times sooner.
    scale = (matrix.T @ weights.repeat(sizes) * 0.05 + penalty) ** -0.5

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        values = scaled * scale
        scores = matrix @ values
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, firsts).repeat(sizes), -50))
        every, good = np.add.reduceat(odds, firsts), np.add.reduceat(odds * right, firsts)
        slope = odds * ((weights / every).repeat(sizes) - right * (weights / good).repeat(sizes))
        total = weights @ np.log(every / good) + penalty / 2 * values @ values
        return total, (matrix.T @ slope + penalty * values) * scale

    with meter("Fitting weights", _ITERATIONS) as advance:
        start, options = np.zeros(matrix.shape[1]), {"maxiter": _ITERATIONS}
        result = minimize(loss, start, jac=True, method="L-BFGS-B", options=options, callback=lambda _: advance(1))
    return result.x * scale
