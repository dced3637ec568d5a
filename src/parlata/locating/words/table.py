"""Look up the words of a batch: whether each is dialect at all and, if its text is to be answered, from where."""

import numpy as np

from parlata.locating.words.arrays import Index, bounds_of, distinct, firsts, padded, sum_rows
from parlata.locating.words.hashtags import split_hashtags
from parlata.locating.words.reading import Features, Lookups, Words
from parlata.locating.words.scanning import Scan, pair_keys
from parlata.locating.words.spelling import Speller
from parlata.locating.words.units import FULL_WEIGHT, ROW_STEP
from parlata.ranges import ranges
from parlata.storage import Model

UNKNOWN_PEAK = 4.6  # what an unknown word adds to the damping of its text
_TRAITS = np.dtype([("strength", np.int8), ("foreignness", np.int8), ("row", np.int32)], align=True)


class WordTable:
    def __init__(self, model: Model) -> None:
        arrays = model.arrays
        self._words, self._speller = Index(arrays["keys"]), Speller(model)
        # Two entries follow the words': for unknown words, and for words in a town's name.
        self._named = self._words.missing + 1
        self._zipfs, strengths, foreignness, telling = (
            padded(arrays[name], 2) for name in ("zipfs", "strengths", "foreignness", "telling")
        )
        # The last row is for the words that say nothing about place.
        self._rows = padded(arrays["rows"])
        rows = np.where(telling, telling.cumsum() - 1, len(self._rows) - 1)
        self._traits = np.asarray(np.rec.fromarrays([strengths, foreignness, rows], _TRAITS))
        self._peaks = self._rows.max(axis=1)
        self._pairs, self._pair_rows = Index(arrays["pair_keys"]), arrays["pair_rows"].astype(np.int16)
        self._pair_row_of = np.where(arrays["pair_is_name"], -1, (~arrays["pair_is_name"]).cumsum() - 1)

    def read(self, scan: Scan, authors: np.ndarray) -> Lookups:
        """`authors` numbers the texts in order from 0. Those with the same number are read as one."""
        split_hashtags(scan, self._words, self._zipfs)
        (bare, exact), texts = scan.word_keys(), scan.owners
        owners, count = authors.take(texts), authors[-1] + 1
        pairs, pair_owners, named = self._read_pairs(bare, texts, owners)
        entries = self._entries(exact, bare)
        entries[named] = self._named
        at = np.flatnonzero(firsts(exact, owners))
        entries = entries.take(at)
        unknown = np.flatnonzero(entries == self._words.missing)
        traits = self._traits.take(entries)
        strengths, foreignness, rows = (traits[name].copy() for name in ("strength", "foreignness", "row"))
        spellings, strengths[unknown], foreignness[unknown] = self._speller.judge(scan, at.take(unknown))
        rows[unknown] = np.arange(-len(unknown), 0)
        words = Words(exact.take(at), *scan.spans(at), strengths, foreignness, rows)
        bounds, pair_bounds = (bounds_of(np.bincount(each, minlength=count)) for each in (owners.take(at), pair_owners))
        return Lookups(words, bounds, pairs, pair_bounds, spellings)

    def features(self, reading: Lookups, texts: np.ndarray) -> Features:
        """The evidence in the texts of these numbers."""
        (words, bounds), (pairs, pair_bounds) = _items(reading.bounds, texts), _items(reading.pair_bounds, texts)
        rows, pairs = reading.words.rows.take(words), reading.pairs.take(pairs)
        pair_sums = sum_rows(self._pair_rows, pairs, np.full_like(pairs, FULL_WEIGHT), pair_bounds)
        strengths = reading.words.strengths.take(words)
        return Features(words, bounds, strengths, rows < 0, *self.evidence(rows, reading.spellings), pair_sums)

    def evidence(self, rows: np.ndarray, spellings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where some of a reading's rows are in a table that has each of them once; that table; and its peaks."""
        found, rows = distinct(rows, len(self._rows) + len(spellings))
        known = np.searchsorted(found, len(self._rows))
        table = np.empty((len(found), self._rows.shape[1]), np.int16)
        table[:known] = self._rows.take(found[:known], axis=0)
        self._speller.place(spellings.take(found[known:] - len(self._rows), axis=0), table[known:])
        peaks = np.full(len(found), round(UNKNOWN_PEAK / ROW_STEP))
        peaks[:known] = self._peaks.take(found[:known])
        return rows, table, peaks

    def _entries(self, exact: np.ndarray, bare: np.ndarray) -> np.ndarray:
        """Each word's entry as it is spelt or, failing that, without its accents and apostrophes."""
        entries = self._words.find(exact)
        marked = np.flatnonzero((entries == self._words.missing) & (exact != bare))
        entries[marked] = self._words.find(bare[marked])
        return entries

    def _read_pairs(self, bare: np.ndarray, texts: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, ...]:
        """The rows and owners of the known pairs, and the words that are part of a town's name."""
        entries = self._pairs.find(pair_keys(bare))
        found = np.flatnonzero((entries != self._pairs.missing) & (texts[1:] == texts[:-1]))
        rows, owners = self._pair_row_of.take(entries.take(found)), owners.take(found)
        names, kept = found[rows < 0], (rows >= 0) & firsts(rows, owners)
        return rows[kept], owners[kept], np.append(names, names + 1)


def _items(bounds: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of some owners' items, and their bounds among these."""
    starts = bounds.take(owners)
    sizes = bounds[1:].take(owners) - starts
    return ranges(starts, sizes), bounds_of(sizes)
