"""The words that decided each guess of a batch. They become objects only when someone asks."""

from itertools import pairwise

import numpy as np

from parlata.caching import lazy
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import Evidence
from parlata.locating.words.arrays import at_columns, softmax
from parlata.locating.words.reading import Features
from parlata.locating.words.sifting import Sifted
from parlata.locating.words.table import WordTable
from parlata.locating.words.units import ROW_STEP, TRAIT_STEP
from parlata.locating.words.weighing import Posteriors

LEAST_WEIGHT, LEAST_STRENGTH, MOST_WORDS = 0.3, 1.0, 12
# Many words belong to several regions. The answer's is named unless another is this many times likelier.
BENEFIT_OF_DOUBT = 4


class Homes:
    """Names the region where a word is at home."""

    def __init__(self, table: WordTable, gazetteer: Gazetteer, log_prior: np.ndarray, sharpness: float) -> None:
        self.table, self._gazetteer = table, gazetteer
        places = [gazetteer.places[index] for index in gazetteer.membership.argmax(axis=0)]
        self._names = np.array([place.region or place.name for place in places], object)
        self._log_prior, self._scale = log_prior, np.float32(sharpness * ROW_STEP)

    def of(self, evidence: np.ndarray, rows: np.ndarray, answers: np.ndarray) -> list[str]:
        """`rows` says which row of the evidence is each word's."""
        shares = self._gazetteer.by_region(softmax(evidence * self._scale + self._log_prior)).take(rows, axis=0)
        shares[np.arange(len(rows)), self._gazetteer.place_regions[answers]] *= BENEFIT_OF_DOUBT
        return self._names[shares.argmax(axis=1)].tolist()


class Reasons:
    """Keeps little of its batch, since it lives as long as any of the guesses.

    `origins` has the offset that each of the scan's texts starts at among its author's.
    """

    def __init__(
        self, sifted: Sifted, origins: np.ndarray, features: Features, posteriors: Posteriors, homes: Homes
    ) -> None:
        strong, scan = np.flatnonzero(features.strengths >= int(LEAST_STRENGTH / TRAIT_STEP)), sifted.scan
        columns = features.words, features.owners, features.rows, posteriors.places
        words, self._owners, self._rows, self._places = (column.take(strong) for column in columns)
        self._spans = scan.spans(words, sifted.reading.lasts.take(words))
        self._text, self._text_starts, self._origins = scan.text, scan.text_starts, origins
        self._scales, self._spellings, self._homes = posteriors.scales, features.spellings, homes

    def __call__(self, row: int) -> list[Evidence]:
        return self._evidence[row]

    @lazy
    def _evidence(self) -> list[list[Evidence]]:
        found, rows = np.unique(self._rows, return_inverse=True)
        evidence = self._homes.table.evidence(found, self._spellings)
        weights = at_columns(evidence, rows, self._places) * self._scales.take(self._owners)
        order = np.lexsort((-weights, self._owners))
        is_shown = np.arange(len(order)) - self._owners.searchsorted(self._owners) < MOST_WORDS
        order = order[is_shown & (weights.take(order) >= LEAST_WEIGHT)]
        starts, ends = (edges.take(order) for edges in self._spans)
        words = [self._text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        texts = self._text_starts.searchsorted(starts, "right") - 1
        shifts = self._origins.take(texts) - self._text_starts.take(texts)
        numbers = (starts + shifts, ends + shifts, weights.take(order).astype(np.float64).round(2))
        homes = self._homes.of(evidence, rows.take(order), self._places.take(order))
        items = list(map(Evidence, words, *(column.tolist() for column in numbers), homes))
        bounds = self._owners.take(order).searchsorted(range(len(self._scales) + 1))
        return [items[start:end] for start, end in pairwise(bounds.tolist())]
