"""The parser's network: bidirectional LSTMs, and a biaffine scorer of heads.

Weights and the inputs of every product are whole numbers, or those times a power of two. So float32 sums are exact, and
a tree never depends on its batch.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from parlata.tagging.parsing.features import DISTANCE_GROUPS, distance_groups

EMBEDDING_STEPS, WEIGHT_STEPS = 32, 64  # to a unit
_STEPS = 64  # of a state


class Roles(NamedTuple):
    """Each has a row for each sentence, and in it one for each word, of which the first is the root."""

    scores: np.ndarray  # of each word's heads
    own: np.ndarray  # what a word says of its own relation
    other: np.ndarray  # and of its dependents'


class Network:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._embeddings = arrays["embeddings"].astype(np.int16) * np.int16(_STEPS // EMBEDDING_STEPS)
        self._weights = {
            name: array.astype(np.float32) / (1 if name.endswith("bias") else WEIGHT_STEPS * _STEPS)
            for name, array in arrays.items()
            if name != "embeddings"
        }
        self._layers = sum(name.endswith("recurrent") for name in arrays)
        for name in (name for name in self._weights if name.startswith("lstm")):
            self._weights[name] = _by_gate(self._weights[name])

    def embed(self, features: np.ndarray) -> np.ndarray:
        """The sum of each row's features."""
        sums = self._embeddings.take(features[:, 0], 0)
        for column in features.T[1:]:
            sums += self._embeddings.take(column, 0)
        return sums

    def roles(self, embedded: np.ndarray, mirrors: np.ndarray) -> Roles:
        """Both have a row for each step and a column for each sentence, as `padded_places` gives."""
        steps, count = mirrors.shape
        mirrored, states = (mirrors * count + np.arange(count)).ravel(), embedded.reshape(steps * count, -1)
        for layer in range(self._layers):
            ahead = self._lstm(f"lstm{layer}", 0, states, count)
            back = self._lstm(f"lstm{layer}", 1, states.take(mirrored, 0), count).take(mirrored, 0)
            outputs = np.concatenate([ahead, back], 1)
            states = np.add(outputs, states, out=outputs) if layer else outputs
        roles = self._linear("roles", states).reshape(steps, count, -1).swapaxes(0, 1)
        dependents, governors, own, other = np.split(roles[..., :-DISTANCE_GROUPS], 4, 2)
        queries = self._linear("arc", _whole(dependents.clip(0)).reshape(steps * count, -1)).reshape(count, steps, -1)
        scores = _whole(queries) @ _whole(governors.clip(0)).swapaxes(1, 2)
        scores *= 1 / _STEPS**2
        scores += roles[..., -DISTANCE_GROUPS:][:, np.arange(steps)[:, None], distance_groups(steps)]
        return Roles(scores, own, other)

    def relations(self, own: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The score of each relation, from some words' rows and their heads'."""
        return self._linear("relation", _whole(np.hstack([(own + other).clip(0), np.tanh(own) * np.tanh(other)])))

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ self._weights[f"{name}.weight"]
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _lstm(self, name: str, direction: int, inputs: np.ndarray, count: int) -> np.ndarray:
        weight, recurrent, bias = (
            self._weights[f"{name}.{part}"][direction] for part in ("weight", "recurrent", "bias")
        )
        outputs = np.empty((len(inputs), recurrent.shape[1]), np.float32)
        state, cell = np.zeros((2, count, recurrent.shape[1]), np.float32)
        for start in range(0, len(inputs), count):
            gates = inputs[start : start + count] @ weight
            gates += state @ recurrent
            gates += bias
            np.tanh(gates, out=gates)
            gates[:3] += 1  # twice the logistic function
            enter, forget, leave, new = gates
            cell *= forget
            cell += np.multiply(enter, new, out=new)
            cell *= 0.5
            state = np.tanh(cell, out=outputs[start : start + count])
            state *= leave
            state *= _STEPS / 2
            np.rint(state, out=state)
        return outputs


def _by_gate(weights: np.ndarray) -> np.ndarray:
    """Give each gate its own matrix, in each direction. The three logistic ones are halved, so that tanh serves all."""
    enter, forget, new, leave = np.split(weights if weights.ndim == 3 else weights[:, None], 4, -1)
    return np.stack([enter / 2, forget / 2, leave / 2, new], 1)


def _whole(values: np.ndarray) -> np.ndarray:
    scaled = values * _STEPS
    return np.rint(scaled, out=scaled)
