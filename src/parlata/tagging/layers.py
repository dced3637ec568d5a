"""The arithmetic of the small networks.

Activations are whole numbers and weights are multiples of a power of two, so that float32 sums are exact and a
result never depends on its batch or on the BLAS library.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from parlata.tagging.context import Context

ACTIVATION_STEPS = 64  # to a unit
WEIGHT_STEPS = 1024


class Layers(dict[str, np.ndarray]):
    """The weights of a model's arrays whose names have one of some prefixes."""

    def __init__(self, arrays: Mapping[str, np.ndarray], *prefixes: str) -> None:
        self.update(
            {name: a.astype(np.float32) / WEIGHT_STEPS for name, a in arrays.items() if name.startswith(prefixes)}
        )

    def apply(self, name: str, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ self[f"{name}.weight"]
        outputs += self[f"{name}.bias"]
        return np.rint(np.maximum(outputs, np.zeros_like(outputs[0]), out=outputs), out=outputs)  # twice as fast as 0

    def convolve(self, states: np.ndarray, context: Context, dilations: Sequence[int]) -> None:
        """Add each convolution's output to the states, whose last row is what lies past a boundary."""
        for layer, dilation in enumerate(dilations):
            windows = states.take(context.neighbours([-dilation, 0, dilation]), 0).reshape(len(states) - 1, -1)
            states[:-1] += self.apply(f"convolution{layer}", windows)


def softmax(scores: np.ndarray, firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Turn each run of scores into probabilities."""
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(counts))
    return odds / np.add.reduceat(odds, firsts).repeat(counts)


def likeliest(scores: np.ndarray, firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the place of each run's first highest score."""
    peaks = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts).repeat(counts))
    return peaks if len(peaks) == len(firsts) else peaks[peaks.searchsorted(firsts)]
