"""Whether a text or an author has dialect enough to be placed and, if not, why."""

from typing import NamedTuple

import numpy as np

from parlata.locating.guess import Guess, Reason

# The margins of its passages must pass a bar, which rises a little with every word and much with a foreign one.
BAR, BAR_PER_WORD, BAR_PER_FOREIGN_WORD = 3.25, 0.004, 0.4
REASONS = (Reason.UNSURE, Reason.NO_WORDS, Reason.STANDARD, Reason.UNKNOWN, Reason.FOREIGN)
_PERCENT = np.array([*(np.arange(101) / 100).tolist(), None])


class Tally(NamedTuple):
    """Sums for each text or author, from which its answer or abstention follows."""

    margins: np.ndarray
    words: np.ndarray
    dialect_words: np.ndarray
    foreign_words: np.ndarray  # those of the foreign passages
    unknown_words: np.ndarray  # those among them that no language explains
    dialect_texts: np.ndarray  # those that would be answered alone

    def summed(self, bounds: np.ndarray) -> "Tally":
        owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        sums = (np.bincount(owners, column, len(bounds) - 1).astype(column.dtype) for column in self)
        return Tally(*sums)

    def reasons(self) -> np.ndarray:
        """For each author, the number in `REASONS` of its reason to abstain, or 0 if it has dialect enough."""
        cases = [
            self.margins > BAR + BAR_PER_WORD * self.words + BAR_PER_FOREIGN_WORD * self.foreign_words,
            self.words == 0,
            2 * self.foreign_words < self.words,
            2 * self.unknown_words > self.foreign_words,
        ]
        return np.select(cases, range(len(cases)), len(cases))

    def percents(self) -> np.ndarray:
        return np.rint(100 * self.dialect_words / self.words.clip(1)).astype(np.intp)

    def amounts(self, authors: np.ndarray) -> np.ndarray:
        """A guess's `dialect_share` and `dialect_texts`."""
        shares = _PERCENT.take(np.where(self.words > 0, self.percents(), -1).take(authors))
        return np.column_stack([shares, self.dialect_texts.take(authors).astype(object)])

    def abstentions(self, authors: np.ndarray) -> np.ndarray:
        """A guess for each of some authors, which is unsure if there is no other reason. Equal ones are one object."""
        reasons = self.reasons().take(authors)
        kinds = (self.dialect_texts.take(authors) * len(_PERCENT) + self.percents().take(authors)) * len(REASONS)
        _, examples, numbers = np.unique(kinds + reasons, return_index=True, return_inverse=True)
        rows = zip(reasons.take(examples).tolist(), self.amounts(authors.take(examples)).tolist(), strict=True)
        guesses = (Guess(reason=REASONS[why], dialect_share=share, dialect_texts=texts) for why, (share, texts) in rows)
        return np.fromiter(guesses, object).take(numbers)
