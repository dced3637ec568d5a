"""The array operations that stand in for loops over words.

Items come in the order of their owners. `bounds` has the position of each owner's first item, and then their number.
"""

import numpy as np
from scipy.sparse import csr_array

from parlata.locating.words.units import MOST_STEPS


class Index:
    """Finds evenly spread 32-bit keys, such as hashes, in a sorted array, mostly in one step."""

    def __init__(self, keys: np.ndarray) -> None:
        self.missing = len(keys)
        self._shift = max(31 - len(keys).bit_length(), 0)
        # A key and its position lie in the slot that its top bits name, or in the first free one after that.
        positions = np.arange(len(keys))
        slots = np.maximum.accumulate((keys >> self._shift) - positions) + positions
        self._slots = np.full(2 ** (32 - self._shift) + len(keys), (2**32 - 1) << 32 | self.missing, np.uint64)
        self._slots[slots] = keys.astype(np.uint64) << 32 | positions.astype(np.uint64)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The position of each key, or `missing`."""
        wanted = keys.astype(np.uint64)
        at = (wanted >> self._shift).view(np.int64)
        wanted <<= 32
        found = self._slots.take(at)
        behind = np.flatnonzero(found < wanted)
        while behind.size:
            at[behind] = following = at.take(behind) + 1
            found[behind] = latest = self._slots.take(following)
            behind = behind[latest < wanted.take(behind)]
        found -= wanted
        return np.minimum(found, self.missing, out=found).view(np.int64)


def bounds_of(sizes: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def totals(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Each owner's sum of some whole numbers."""
    return np.add.reduceat(padded(values), bounds[:-1], dtype=np.intp) * (bounds[:-1] < bounds[1:])


def sum_rows(table: np.ndarray, rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Each owner's sum of some rows of an int16 table of steps. Two such sums can be safely added."""
    small = np.diff(bounds).max(initial=0) * MOST_STEPS < 2**14
    ones = np.ones(len(rows), np.int16 if small else np.int32)
    return csr_array((ones, rows, bounds), shape=(len(bounds) - 1, len(table))) @ table


def at_columns(table: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`table[rows, columns]`, but faster."""
    return table.take(rows * table.shape[1] + columns)


def distinct(values: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, but with no sort, for indices into an array of length `limit`."""
    present, numbers = np.zeros(limit, bool), np.empty(limit, np.intp)
    present[values] = True
    found = np.flatnonzero(present)
    numbers[found] = np.arange(len(found))
    return found, numbers.take(values)


def to_odds(scores: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Overwrites each row of log odds with the odds against its `best` column."""
    scores -= at_columns(scores, np.arange(len(scores)), best)[:, None]
    return np.exp(scores, out=scores)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Overwrites `scores`."""
    odds = to_odds(scores, scores.argmax(axis=1))
    odds *= 1 / np.einsum("ij->i", odds)[:, None]
    return odds


def padded(values: np.ndarray, rows: int = 1) -> np.ndarray:
    """With zeros at the end, for `Index.missing`."""
    return np.concatenate([values, np.zeros((rows, *values.shape[1:]), values.dtype)])


def firsts(keys: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Whether each 32-bit key is its owner's first of that value."""
    packed = keys.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(keys))
    packed.sort()
    near = np.flatnonzero((packed[1:] - packed[:-1]).view(np.uint64) < np.bincount(owners).max(initial=0))
    earlier, later = packed.take(near) & 2**32 - 1, packed.take(near + 1) & 2**32 - 1
    first = np.ones(len(keys), bool)
    first[later[owners.take(earlier) == owners.take(later)]] = False
    return first
