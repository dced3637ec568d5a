"""From counts to each word's evidence for each place, by the formula in constants.py.

A word's rate in a place is the sum of: its counts there and in places that speak alike, with those of its other lay
spellings; its rate in standard Italian, which is the same everywhere and so mutes common words; and a guess from its
letters, which steadies rare ones.
"""

import numpy as np
from scipy import sparse

from parlata.locating.words.arrays import Index, softmax
from parlata.locating.words.counts import Counts
from parlata.locating.words.ngrams import reach
from parlata.locating.words.units import BASIS_STEP, NGRAM_STEP, TRAIT_STEP, to_rows, to_steps
from parlata.training.locator.background import Background, frequency
from parlata.training.locator.constants import Constants
from parlata.training.locator.likeness import likeness, shared_basis, sharing
from parlata.training.locator.phrases import phrase_keys
from parlata.training.locator.spelling import fit, with_prefixes
from parlata.training.locator.traits import PHRASE_STRENGTH, Uses, word_traits
from parlata.training.locator.vocabulary import Vocabulary

EPOCHS, RATE = 6, 0.7
MARKED_SHARE = 0.1  # of a standard word's uses, taken to have accents that the word lists lack
BARE_POWER, LAY_POWER = 0.7, 0.4  # what is leant on grows more slowly than its uses
FLOOR = 3  # uses everywhere, of a dictionary word, a pair or a phrase
LEAST_PAIR_STEPS = 3
LEAST_POOLED_USES = 2.4


class Estimator:
    """Works out the arrays that the `words` engine reads. Rates are uses in a text the size of all the posts."""

    def __init__(self, counts: Counts, background: Background, points: np.ndarray) -> None:
        self._counts, self._words, self._points = counts, Vocabulary.of(counts), points
        self._keys = np.append(self._words.keys, self._words.marked_keys)
        self._background = background.including(np.append(self._keys, background.name_keys))
        self._index = Index(self._background.keys)
        self._at, self._uses = self._index.find(self._words.keys), self._words.counts.sum(axis=1)
        self._size = float(self._uses.sum())
        self._standard = frequency(self._background.italian) * self._size
        dialect = self._dialect_counts()
        self._alike = likeness(self._words.ngrams, dialect, points)
        self._basis = shared_basis(self._alike)
        self._ngram_weights = fit(self._words.ngrams, dialect, self._basis, EPOCHS, RATE)

    def arrays(self, constants: Constants) -> dict[str, np.ndarray]:
        shares = sharing(self._alike, self._points, self._words.counts.sum(axis=0), constants)
        traits = self._traits(shares)
        words, loose = self._word_rows(shares, constants)
        pairs, pair_rows = self._pairs(shares, constants)
        phrase_rows = to_rows(self._counts.phrases @ shares + FLOOR)
        keys, openers = phrase_keys(self._counts.phrase_spellings)
        names = np.setdiff1d(self._background.name_pairs, self._counts.pair_keys)
        openers, phrases = np.union1d(openers, names), np.union1d(keys, names)
        all_pairs, telling = np.union1d(pairs, openers), traits.pop("telling")
        parts = [np.zeros((1, len(shares)), np.int8), words, loose, pair_rows, phrase_rows]
        firsts = np.cumsum(list(map(len, parts))).tolist()
        phrase_numbers = _numbers(phrases, keys, firsts[3]) * np.isin(phrases, keys[phrase_rows.any(axis=1)])
        numbered = {
            "rows": np.concatenate(parts),
            "row_numbers": _numbers(self._background.keys, self._keys, firsts[0]) * telling,
            "loose_keys": self._words.loose_keys,
            "loose_row_numbers": self._loose_numbers(firsts[0], firsts[1]),
            "pair_keys": all_pairs,
            "pair_row_numbers": _numbers(all_pairs, pairs, firsts[2]),
            "pair_opens_phrase": np.isin(all_pairs, openers),
            "phrase_keys": phrases,
            "phrase_row_numbers": phrase_numbers,
            "phrase_strengths": to_steps((phrase_numbers > 0) * PHRASE_STRENGTH, TRAIT_STEP),
            "phrase_foreignness": np.full(len(phrases), -PHRASE_STRENGTH / TRAIT_STEP, np.int8) * (phrase_numbers > 0),
        }
        return vars(self._background) | self._ngram_arrays() | traits | numbered

    def _ngram_arrays(self) -> dict[str, np.ndarray]:
        """See `locating.words.spelling`."""
        background, own = self._background, self._words.ngram_keys
        keys = np.union1d(own, background.dialect_ngram_keys)
        odds = with_prefixes(keys, background.dialect_ngram_keys, background.dialect_ngrams * NGRAM_STEP)
        unseen = (reach(keys) - with_prefixes(keys, own, np.ones(len(own)))) * NGRAM_STEP
        weights = np.column_stack([odds, unseen, with_prefixes(keys, own, self._ngram_weights)])
        basis = np.rint(self._basis / BASIS_STEP).astype(np.int16)
        return {"ngram_keys": keys, "ngram_weights": to_steps(weights, NGRAM_STEP), "ngram_basis": basis}

    def _dialect_counts(self) -> sparse.csr_array:
        """The counts that letters learn from: few for standard words, and damped for common ones."""
        return sparse.csr_array(self._words.counts / np.sqrt(self._uses + 2 * self._standard[self._at])[:, None])

    def _traits(self, shares: np.ndarray) -> dict[str, np.ndarray]:
        words, background, at = self._words, self._background, self._at
        marked_at, bare_at = self._index.find(words.marked_keys), at[words.marked_words]
        standard = self._standard.copy()
        standard[marked_at] = np.maximum(standard[marked_at], MARKED_SHARE * standard[bare_at])
        peaks, uses, populations = np.zeros((3, len(standard)), np.float32)
        peaks[at], peaks[marked_at] = ((counts @ shares).max(axis=1) for counts in (words.counts, words.marked_counts))
        uses[at], uses[marked_at] = self._uses, words.marked_counts.sum(axis=1)
        np.maximum.at(populations, self._index.find(background.name_keys), background.name_populations)
        populations[marked_at] = populations[bare_at]
        return word_traits(background, Uses(self._size, standard, peaks, uses, populations))

    def _word_rows(self, shares: np.ndarray, constants: Constants) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the bare words and of their spellings with accents, and those of the loose keys."""
        words, power = self._words, constants.count_power

        def lay_rates(counts: sparse.csr_array) -> np.ndarray:
            return (counts.power(power) @ shares) * (constants.lay / (1 + counts.sum(axis=1)) ** LAY_POWER)[:, None]

        standard, in_dictionary = self._standard[self._at], self._background.in_dictionary[self._at]
        guesses = softmax(constants.letters * (words.ngrams @ self._ngram_weights @ self._basis))
        guesses *= len(shares) * constants.guess
        loose = words.loose @ words.counts
        others = sparse.csr_array((words.loose.T @ loose - words.counts).maximum(0) * (standard == 0)[:, None])
        rates = words.counts.power(power) @ shares + lay_rates(others) + guesses * ~in_dictionary[:, None]
        rates += (constants.standard * np.sqrt(standard) + FLOOR * in_dictionary)[:, None]
        bare = rates[words.marked_words]
        leaning = constants.bare * bare * bare.mean(axis=1, keepdims=True) ** (BARE_POWER - 1)
        rates = np.concatenate([rates, words.marked_counts.power(power) @ shares + leaning])
        return to_rows(rates), to_rows(lay_rates(loose) + words.loose @ guesses / words.loose.sum(axis=1)[:, None])

    def _loose_numbers(self, first_word: int, first_loose: int) -> np.ndarray:
        """A loose key that has only rare words takes the row of the commonest, which keeps the model small."""
        uses = self._words.loose * self._uses
        commonest = uses.argmax(axis=1) if uses.shape[0] else np.zeros(0, np.intp)
        own = first_loose + np.arange(len(commonest))
        return np.where(self._uses[commonest] < LEAST_POOLED_USES, first_word + commonest, own).astype(np.uint32)

    def _pairs(self, shares: np.ndarray, constants: Constants) -> tuple[np.ndarray, np.ndarray]:
        """The keys and rows of those that say something."""
        rows = to_rows(self._counts.pairs @ shares + FLOOR, constants.pair)
        telling = rows.max(axis=1, initial=0) >= LEAST_PAIR_STEPS
        return self._counts.pair_keys[telling], rows[telling]


def _numbers(wanted: np.ndarray, keys: np.ndarray, first: int) -> np.ndarray:
    """The number of each wanted key's row, or 0, where the rows of `keys` start at `first`."""
    numbers = np.zeros(len(wanted), np.uint32)
    numbers[wanted.searchsorted(keys)] = np.arange(first, first + len(keys))
    return numbers
