"""Look up the words of a batch: whether each is dialect at all and, if its text is to be answered, from where.

A word is sought as spelt, then without accents and apostrophes, then by its loose key.
"""

import numpy as np

from parlata.locating.words.arrays import Index, bounds_of, padded, sum_rows
from parlata.locating.words.hashtags import split_hashtags
from parlata.locating.words.reading import Features, Reading
from parlata.locating.words.scanning import LONGEST_PHRASE, Scan, extended, pair_keys
from parlata.locating.words.spelling import Speller
from parlata.locating.words.units import RARITY_STEPS
from parlata.ranges import ranges
from parlata.storage import Model

_ALIGNMENT = 16  # columns: a row whose length is a multiple of this is added several times as fast
_TRAITS = np.dtype([("strength", np.int8), ("foreignness", np.int8)])


class WordTable:
    """An entry is a known word, a set phrase or, last, `silent`. Row 0 of the evidence says nothing."""

    def __init__(self, model: Model) -> None:
        arrays = model.arrays
        self._words, self._phrases = Index(arrays["keys"]), Index(arrays["phrase_keys"])
        self._pairs = Index(arrays["pair_keys"])
        self._silent = self._words.missing + self._phrases.missing

        def by_entry(name: str) -> np.ndarray:
            phrases = arrays.get(f"phrase_{name}", np.zeros(self._phrases.missing, arrays[name].dtype))
            return padded(np.append(arrays[name], phrases))

        self._traits = np.asarray(np.rec.fromarrays([by_entry("strengths"), by_entry("foreignness")], _TRAITS))
        self._row_numbers, self._rarities = by_entry("row_numbers"), by_entry("rarities")
        self._languages, self._zipfs = by_entry("languages"), padded(arrays["zipfs"])
        self._pair_rows, self._opens_phrase = arrays["pair_row_numbers"], arrays["pair_opens_phrase"]
        self._places = arrays["rows"].shape[1]
        self.rows = np.zeros((len(arrays["rows"]), self._places + -self._places % _ALIGNMENT), np.int16)
        self.rows[:, : self._places] = arrays["rows"]
        self.speller = Speller(model)

    def read(self, scan: Scan) -> tuple[Reading, np.ndarray, np.ndarray]:
        """Also gives the bounds of the passages among the words, and of the texts among the passages."""
        split_hashtags(scan, self._words, self._zipfs)
        (bare, exact), (passages, texts) = scan.word_keys(), scan.passages()
        entries = self._words.find(exact)
        marked = np.flatnonzero((entries == self._words.missing) & (exact != bare))
        entries[marked] = self._words.find(bare[marked])
        entries[entries == self._words.missing] = -1
        keys, pairs, lasts = pair_keys(bare), np.zeros(len(bare), np.int32), np.arange(len(bare))
        found = self._pairs.find(keys)
        found[passages[1:-1] - 1] = self._pairs.missing
        starts = np.flatnonzero(found != self._pairs.missing)
        pairs[starts] = self._pair_rows.take(found := found.take(starts))
        if (starts := starts[self._opens_phrase.take(found)]).size:
            stops = passages.take(passages.searchsorted(starts, "right"))
            starts, sizes, phrases, exact[starts] = self._read_phrases(bare, starts, stops)
            inside = ranges(starts, sizes)
            entries[inside], pairs[inside], pairs[starts - 1] = self._silent, 0, 0
            entries[starts], lasts[starts] = self._words.missing + phrases, starts + sizes - 1
        traits, unknown = self._traits.take(entries), np.flatnonzero(entries < 0)
        strengths, foreignness = traits["strength"].copy(), traits["foreignness"].copy()
        spellings, loose_rows, strengths[unknown], foreignness[unknown] = self.speller.judge(scan, unknown)
        entries[unknown] = np.arange(-len(unknown), 0)
        return Reading(exact, entries, strengths, foreignness, lasts, pairs, spellings, loose_rows), passages, texts

    def languages(self, entries: np.ndarray) -> np.ndarray:
        """A bit for each other language that has the word. An unknown word may be in any."""
        return np.where(entries < 0, ~np.uint16(0), self._languages.take(entries, mode="clip"))

    def features(self, reading: Reading, words: np.ndarray, owners: np.ndarray, count: int) -> Features:
        """The evidence of some words, given the number of each one's text."""
        entries, bounds = reading.entries.take(words), bounds_of(np.bincount(owners, minlength=count))
        rows = self._row_numbers.take(entries, mode="clip").astype(np.int32)
        rarities, unknown = self._rarities.take(entries, mode="clip"), np.flatnonzero(entries < 0)
        spelt = entries.take(unknown)
        loose = reading.loose_rows.take(spelt)
        lettered, spellings = unknown[loose == 0], reading.spellings.take(spelt[loose == 0], axis=0)
        rows[unknown], rarities[unknown] = loose, RARITY_STEPS
        pairs = reading.pairs.take(words)
        paired = np.flatnonzero(pairs)
        known = sum_rows(self.rows, rows, bounds)
        known += sum_rows(self.rows, pairs.take(paired), paired.searchsorted(bounds))
        sums = self.speller.place(sum_rows(spellings, np.arange(len(lettered)), lettered.searchsorted(bounds)))
        sums += known[:, : self._places]
        rows[lettered] = np.arange(-len(lettered), 0)
        return Features(words, owners, bounds, reading.strengths.take(words), rarities, rows, spellings, sums)

    def evidence(self, rows: np.ndarray, spellings: np.ndarray) -> np.ndarray:
        """Each of some features' evidence for each place."""
        table = self.rows.take(rows, axis=0, mode="clip")[:, : self._places].astype(np.float32)
        table[rows < 0] = self.speller.place(spellings.take(rows[rows < 0], axis=0))
        return table

    def _read_phrases(self, bare: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, ...]:
        """Of the words that may start a phrase, those that do, with the longest one's size, number and key."""
        sizes, phrases, found_keys = np.zeros((3, len(starts)), np.intp)
        keys = bare.take(starts)
        for size in range(2, LONGEST_PHRASE + 1):
            keys = extended(keys, bare.take(starts + size - 1, mode="clip"))
            found = self._phrases.find(keys)
            fits = (found != self._phrases.missing) & (starts + size <= stops)
            sizes[fits], phrases[fits], found_keys[fits] = size, found[fits], keys[fits]
        return tuple(column[sizes > 0] for column in (starts, sizes, phrases, found_keys))
