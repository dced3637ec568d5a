"""A batch of texts to the spans and keys of its words, with no Python loop over words."""

from collections.abc import Sequence

import numpy as np

from parlata.locating.words import symbols as sym
from parlata.locating.words.arrays import bounds_of
from parlata.text.cleaning import clean

LONGEST_PHRASE, LONGEST_PASSAGE = 4, 40  # words
_WINDOW = 8
_MIX, _OTHER_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Scan:
    """A word is `starts[i]:ends[i]` of `letters`, and belongs to text number `owners[i]`.

    It has two keys, which are hashes: a bare one, and an exact one that takes in its accents and apostrophes. They are
    equal if it has none.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = "\n".join(["", *texts, ""])
        self.text_starts = bounds_of(np.fromiter(map(len, texts), np.intp, len(texts)) + 1) + 1
        self._clean = clean("\0".join(["", *texts, ""]))
        symbols, self._offsets = sym.to_symbols(self._clean.text.replace("\0", "\n"))
        self.letters = sym.bare(symbols)
        are_letters = self.letters > 0
        _mark_apostrophes(symbols, are_letters)
        edges = np.flatnonzero(are_letters[1:] != are_letters[:-1])
        lasts, befores = edges[1::2], edges[::2]
        before = symbols.take(befores)
        words = (before == sym.HASH) | ((before != sym.DIGIT) & (symbols[1:].take(lasts) != sym.DIGIT))
        self.hashtags = np.flatnonzero(before[words] == sym.HASH)
        self.starts, self.ends = befores[words] + 1, lasts[words] + 1
        self._symbols, self._marked = symbols, np.flatnonzero(are_letters & (symbols > 255))
        # Each number is the eight letters before a position.
        self._windows = np.ndarray(len(symbols), "<u8", bytes(_WINDOW) + self.letters.tobytes(), strides=1).copy()

    @property
    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.text_starts) - 1), self.sizes)

    @property
    def sizes(self) -> np.ndarray:
        """How many words each text has."""
        return np.diff(self._text_bounds())

    def passages(self) -> tuple[np.ndarray, np.ndarray]:
        """The bounds of the passages among the words, and of the texts among the passages. No passage is empty."""
        texts, opens = self._text_bounds(), np.zeros(len(self.starts) + 1, bool)
        opens[texts] = opens[self.starts.searchsorted(np.flatnonzero(self._symbols == sym.STOP))] = True
        bounds = np.flatnonzero(opens)
        for long in np.flatnonzero(np.diff(bounds) > LONGEST_PASSAGE).tolist():
            opens[bounds[long] : bounds[long + 1] : LONGEST_PASSAGE] = True
        bounds = np.flatnonzero(opens)
        return bounds, bounds.searchsorted(texts)

    def _text_bounds(self) -> np.ndarray:
        separators = self._clean.clean_places(self.text_starts - 1)
        return self._offsets.take(self.starts).searchsorted(separators.astype(np.int32), "right")

    def word_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """The words' bare keys and their exact keys."""
        bare = self.bare_keys(self.starts, self.ends)
        words = np.searchsorted(self.ends, self._marked, "right")
        places = self._marked - np.append(self.starts, len(self.letters)).take(words)
        marks = _mixed((places << 16 | self._symbols.take(self._marked)).view(np.uint64) * _OTHER_MIX)
        exact = bare.copy()
        np.add.at(exact, words[places >= 0], marks[places >= 0])
        return bare, exact

    def bare_keys(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The key of any stretch of letters. Past sixteen letters, only the number of those in the middle counts."""
        sizes = ends - starts
        values = self._windows.take(ends)
        values >>= (np.maximum(_WINDOW - sizes, 0) << 3).view(np.uint64)
        long = np.flatnonzero(sizes > _WINDOW)
        openings = self._windows.take(starts.take(long) + _WINDOW) * _OTHER_MIX
        values[long] ^= (openings ^ openings >> 32) + sizes.take(long).view(np.uint64) * _MIX
        return _mixed(values)

    def spans(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where some runs of words start and end in `text`, with their apostrophes."""
        starts, ends = self._clean_spans(firsts, lasts)
        return self._clean.original_starts(starts), self._clean.original_ends(ends)

    def _clean_spans(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        starts, ends = self.starts.take(firsts), self.ends.take(lasts)
        starts -= self._symbols.take(starts) & sym.ELIDED_BEFORE > 0
        ends += self._symbols.take(ends) == sym.APOSTROPHE
        return self._offsets.take(starts), self._offsets.take(ends)

    def spellings(self, words: np.ndarray) -> list[str]:
        starts, ends = self._clean_spans(words, words)
        return [self._clean.text[start:end].lower() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def pair_keys(keys: np.ndarray) -> np.ndarray:
    """A key for each word with the next."""
    return extended(keys[:-1], keys[1:])


def extended(keys: np.ndarray, following: np.ndarray) -> np.ndarray:
    """The keys of some words or phrases with one more word each."""
    return keys * np.uint32(0x9E3779B1) + following


def _mixed(values: np.ndarray) -> np.ndarray:
    """32-bit hashes of 64-bit values, which it overwrites."""
    values *= _MIX
    values >>= 32
    return values.astype(np.uint32)


def _mark_apostrophes(symbols: np.ndarray, are_letters: np.ndarray) -> None:
    """After a vowel an apostrophe is an accent, as in *perche'*. Elsewhere it marks a lost sound."""
    at = np.flatnonzero(symbols == sym.APOSTROPHE)
    closing = are_letters.take(at - 1)
    lasts, firsts = at[closing] - 1, at[~closing & are_letters.take(at + 1)] + 1
    symbols[lasts] |= np.where(sym.are_vowels(symbols[lasts]), sym.STRESS, sym.ELIDED_AFTER).astype(np.uint16)
    symbols[firsts] |= sym.ELIDED_BEFORE
