"""From a tree over Parlata's words to one over spaCy's tokens, which keep della and portamelo whole."""

import numpy as np

from parlata.tagging.document import Document


def token_tree(document: Document, owners: list[int], starts: list[int]) -> tuple[np.ndarray, list[str]]:
    """Each spaCy token's head, as an offset from it, and its relation.

    `owners` has the spaCy token that took each of our tokens, and `starts` says where each spaCy token starts. One with
    several words attaches as the highest of them does. White space, or a piece of our token, hangs from the one before.
    """
    places, relations = np.arange(len(starts)), np.full(len(starts), "dep", object)
    if not owners:
        return -places, ["ROOT", *relations[1:]]
    batch, rows = document.batch, document.rows
    bounds = batch.word_bounds[rows.start : rows.stop + 1]
    words = slice(bounds[0], bounds[-1])
    heads, numbers = batch.trees["head"][words], np.arange(bounds[-1] - bounds[0])
    parents = np.where(heads > 0, numbers - batch.words["id"][words] + heads, numbers)
    tokens = np.repeat(owners, np.diff(bounds))
    order = np.argsort(_depths(parents), kind="stable")
    taken, firsts = np.unique(tokens[order], return_index=True)
    highest = order[firsts]
    found = np.take(owners, (batch.tokens["start"][rows].searchsorted(starts, "right") - 1).clip(0))
    found[taken] = tokens[parents[highest]]
    relations[taken] = np.where(heads[highest] > 0, batch.trees["deprel"][words][highest], "ROOT")
    return found - places, relations.tolist()


def _depths(parents: np.ndarray) -> np.ndarray:
    """A root is its own parent."""
    depths = (parents != np.arange(len(parents))).astype(np.intp)
    while depths[parents].any():
        depths, parents = depths + depths[parents], parents[parents]
    return depths
