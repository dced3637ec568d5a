"""What the parser sees of each word, in parsing and in training alike. Dialect is seen as its Italian."""

from collections.abc import Iterator

import numpy as np

from parlata.lexicon.reading import Entry
from parlata.tagging.batch import TokenTable
from parlata.text.spelling import fold

KINDS = ("form", "lemma", "upos", "tags", "ending", "shape")
UNKNOWN, ROOT, _LAYOUTS = 0, 1, 2  # rows of the embeddings. Those of the named features follow the layouts'
FIRST_NAMED = _LAYOUTS + 4 * 3
# The bounds of the groups into which a head's distance falls, on each side.
_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 7, 10, 15, 25])
DISTANCE_GROUPS = 2 * len(_DISTANCES) + 1


def named_features(batch: TokenTable) -> Iterator[str]:
    """One of each kind for each of the batch's entries."""
    for entry, norm in zip(batch.entries, batch.norms, strict=True):
        yield from _named(entry, norm)


def _named(entry: Entry, norm: str) -> tuple[str, ...]:
    key, upos = fold(norm[-30:]), entry.upos
    return (
        f"f{key}",
        f"l{entry.lemma[-30:].lower()} {upos}",
        f"u{upos}",
        f"t{upos} {entry.feats}",
        f"e{key[-3:]}",
        f"s{_shape(norm)}",
    )


def _shape(form: str) -> str:
    if form.isupper():
        return "X"
    if form[0].isupper():
        return "Xx"
    if form[0].isdigit():
        return "0"
    return form[0] if form[0] in "@#" else ""


def layouts(batch: TokenTable) -> np.ndarray:
    """For each word, a row for whether its token is split around it and whether spaces stand on its two sides."""
    tokens, bounds = batch.words["token"], batch.word_bounds
    has_space = (batch.tokens["gap"] > 0) | batch.tokens["last"]
    part = (np.diff(bounds) > 1)[tokens] * (1 + (np.arange(len(tokens)) > bounds[tokens]))
    return _LAYOUTS + 4 * part + (2 * np.roll(has_space, 1) + has_space)[tokens]


def distance_groups(size: int) -> np.ndarray:
    """For each dependent (rows) and head (columns) of a sentence whose word 0 is the root."""
    offsets = np.arange(size) - np.arange(size)[:, None]
    groups = _DISTANCES.searchsorted(np.abs(offsets), "right") - 1 + len(_DISTANCES) * (offsets < 0)
    groups[:, 0] = DISTANCE_GROUPS - 1
    return groups


def padded_places(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay sentences side by side, a column each, under a row for the root.

    Return each cell's word, or -1 for the root and for padding, and the row that mirrors each within its sentence.
    """
    steps = np.arange(sizes.max() + 1)[:, None]
    is_inside = steps <= sizes
    return np.where(is_inside & (steps > 0), starts + steps - 1, -1), np.where(is_inside, sizes - steps, steps)
