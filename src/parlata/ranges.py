"""Many ranges of indexes as one array, which spares both tagging and locating a loop over words."""

import numpy as np


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the members of the ranges, one range after another."""
    return flatten(starts, sizes)[1]


def flatten(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each range begins among the members, and the members."""
    firsts = sizes.cumsum() - sizes
    members = (starts - firsts).repeat(sizes)
    members += np.arange(len(members))
    return firsts, members


def blocks(items: np.ndarray, sizes: np.ndarray, total: int) -> list[np.ndarray]:
    """Cut some items, given the size of each, into runs whose sizes add up to about a total."""
    return np.split(items, np.flatnonzero(np.diff(sizes.cumsum() // total)) + 1)
