"""From scores to one tree with one root. Word 0 is the root, and its own head."""

import numpy as np


def best_heads(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`scores` has a matrix of dependents and heads for each sentence, and is overwritten. Padding has the head 0."""
    places = np.arange(scores.shape[1])
    is_padding = places > sizes[:, None]
    scores += np.where(is_padding, -np.inf, 0).astype(scores.dtype)[:, None]
    scores[:, places[1:], places[1:]] = -np.inf
    is_word = ~is_padding & (places > 0)
    heads = scores.argmax(2) * is_word
    is_tree = (_ancestors(heads) == 0).all(1) & (((heads == 0) & is_word).sum(1) == 1)
    for row in np.flatnonzero(~is_tree).tolist():
        stop = sizes[row] + 1
        heads[row, :stop] = _mended(scores[row, :stop, :stop])
    return heads


def uncross_punctuation(scores: np.ndarray, sizes: np.ndarray, heads: np.ndarray, is_mark: np.ndarray) -> None:
    """UD lets no punctuation's arc cross another, so such a mark takes the best head for which it does not.

    `heads` is changed. The root and padding are no marks.
    """
    places = np.arange(heads.shape[1], dtype=np.int16)
    is_word = places <= sizes[:, None]
    ends = np.where(is_word, heads, places).astype(np.int16)
    is_crossed = _crossings(places, ends, ends).any(2) & is_mark & (heads > 0)
    for row, mark in zip(*np.nonzero(is_crossed), strict=True):
        is_free = ~_crossings(np.full_like(places, mark), places[None], np.where(places == mark, mark, ends[row])[None])
        choices = is_free[0].all(1) & is_word[row] & ~is_mark[row] & (places > 0)
        if choices.any() and mark not in heads[row]:
            heads[row, mark] = ends[row, mark] = np.where(choices, scores[row, mark], -np.inf).argmax()


def _crossings(starts: np.ndarray, ends: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """For each sentence, whether each of some arcs crosses that from each word to its head."""
    places = np.arange(heads.shape[1], dtype=heads.dtype)
    low, high = np.minimum(starts, ends)[..., None], np.maximum(starts, ends)[..., None]
    left, right = np.minimum(places, heads)[:, None], np.maximum(places, heads)[:, None]
    return ((low < left) & (left < high) & (high < right)) | ((left < low) & (low < right) & (right < high))


def _ancestors(heads: np.ndarray) -> np.ndarray:
    """Where following heads ends up: at the root, or somewhere on a cycle."""
    for _ in range(heads.shape[-1].bit_length()):
        heads = np.take_along_axis(heads, heads, -1)
    return heads


def _mended(scores: np.ndarray) -> np.ndarray:
    """The word that most prefers the root takes it. Then each cycle is opened where that loses least."""
    root = 1 + (scores[1:, 0] - scores[1:, 1:].max(1)).argmax()
    scores[:, 0] = -np.inf
    heads = scores.argmax(1)
    heads[[0, root]] = 0
    while (ends := _ancestors(heads)).any():
        cycles = np.unique(ends[ends > 0])
        gains = np.where(ends == 0, scores[cycles], -np.inf) - scores[cycles, heads[cycles]][:, None]
        word, head = np.unravel_index(gains.argmax(), gains.shape)
        heads[cycles[word]] = head
    return heads
