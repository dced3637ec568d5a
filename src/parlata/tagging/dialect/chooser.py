"""A small convolutional network that weighs each token's glosses in context."""

from typing import NamedTuple

import numpy as np

from parlata.storage import Model
from parlata.tagging.context import Context
from parlata.tagging.dialect.options import Options
from parlata.tagging.layers import ACTIVATION_STEPS, Layers, likeliest, softmax

# A strange word's many glosses split their probability, so being the likeliest option is not enough to keep it.
_LEAST_KEPT = 0.75


class Choices(NamedTuple):
    """The options of all the tokens, in one flat list."""

    firsts: np.ndarray  # where each token's start
    counts: np.ndarray
    best: np.ndarray
    confidences: np.ndarray  # that a token has its best option's part of speech, since synonyms share their odds
    rows: np.ndarray  # each one's row of the Options
    probabilities: np.ndarray


class Chooser:
    def __init__(self, model: Model) -> None:
        self._embeddings, self._biases = model.arrays["embeddings"], model.arrays["biases"]
        self._dilations: list[int] = model.tables["dilations"]
        self._layers = Layers(model.arrays, "convolution", "output")

    def _summed(self, features: np.ndarray) -> np.ndarray:
        sums = np.zeros((features.shape[1], self._embeddings.shape[1]), np.int16)
        for row in features:
            sums += self._embeddings.take(row, 0)
        return sums

    def __call__(self, options: Options, gaps: np.ndarray) -> Choices:
        states = np.zeros((len(gaps) + 1, self._embeddings.shape[1]), np.float32)
        states[:-1] = self._summed(options.type_features).take(options.types, 0) + self._summed(options.token_features)
        self._layers.convolve(states, Context(gaps), self._dilations)
        firsts, counts, rows = options.by_token()
        outputs = self._layers.apply("output0", states[:-1])
        vectors = self._summed(options.option_features).astype(np.float32)
        scores = np.einsum("ij,ij->i", outputs.repeat(counts, 0), vectors.take(rows, 0)) / ACTIVATION_STEPS
        scores = (scores + self._biases.take(options.option_features).sum(0)[rows]) / ACTIVATION_STEPS
        probabilities, classes = softmax(scores, firsts, counts), options.classes[rows]
        ranking = probabilities.copy()
        ranking[firsts[options.are_strange[options.types] & (probabilities[firsts] < _LEAST_KEPT)]] = 0
        best = likeliest(ranking, firsts, counts)
        confidences = np.add.reduceat(probabilities * (classes == classes[best].repeat(counts)), firsts)
        return Choices(firsts, counts, best, confidences, rows, probabilities)
