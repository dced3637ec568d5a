"""What a word's letters say, for words that the model has never met."""

import numpy as np

from parlata.locating.words.arrays import Index, padded, sum_rows
from parlata.locating.words.ngrams import SIZE, longest_prefixes, loose_keys, scales, windows
from parlata.locating.words.scanning import Scan
from parlata.locating.words.units import BASIS_STEP, NGRAM_STEP, ROW_STEP, TRAIT_STEP, to_steps
from parlata.storage import Model

_ODDS, _UNSEEN, _PLACES = range(3)  # the columns of the n-grams' weights
# A word's strength and foreignness are each a constant, plus so much for each of: its log odds of being dialect, the
# share of its n-grams that the posts do not have, their having another spelling of it, and the log of its length.
STRENGTH, FOREIGNNESS = (7.6, 1.13, -8.0, 2.8, -3.5), (-0.6, -0.5, 5.1, -0.8, 0)
MOST_ODDS, MOST_STRENGTH = 8, 3.5  # so that one unknown or rare word, which may be a typo, places no sentence


class Speller:
    """Two linear models over letter n-grams: whether a word is dialect and, if it is, from where.

    An n-gram's weights include those of the n-grams that it starts with, so each letter needs one look-up.
    """

    def __init__(self, model: Model) -> None:
        self._longest = longest_prefixes(model.arrays["ngram_keys"])
        self._weights = padded(model.arrays["ngram_weights"]).astype(np.int16)
        self._weights[-1, _UNSEEN] = SIZE
        self._basis = np.pad(model.arrays["ngram_basis"], ((_PLACES, 0), (0, 0))) * np.float32(BASIS_STEP)
        self._loose = Index(model.arrays["loose_keys"])
        self._loose_rows = padded(model.arrays["loose_row_numbers"]).astype(np.int32)
        self._trust = np.float32(model.tables["letters"] * NGRAM_STEP / ROW_STEP)

    def judge(self, scan: Scan, words: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each word: a summary that `place` reads, its other spellings' row or 0, its strength and foreignness."""
        keys, bounds = windows(scan, words)
        sums, scale = sum_rows(self._weights, self._longest.take(keys), bounds), scales(bounds)
        odds, unseen = (sums[:, _ODDS] * scale * NGRAM_STEP).clip(-MOST_ODDS, MOST_ODDS), sums[:, _UNSEEN] * scale**2
        rows = self._loose_rows.take(self._loose.find(loose_keys(keys, bounds)))
        signs = 1, odds, unseen, rows > 0, np.log(np.diff(bounds) - 1)
        strengths, foreignness = (
            np.asarray(sum(map(np.multiply, weights, signs))) for weights in (STRENGTH, FOREIGNNESS)
        )
        strengths = np.log1p(np.exp(strengths)).clip(max=MOST_STRENGTH)
        summaries = sums.astype(np.float32)
        summaries *= (scale * self._trust)[:, None]
        summaries = np.rint(summaries, out=summaries).astype(np.int16)
        return summaries, rows, to_steps(strengths, TRAIT_STEP), to_steps(foreignness, TRAIT_STEP)

    def place(self, summaries: np.ndarray) -> np.ndarray:
        """The evidence of some summaries, or of their sums: a product of small whole numbers, the same in any batch."""
        return summaries.astype(np.float32) @ self._basis
