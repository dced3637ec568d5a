"""Which passages of a text have dialect.

A passage is a sentence, or a part of a very long one. Its margin is the strength of its words, less a toll for each
word and for the passage, so that stray hits do not add up. A passage with no margin says nothing of the place.
A post's passages are weighed together, as one unit. In a longer text each is a unit, and the units vote.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.locating.words.arrays import bounds_of, firsts, totals
from parlata.locating.words.doubt import BAR, Tally
from parlata.locating.words.reading import Reading
from parlata.locating.words.scanning import Scan
from parlata.locating.words.table import WordTable
from parlata.locating.words.units import LANGUAGES, TRAIT_STEP
from parlata.ranges import ranges

LONGEST_POST = 400  # characters
WORD_TOLL, PASSAGE_TOLL = 0.34375, 0.5
# A passage must be clearly more Italian than foreign, since other languages share short words with the dialects.
MOST_FOREIGNNESS = -1.0
VOTE_POWER = 3  # of a unit's margin as a share of the bar, in the weight of its vote
DIALECT_STRENGTH = 1.0  # from which a word of a passage with dialect counts in its text's share
_LACKING = np.rint(np.array(list(LANGUAGES.values())) / TRAIT_STEP).astype(np.int8)


class Sifted(NamedTuple):
    scan: Scan
    reading: Reading
    bounds: np.ndarray  # of each unit's words in the reading
    words: np.ndarray  # the distinct words of each unit's passages with dialect
    owners: np.ndarray  # their units
    weights: np.ndarray  # of each unit's vote, from 0 to 1
    text_bounds: np.ndarray  # of each text's units
    tally: Tally  # of each text

    def of(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words that place some units, given as a mask, and the number of each one's unit among those.

        A unit with no dialect has all its words.
        """
        is_wanted = wanted.take(self.owners)
        words, owners = self.words[is_wanted], self.owners[is_wanted]
        if (plain := np.flatnonzero(wanted & (np.bincount(self.owners, minlength=len(wanted)) == 0))).size:
            more, theirs = _distinct(self.reading, self.bounds, plain, plain)
            order = np.argsort(np.append(words, more), kind="stable")
            words, owners = np.append(words, more).take(order), np.append(owners, theirs).take(order)
        return words, (wanted.cumsum() - 1).take(owners)


def sift(table: WordTable, texts: Sequence[str]) -> Sifted:
    reading, passages, text_bounds = table.read(scan := Scan(texts))
    sizes = np.diff(passages)
    margins = _margins(totals(reading.strengths, passages), sizes)
    foreignness = totals(reading.foreignness, passages) * TRAIT_STEP
    if (close := np.flatnonzero((margins > 0) & (foreignness > MOST_FOREIGNNESS))).size:
        foreignness[close] = _in_one_language(table, reading, passages.take(close), sizes.take(close))
    is_foreign = foreignness > np.where(margins > 0, MOST_FOREIGNNESS, 0)
    has_dialect = (margins > 0) & ~is_foreign
    kept, (units, text_units) = np.flatnonzero(has_dialect), _units(scan, text_bounds)
    kept_units = units.searchsorted(kept, "right") - 1
    words, owners = _distinct(reading, passages, kept, kept_units)
    new = words.searchsorted(np.append(passages.take(kept), len(reading.keys)))
    margins = np.bincount(
        kept_units, _margins(totals(reading.strengths.take(words), new), np.diff(new)), len(units) - 1
    )
    weights = (margins / BAR).clip(max=1) ** VOTE_POWER
    dialect = totals(reading.strengths >= int(DIALECT_STRENGTH / TRAIT_STEP), passages)
    tally = Tally(
        np.bincount(np.repeat(np.arange(len(texts)), np.diff(text_units)), margins * weights, len(texts)),
        np.diff(passages.take(text_bounds)),
        totals(dialect * has_dialect, text_bounds),
        totals(sizes * is_foreign, text_bounds),
        totals(totals(reading.entries < 0, passages) * is_foreign, text_bounds),
        np.zeros(len(texts), np.intp),
    )
    tally.dialect_texts[:] = tally.reasons() == 0
    return Sifted(scan, reading, passages.take(units), words, owners, weights, text_units, tally)


def _units(scan: Scan, text_bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of the units among the passages, and of the texts among the units. Every text has one at least."""
    is_long = np.diff(scan.text_starts) > LONGEST_POST + 1
    counts = np.where(is_long, np.diff(text_bounds).clip(1), 1)
    return np.append(ranges(text_bounds[:-1], counts), text_bounds[-1]), bounds_of(counts)


def _margins(strengths: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return (strengths * TRAIT_STEP - WORD_TOLL * sizes - PASSAGE_TOLL).clip(0)


def _distinct(reading: Reading, bounds: np.ndarray, runs: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each unit's first use of each word in some runs of words, and that unit."""
    sizes = bounds[1:].take(runs) - bounds.take(runs)
    words, owners = ranges(bounds.take(runs), sizes), units.repeat(sizes)
    is_first = firsts(reading.keys.take(words), owners)
    return words[is_first], owners[is_first]


def _in_one_language(table: WordTable, reading: Reading, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The foreignness of some passages, if all the words of each must come from one language, and not each from any."""
    words = ranges(starts, sizes)
    has = table.languages(reading.entries.take(words))[:, None] >> np.arange(len(LANGUAGES), dtype=np.uint16) & 1
    own = reading.foreignness.take(words)[:, None]
    values = np.where(has, own, _LACKING)
    return np.add.reduceat(values, bounds_of(sizes)[:-1], dtype=np.intp).max(axis=1) * TRAIT_STEP
