"""From a sequence of states to the weights that `parlata.tagging.vest.trigrams` reads."""

import numpy as np

from parlata.tagging.vest.frequencies import plain_state
from parlata.tagging.vest.trigrams import LOG_STEPS, bigram_rows

_DISCOUNT = 0.85
_SPARE = 2  # pseudo-counts for the fallback, for each kind of outcome seen
_LEAST_SIGHTINGS = 5  # of a context that gets a row of its own
_CONTEXT_WEIGHT = 0.8  # against the word's own frequencies


def trigram_arrays(sequence: np.ndarray, states: list[str], paper: bool) -> dict[str, np.ndarray]:
    """Return log weights: a row for each state as a context, then one for each common pair of a tag and a state.

    The paper's weight is the trigram's count. Ours is how much likelier the context makes the state.
    """
    size = len(states)
    tags = np.unique(list(map(plain_state, states)), return_inverse=True)[1]
    pairs = tags[sequence[:-2]] * size + sequence[1:-1]
    contexts = np.flatnonzero(np.bincount(pairs) >= (1 if paper else _LEAST_SIGHTINGS))
    rows = np.tile(np.arange(size), tags.max() + 1)
    rows[contexts] = size + np.arange(len(contexts))
    trigrams, bigrams = np.zeros((size + len(contexts), size)), np.zeros((size, size))
    np.add.at(trigrams, (rows[pairs], sequence[2:]), rows[pairs] >= size)
    np.add.at(bigrams, (sequence[:-1], sequence[1:]), 1)
    logs = np.log(trigrams + 0.5) if paper else _CONTEXT_WEIGHT * _log_ratios(bigrams, trigrams[size:], contexts, tags)
    rows, table = (
        rows.reshape(-1, size)[tags].astype(np.int32),
        np.rint(logs * LOG_STEPS).clip(-127, 127).astype(np.int8),
    )
    return {"trigram_rows": rows, "trigram_changes": table - bigram_rows(rows, table)}


def _log_ratios(bigrams: np.ndarray, trigrams: np.ndarray, contexts: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Smooth from tag after tag, to state after tag, to state after state; then let trigrams correct the tag."""
    grouping = np.eye(tags.max() + 1)[tags]  # states by tags
    shares = (bigrams.sum(0) + 1) / (bigrams.sum() + len(bigrams))
    tag_shares = shares @ grouping
    after_tag = grouping.T @ bigrams
    by_tags = _smoothed(after_tag @ grouping, tag_shares)[:, tags] * shares / tag_shares[tags]
    after_state = _smoothed(bigrams, _smoothed(after_tag, by_tags)[tags])
    fallback = after_state[contexts % len(tags)]
    correction = _smoothed(trigrams @ grouping, fallback @ grouping) / (fallback @ grouping)
    return np.log(np.concatenate([after_state, fallback * correction[:, tags]]) / shares)


def _smoothed(counts: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """Discount each count, and share out what that saves, and some more, as the fallback does."""
    kinds = (counts > 0).sum(1, keepdims=True)
    extra = _SPARE * kinds + 1
    kept = np.maximum(counts - _DISCOUNT, 0) + (_DISCOUNT * kinds + extra) * fallback
    return kept / (counts.sum(1, keepdims=True) + extra)
