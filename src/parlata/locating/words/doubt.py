"""Whether a text has dialect enough to be placed and, if not, why."""

import numpy as np

from parlata.locating.guess import Reason
from parlata.locating.words.arrays import totals
from parlata.locating.words.reading import Lookups
from parlata.locating.words.units import TRAIT_STEP

# The words' strengths must pass a bar that rises with each distinct word, so that stray hits do not add up. It rises
# faster in a long text, whose new words are rare ones, which are more easily mistaken.
BAR, BAR_PER_WORD, LONG_BAR_PER_WORD, LONG_WORDS = 3.75, 0.14, 0.4, 70
# The text must also be clearly more Italian than foreign, since other languages share short words with the dialects.
MOST_FOREIGNNESS = -2.5
REASONS = (None, Reason.NO_WORDS, Reason.STANDARD, Reason.UNKNOWN, Reason.FOREIGN)


def doubts(reading: Lookups) -> np.ndarray:
    """For each text, the number in `REASONS` of its reason to abstain."""
    words, lengths = reading.words, np.diff(reading.bounds)
    strength, foreignness, oddness = (
        totals(values, reading.bounds) * TRAIT_STEP
        for values in (words.strengths, words.foreignness, words.foreignness * (words.rows < 0))
    )
    per_word = BAR_PER_WORD + (LONG_BAR_PER_WORD - BAR_PER_WORD) * lengths / (lengths + LONG_WORDS)
    strong = strength > BAR + per_word * lengths
    cases = [
        strong & (foreignness <= MOST_FOREIGNNESS),
        lengths == 0,
        ~strong & (foreignness <= 0),
        2 * oddness > abs(foreignness),
    ]
    return np.select(cases, range(len(cases)), len(cases))
