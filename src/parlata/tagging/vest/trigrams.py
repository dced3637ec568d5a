"""Tag trigrams: the probability of each token's states, given its whole sentence."""

import numpy as np

LOG_STEPS = 8  # weights are stored as whole eighths of their logarithm


def bigram_rows(rows: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Zeros for the first rows, which are each state's own. For each of the others, the row of its last state."""
    states = np.zeros(len(table), np.intp)
    states[rows] = np.arange(len(rows))
    bigrams = table.take(states, 0)
    bigrams[: len(rows)] = 0
    return bigrams


class Trigrams:
    """The logarithm of the weight of state c after states a and b is in row `rows[a, b]` and column c of a table.

    It comes as `changes`, in which the rows of pairs of states have what they add to the row of b alone.
    """

    def __init__(self, rows: np.ndarray, changes: np.ndarray) -> None:
        self._rows = rows
        self._table = changes + bigram_rows(rows, changes)
        self._weights = np.exp(np.arange(256, dtype=np.uint8).view(np.int8) / np.float32(LOG_STEPS))

    def posteriors(self, states: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return each state's probability, given (tokens, slots) arrays of states and of their words' weights.

        The sequence starts and ends with two unambiguous tokens. Two in a row settle all that came before them, so
        the ambiguous stretches are independent, and are worked through side by side.
        """
        live = weights > 0
        ambiguous = live.sum(1) > 1
        result = live.astype(np.float32)
        open_ = ambiguous.copy()
        open_[1:] |= ambiguous[:-1]
        open_[2:] |= ambiguous[:-2]
        places = np.flatnonzero(open_)
        if not len(places):
            return result
        # Order the open tokens by their depth in their stretch, the longest stretches first at each depth.
        starts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
        lengths = np.diff(starts, append=len(places))
        heads = places[starts][np.argsort(-lengths, kind="stable")]
        widths = (len(lengths) - np.bincount(lengths).cumsum())[:-1].tolist()
        order = np.concatenate([heads[:width] + depth for depth, width in enumerate(widths)])

        # Arrays have the tokens last, so that numpy's inner loops are long: moves[a, b, c, token].
        before, previous, current = (states[order - back].T for back in (2, 1, 0))
        rows = self._rows[before[:, None], previous[None]].astype(np.intp) * self._table.shape[1]
        moves = self._weights.take(self._table.take(rows[:, :, None] + current).view(np.uint8)) * weights[order].T
        edges = np.cumsum([0, *widths]).tolist()
        spans = [slice(start, start + width) for start, width in zip(edges, widths, strict=False)]

        forward = np.empty(moves.shape[1:], np.float32)
        pairs = result[heads - 2].T[:, None] * result[heads - 1].T[None]
        for span, width in zip(spans, widths, strict=True):
            pairs = (pairs[:, :, None, :width] * moves[..., span]).sum(0)
            forward[..., span] = pairs = pairs / pairs.max((0, 1))
        backward = np.ones_like(forward)
        for span, earlier, width in zip(spans[:0:-1], spans[-2::-1], widths[:0:-1], strict=True):
            pairs = (moves[..., span] * backward[..., span]).sum(2)
            backward[..., earlier.start : earlier.start + width] = pairs / pairs.max((0, 1))
        joint = (forward * backward).sum(0)
        result[order] = (joint / joint.sum(0)).T
        return result
