"""Runs of up to four letters, in which a word's start and end count as letters.

An n-gram's key has five bits for each letter, and is filled up with `_NOTHING`. Letters of other alphabets are in no
n-gram, since they all look alike here.
"""

from hashlib import blake2s

import numpy as np

from parlata.locating.words.arrays import bounds_of, padded, totals
from parlata.locating.words.scanning import Scan
from parlata.locating.words.symbols import DIAERESIS, LETTERS
from parlata.ranges import ranges

SIZE, LONGEST_WORD = 4, 30
_BITS, _EDGE, _OTHER, _NOTHING = 5, 0, 30, 31
_SHIFTS = _BITS * np.arange(SIZE)[::-1]
_ALPHABET = np.full(256, _OTHER, np.int32)
_ALPHABET[[0, *LETTERS.values(), *(LETTERS[vowel] | DIAERESIS for vowel in "aou")]] = range(_OTHER)


def windows(scan: Scan, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The four letters at each position of some words, which may run past a word's end, and the words' bounds."""
    starts = scan.starts.take(words) - 1
    sizes = np.minimum(scan.ends.take(words) - starts, LONGEST_WORD + 1)
    bounds = bounds_of(sizes)
    letters = np.zeros(bounds[-1] + SIZE - 1, np.int32)
    _ALPHABET.take(scan.letters.take(ranges(starts, sizes)), out=letters[: bounds[-1]])
    letters[bounds] = _EDGE
    twos = letters[:-1] << _BITS | letters[1:]
    return twos[:-2] << 2 * _BITS | twos[2:], bounds


def _loose_hashes() -> np.ndarray:
    """A hash for the first three letters of a window, which is that of its first two as lay writers vary them."""
    alike = np.arange(1 << _BITS)
    alike[[LETTERS["j"], LETTERS["y"], LETTERS["k"]]] = LETTERS["i"], LETTERS["i"], LETTERS["c"]
    first, second, third = np.meshgrid(alike, alike, alike, indexing="ij")
    vowels = [LETTERS[vowel] for vowel in "aeiou"]
    second[np.isin(second, vowels) & (third == _EDGE)] = _EDGE
    is_dropped = (first == second) | (np.isin(first, vowels) & (np.arange(1 << _BITS) == _EDGE)[:, None])
    pairs = (blake2s(pair.to_bytes(2), digest_size=4).digest() for pair in range(1 << 2 * _BITS))
    return (np.frombuffer(b"".join(pairs), "<u4")[first << _BITS | second] * ~is_dropped).ravel()


_LOOSE_HASHES = _loose_hashes()


def loose_keys(keys: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """From each word's windows, a key that ignores doubled letters, a last vowel, j and y for i, and k for c."""
    return np.add.reduceat(padded(_LOOSE_HASHES.take(keys >> _BITS)), bounds[:-1], dtype=np.uint32)


def are_latin(keys: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return totals(keys >> _SHIFTS[0] == _OTHER, bounds) == 0


def prefixes(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the n-grams that some windows or n-grams start with, and which of those each is from."""
    letters = keys[:, None] >> _SHIFTS & _NOTHING
    real = np.logical_and.accumulate(letters < _OTHER, axis=1)
    real[:, 2:] &= np.logical_and.accumulate(letters[:, 1:-1] != _EDGE, axis=1)
    return (keys[:, None] | (1 << _SHIFTS) - 1)[real].astype(np.uint32), np.nonzero(real)[0]


def reach(keys: np.ndarray) -> np.ndarray:
    """How many n-grams a window has if it starts with each of these."""
    edges = keys[:, None] >> _SHIFTS[1:] & _NOTHING == _EDGE
    return np.where(edges.any(axis=1), edges.argmax(axis=1) + 2, SIZE)


def longest_prefixes(keys: np.ndarray) -> np.ndarray:
    """For every possible window, the position in `keys` of its longest n-gram there, or their number."""
    table = np.full(1 << SIZE * _BITS, len(keys), np.min_scalar_type(len(keys)))
    sizes = (keys[:, None] >> _SHIFTS & _NOTHING != _NOTHING).sum(axis=1)
    for size, shift in enumerate(_SHIFTS.tolist(), 1):
        chosen = np.flatnonzero(sizes == size)
        table.reshape(-1, 1 << shift)[keys[chosen] >> shift] = chosen[:, None]
    return table


def scales(bounds: np.ndarray) -> np.ndarray:
    """A scale for the sum of each word's n-grams."""
    return (SIZE * (bounds[1:] - bounds[:-1]) - 2).astype(np.float32) ** -0.5
