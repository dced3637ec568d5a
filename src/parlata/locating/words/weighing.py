"""From the words' evidence to a distribution over places, allowing that a text may mix two dialects."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from parlata.locating.gazetteer import Gazetteer
from parlata.locating.geometry import distance_table
from parlata.locating.words.arrays import at_columns, bounds_of, distinct, softmax, sum_rows, to_odds, totals
from parlata.locating.words.reading import Features
from parlata.locating.words.units import RARITY_STEPS, ROW_STEP, TRAIT_STEP
from parlata.storage import Model

# A second dialect is far from the first, and has this much strength, and share of strength, in known words that are at
# odds with the first. In 4,000 joined pairs of rightly placed GeoLingIt dev posts, over 400 km apart, both regions get
# over 5% in 84%, and the answer is one of the two in 96%.
APART_KM, LEAST_STRENGTH, LEAST_SHARE, AT_ODDS = 250, 4.5, 0.12, 0.5
SECOND_SHARE = 0.4
MOST_AGREEMENT = 8  # the highest power that the shares of the votes are raised to


class Posteriors(NamedTuple):
    odds: np.ndarray  # a row for each text, in proportion to the probabilities of the places
    places: np.ndarray  # for each word, its text's likeliest place or, in a mixture, its side's
    scales: np.ndarray  # for each text, what a step of evidence adds to its log odds


class Scorer:
    """training/locator/constants.py has the formula. `rows` is the table of evidence that the features' rows number."""

    def __init__(self, model: Model, gazetteer: Gazetteer, rows: np.ndarray) -> None:
        self._rows, self._log_prior = rows, model.arrays["log_prior"]
        self._sharpness, self._saturation = model.tables["sharpness"], model.tables["saturation"]
        self._apart = distance_table(gazetteer.points, gazetteer.points) > APART_KM
        self._gazetteer = gazetteer
        self._even = even = -np.log(np.bincount(gazetteer.place_regions))[gazetteer.place_regions]
        held = np.exp(-model.tables["fading"] * np.arange(RARITY_STEPS + 1) / RARITY_STEPS)[:, None]
        self._priors = (held * self._log_prior + (1 - held) * even).astype(np.float32)

    def weigh(self, features: Features) -> Posteriors:
        owners, bounds, scores = features.owners, features.bounds, features.sums
        strengths = totals(features.strengths, bounds)
        scales = self._scales(strengths)
        scores *= scales[:, None]
        scores += self._priors.take(_rarities(features), axis=0)
        homes = scores.argmax(axis=1)
        odds, places = to_odds(scores, homes), homes.take(owners)
        rows = features.rows.clip(0)  # a word that has only its letters takes no side
        words, sides = self._maybe_mixed(features, rows, strengths, homes)
        if words.size:
            texts, local = distinct(owners[words], len(homes))
            mixed, mixtures, centres = self._mixtures(rows[words], features.strengths[words], local, sides)
            odds[texts[mixed]] = mixtures
            places[words[mixed[local]]] = centres[mixed[local]]
        return Posteriors(odds, places, scales)

    def vote(self, features: Features, weights: np.ndarray, authors: np.ndarray) -> Posteriors:
        """Each unit shares its weight among the places. `authors` numbers each one's author in order, from 0.

        Stray words scatter their votes, and a dialect's agree. So the regions' shares, which leave out the prior, are
        raised to the square root of the total weight. An author with one unit gets that unit's answer.
        """
        scales, regions = self._scales(totals(features.strengths, features.bounds)), self._gazetteer.place_regions
        voters = np.bincount(authors, weights)
        means = csr_array((weights / voters.take(authors), (authors, np.arange(len(authors)))))
        votes = means @ softmax(features.sums * scales[:, None] + self._even) + 1e-30
        by_region = (csr_array(self._gazetteer.membership.T) @ votes.T).T.take(regions, axis=1)
        scores = np.log(votes) - self._even + np.log(by_region) * (np.sqrt(voters).clip(1, MOST_AGREEMENT) - 1)[:, None]
        scores += self._priors.take(np.rint(means @ _rarities(features)).astype(np.intp), axis=0)
        homes = scores.argmax(axis=1)
        odds = to_odds(scores, homes).astype(np.float32)
        return Posteriors(odds, homes.take(authors.take(features.owners)), means @ scales)

    def _scales(self, strengths: np.ndarray) -> np.ndarray:
        """The words of one text are not independent witnesses, so each counts for less the more there are."""
        return (self._sharpness * ROW_STEP / (1 + strengths * (TRAIT_STEP / self._saturation))).astype(np.float32)

    def _log_odds(self, rows: np.ndarray, strengths: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
        """The log odds of each place for each owner of some words."""
        bounds = bounds_of(np.bincount(owners, minlength=count))
        sums = sum_rows(self._rows, rows, bounds)[:, : len(self._log_prior)]
        return sums * self._scales(totals(strengths, bounds))[:, None] + self._log_prior

    def _maybe_mixed(
        self, features: Features, rows: np.ndarray, strengths: np.ndarray, homes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of the texts that may be mixed, and whether each sides with a rival of its text's home.

        The rival is where the words point whose evidence for the home is negative.
        """
        owners = features.owners
        fits = at_columns(self._rows, rows, homes.take(owners))
        against = totals(features.strengths * (fits < 0), features.bounds)
        doubtful = against >= np.maximum(LEAST_STRENGTH / TRAIT_STEP, LEAST_SHARE * strengths)
        opposed = np.flatnonzero(doubtful.take(owners) & (fits < 0))
        texts, local = distinct(owners[opposed], len(homes))
        rivals = homes.copy()
        rivals[texts] = self._log_odds(rows[opposed], features.strengths[opposed], local, len(texts)).argmax(axis=1)
        words = np.flatnonzero(at_columns(self._apart, homes, rivals).take(owners))
        return words, at_columns(self._rows, rows[words], rivals[owners[words]]) > fits[words]

    def _mixtures(
        self, rows: np.ndarray, strengths: np.ndarray, owners: np.ndarray, sides: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Weigh the two sides of each text apart, and part its words again between their places, as in k-means.

        Gives which texts really are mixed, their distributions, and the place of each word's side.
        """
        count, groups = owners[-1] + 1, 2 * owners + sides
        order = np.argsort(groups, kind="stable")
        halves = self._log_odds(rows[order], strengths[order], groups[order], 2 * count)
        centres = halves.argmax(axis=1).reshape(count, 2)
        first, second = at_columns(self._rows, rows, centres[owners].T).astype(np.float32)
        sides = (second > first).astype(np.intp)
        decided = strengths * TRAIT_STEP * (np.abs(first - second) * ROW_STEP >= AT_ODDS)
        weights = np.bincount(2 * owners + sides, decided, 2 * count).reshape(count, 2)
        shares = weights / weights.sum(axis=1, keepdims=True).clip(TRAIT_STEP)
        mixed = self._apart[*centres.T] & (weights.min(axis=1) >= LEAST_STRENGTH) & (shares.min(axis=1) >= LEAST_SHARE)
        # The side that the whole text favoured stays ahead, since it may have more in its favour than strong words.
        share = shares[mixed, 1:].clip(max=SECOND_SHARE).astype(np.float32)
        mixtures = softmax(halves[::2][mixed]) * (1 - share) + softmax(halves[1::2][mixed]) * share
        return mixed, mixtures, centres[owners, sides]


def _rarities(features: Features) -> np.ndarray:
    """The mean of each text's, in whole steps."""
    return totals(features.rarities, features.bounds) // (np.diff(features.bounds) + 1)
