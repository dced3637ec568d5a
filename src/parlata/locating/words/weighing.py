"""From the words' evidence to a distribution over places, allowing that a text may mix two dialects."""

from typing import NamedTuple

import numpy as np

from parlata.locating.gazetteer import Gazetteer
from parlata.locating.geometry import distance_table
from parlata.locating.words.arrays import at_columns, bounds_of, distinct, softmax, sum_rows, to_odds, totals
from parlata.locating.words.reading import Features
from parlata.locating.words.units import FULL_WEIGHT, ROW_STEP, TRAIT_STEP
from parlata.storage import Model

# The words of one text are not independent witnesses, so each counts for less the more there are.
DAMPING_BASE, DAMPING_POWER = 0.3, 0.31
# A word that looks standard is chance in an Italian text, but a choice in one that is all dialect. Its weight rises
# with the mean strength of its text's words.
WEAK_STRENGTH, WEAK_WEIGHT, WEAK_SLOPE, MOST_WEAK_WEIGHT = 1.0, 0.43, 0.23, 1.5
# The more of a text's words are unknown, the less it is like the posts of the cities, and the more the prior fades to
# one in which all regions are alike.
PRIOR_FADING, PRIOR_STEPS = 8.0, 64
# A second dialect is far from the first, and has this much strength, and share of strength, in known words that are at
# odds with the first.
APART_KM, LEAST_STRENGTH, LEAST_SHARE, AT_ODDS = 250, 4.5, 0.12, 0.5
SECOND_SHARE = 0.4


class Posteriors(NamedTuple):
    odds: np.ndarray  # a row for each text, in proportion to the probabilities of the places
    places: np.ndarray  # for each word, its text's likeliest place or, in a mixture, its side's
    weights: np.ndarray  # how much the word adds to the log odds of that place


class Scorer:
    def __init__(self, model: Model, gazetteer: Gazetteer) -> None:
        self.log_prior, self.sharpness = model.arrays["log_prior"], model.tables["sharpness"]
        self._apart = distance_table(gazetteer.points, gazetteer.points) > APART_KM
        even = -np.log(np.bincount(gazetteer.place_regions))[gazetteer.place_regions]
        held = np.exp(-PRIOR_FADING * np.arange(PRIOR_STEPS) / PRIOR_STEPS)[:, None]
        self._priors = (held * self.log_prior + (1 - held) * even).astype(np.float32)

    def weigh(self, features: Features) -> Posteriors:
        rows, bounds = features.rows, features.bounds
        sizes = bounds[1:] - bounds[:-1]
        owners, strengths = np.repeat(np.arange(len(sizes)), sizes), totals(features.strengths, bounds)
        weights = _weights(features, owners, strengths / (sizes + 1))
        scores, scales = self._scores(features, rows, weights, bounds, features.pair_sums)
        scores += self._priors.take(PRIOR_STEPS * totals(features.unknown, bounds) // (sizes + 1), axis=0)
        homes = scores.argmax(axis=1)
        odds, places = to_odds(scores, homes), homes.take(owners)
        fits = at_columns(features.table, rows, places)
        words, sides = self._maybe_mixed(features, owners, strengths, homes, fits)
        if words.size:
            texts, local = distinct(owners[words], len(homes))
            mixed, mixtures, centres = self._mixtures(features, words, local, sides)
            odds[texts[mixed]] = mixtures
            moved = words[mixed[local]]
            places[moved] = centres[mixed[local]]
            fits[moved] = at_columns(features.table, rows[moved], places[moved])
        return Posteriors(odds, places, fits * weights * scales.take(owners))

    def _scores(
        self, features: Features, rows: np.ndarray, weights: np.ndarray, bounds: np.ndarray, extra: np.ndarray | int = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each owner's evidence for each place from some rows, and the scale of its sum."""
        damping = (DAMPING_BASE + totals(features.peaks.take(rows), bounds) * ROW_STEP) ** DAMPING_POWER
        scales = (self.sharpness * ROW_STEP / FULL_WEIGHT / damping).astype(np.float32)
        sums = sum_rows(features.table, rows, weights, bounds) + extra
        scores = sums.astype(np.float32)
        scores *= scales[:, None]
        return scores, scales

    def _log_odds(self, features: Features, words: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
        """The log odds of each place for each owner of some words."""
        bounds = bounds_of(np.bincount(owners, minlength=count))
        return (
            self._scores(features, features.rows[words], np.full_like(words, FULL_WEIGHT), bounds)[0] + self.log_prior
        )

    def _maybe_mixed(
        self, features: Features, owners: np.ndarray, strengths: np.ndarray, homes: np.ndarray, fits: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of the texts that may be mixed, and whether each sides with a rival of its text's home.

        `fits` is each word's evidence for its text's home. The rival is where the words with a negative fit point.
        """
        negative = fits < 0
        against = totals(features.strengths * (negative & ~features.unknown), features.bounds)
        doubtful = against >= np.maximum(LEAST_STRENGTH / TRAIT_STEP, LEAST_SHARE * strengths)
        opposed = np.flatnonzero(doubtful.take(owners) & negative)
        texts, local = distinct(owners[opposed], len(homes))
        rivals = homes.copy()
        rivals[texts] = self._log_odds(features, opposed, local, len(texts)).argmax(axis=1)
        words = np.flatnonzero(self._apart[homes, rivals].take(owners))
        return words, at_columns(features.table, features.rows[words], rivals[owners[words]]) > fits[words]

    def _mixtures(
        self, features: Features, words: np.ndarray, owners: np.ndarray, sides: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Weigh the two sides of each text apart, and part its words again between their places, as in k-means.

        Gives which texts really are mixed, their distributions, and the place of each word's side.
        """
        count, rows, groups = owners[-1] + 1, features.rows[words], 2 * owners + sides
        order = np.argsort(groups, kind="stable")
        halves = self._log_odds(features, words[order], groups[order], 2 * count)
        centres = halves.argmax(axis=1).reshape(count, 2)
        first, second = at_columns(features.table, rows, centres[owners].T).astype(np.float32)
        sides = (second > first).astype(np.intp)
        decided = features.strengths[words] * TRAIT_STEP * (np.abs(first - second) * ROW_STEP >= AT_ODDS)
        weights = np.bincount(2 * owners + sides, decided, 2 * count).reshape(count, 2)
        shares = weights / weights.sum(axis=1, keepdims=True).clip(TRAIT_STEP)
        mixed = self._apart[*centres.T] & (weights.min(axis=1) >= LEAST_STRENGTH) & (shares.min(axis=1) >= LEAST_SHARE)
        # The side that the whole text favoured stays ahead, since it may have more in its favour than strong words.
        share = shares[mixed, 1:].clip(max=SECOND_SHARE).astype(np.float32)
        mixtures = softmax(halves[::2][mixed]) * (1 - share) + softmax(halves[1::2][mixed]) * share
        return mixed, mixtures, centres[owners, sides]


def _weights(features: Features, owners: np.ndarray, mean_strengths: np.ndarray) -> np.ndarray:
    weak = (WEAK_WEIGHT + WEAK_SLOPE * TRAIT_STEP * mean_strengths).clip(max=MOST_WEAK_WEIGHT)
    weights = np.rint(weak * FULL_WEIGHT).astype(np.int8).take(owners)
    weights[features.strengths >= int(WEAK_STRENGTH / TRAIT_STEP)] = FULL_WEIGHT
    return weights
