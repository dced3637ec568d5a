"""Counting the words and pairs of words that each place writes."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from parlata.locating.words.counts import Counts
from parlata.locating.words.scanning import Scan, pair_keys

# A word counts for more in a short text, which is more likely to be all dialect.
LENGTH_POWER = -0.3
LEAST_PAIR_USES = 1.2


def count(scans: Iterable[Scan], targets: np.ndarray) -> Counts:
    """Count each word and pair once in each text. `targets` shares each text among the places."""
    names, (keys, owners, paired, pair_owners) = _gathered(scans)
    lengths = np.bincount(owners, minlength=len(targets)).clip(1)
    shares = sparse.csr_array(sparse.csr_array(targets) * lengths[:, None] ** LENGTH_POWER, dtype=np.float32)
    keys, words = np.unique(keys, return_inverse=True)
    spellings = np.array([names[key] for key in keys.tolist()], object)
    order = np.argsort(spellings)
    word_counts = incidence(words, owners, (len(keys), len(targets)))[order] @ shares
    paired, pairs = np.unique(paired, return_inverse=True)
    pair_counts = incidence(pairs, pair_owners, (len(paired), len(targets))) @ shares
    repeated = pair_counts.sum(axis=1) > LEAST_PAIR_USES
    return Counts(spellings[order].tolist(), word_counts, paired[repeated], pair_counts[repeated], [], word_counts[:0])


def added(counts: Counts, earlier: Counts) -> Counts:
    """With the counts and the phrases of an earlier model, whose places are the first of these."""
    spellings, words = _merged(np.array(counts.spellings + earlier.spellings, object), counts.words, earlier.words)
    keys, pairs = _merged(np.append(counts.pair_keys, earlier.pair_keys), counts.pairs, earlier.pairs)
    phrase_spellings, phrases = _merged(np.array(earlier.phrase_spellings, object), counts.phrases, earlier.phrases)
    return Counts(spellings.tolist(), words, keys, pairs, phrase_spellings.tolist(), phrases)


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a one at each (row, column), however often it is named."""
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape).astype(np.float32)


def _gathered(scans: Iterable[Scan]) -> tuple[dict[int, str], list[np.ndarray]]:
    """A spelling for each key; and the key and text number of every word, and of every pair."""
    names: dict[int, str] = {}
    parts, texts = [], 0
    for scan in scans:
        (bare, keys), owners = scan.word_keys(), scan.owners + texts
        distinct, firsts = np.unique(keys, return_index=True)
        names |= dict(zip(distinct.tolist(), scan.spellings(firsts), strict=True))
        inside = owners[1:] == owners[:-1]
        parts.append((keys, owners, pair_keys(bare)[inside], owners[1:][inside]))
        texts += len(scan.text_starts) - 1
    return names, [np.concatenate(column) for column in zip(*parts, strict=True)]


def _merged(
    names: np.ndarray, first: sparse.csr_array, second: sparse.csr_array
) -> tuple[np.ndarray, sparse.csr_array]:
    widened = sparse.csr_array((second.data, second.indices, second.indptr), shape=(second.shape[0], first.shape[1]))
    distinct, groups = np.unique(names, return_inverse=True)
    return distinct, incidence(groups, np.arange(len(names)), (len(distinct), len(names))) @ sparse.vstack(
        [first, widened]
    )
