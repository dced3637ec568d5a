"""The counted words by key: bare words, and the spellings of them that have accents or apostrophes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from parlata.locating.words.counts import Counts
from parlata.locating.words.ngrams import are_latin, loose_keys, windows
from parlata.locating.words.scanning import Scan
from parlata.training.locator.counts import incidence
from parlata.training.locator.spelling import ngram_features

RAREST_NGRAM = 3


@dataclass
class Vocabulary:
    keys: np.ndarray
    counts: sparse.csr_array
    ngram_keys: np.ndarray
    ngrams: sparse.csr_array
    marked_keys: np.ndarray
    marked_counts: sparse.csr_array
    marked_words: np.ndarray  # the bare word that each marked spelling spells
    loose_keys: np.ndarray
    loose: sparse.csr_array  # a row for each loose key, with a one for each of its bare words

    @classmethod
    def of(cls, counts: Counts) -> Self:
        scan = Scan(counts.spellings)
        bare, exact = scan.word_keys()
        keys, firsts, words = np.unique(bare, return_index=True, return_inverse=True)
        marked = np.flatnonzero(~np.isin(exact, keys))
        marked_keys, marked_firsts, spellings = np.unique(exact[marked], return_index=True, return_inverse=True)
        found, bounds = windows(scan, firsts)
        latin = np.flatnonzero(are_latin(found, bounds))
        loose, groups = np.unique(loose_keys(found, bounds)[latin], return_inverse=True)
        return cls(
            keys,
            incidence(words, scan.owners, (len(keys), len(counts.spellings))) @ counts.words,
            *ngram_features(scan, firsts, RAREST_NGRAM),
            marked_keys,
            incidence(spellings, scan.owners[marked], (len(marked_keys), len(counts.spellings))) @ counts.words,
            words[marked[marked_firsts]],
            loose,
            incidence(groups, latin, (len(loose), len(keys))),
        )
