"""The words that decided each guess of a batch. They become objects only when someone asks."""

from itertools import pairwise

import numpy as np

from parlata.caching import lazy
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import Evidence
from parlata.locating.words.arrays import softmax
from parlata.locating.words.reading import Features, Lookups
from parlata.locating.words.table import WordTable
from parlata.locating.words.units import ROW_STEP, TRAIT_STEP
from parlata.locating.words.weighing import Posteriors

LEAST_WEIGHT, LEAST_STRENGTH, MOST_WORDS = 0.3, 1.0, 12
# Many words belong to several regions. The answer's is named unless another is this many times likelier.
BENEFIT_OF_DOUBT = 4


class Homes:
    """Names the region where a word is at home."""

    def __init__(self, table: WordTable, gazetteer: Gazetteer, log_prior: np.ndarray, sharpness: float) -> None:
        self._table, self._gazetteer = table, gazetteer
        places = [gazetteer.places[index] for index in gazetteer.membership.argmax(axis=0)]
        self._names = np.array([place.region or place.name for place in places], object)
        self._log_prior, self._scale = log_prior, np.float32(sharpness * ROW_STEP / 2)

    def of(self, rows: np.ndarray, spellings: np.ndarray, answers: np.ndarray) -> list[str]:
        rows, table, _ = self._table.evidence(rows, spellings)
        shares = self._gazetteer.by_region(softmax(table * self._scale + self._log_prior)).take(rows, axis=0)
        shares[np.arange(len(rows)), self._gazetteer.place_regions[answers]] *= BENEFIT_OF_DOUBT
        return self._names[shares.argmax(axis=1)].tolist()


class Reasons:
    """Keeps little of its batch, since it lives as long as any of the guesses."""

    def __init__(
        self,
        text: str,
        text_starts: np.ndarray,
        reading: Lookups,
        features: Features,
        posteriors: Posteriors,
        homes: Homes,
    ) -> None:
        strong = features.strengths >= int(LEAST_STRENGTH / TRAIT_STEP)
        chosen = np.flatnonzero(strong & (posteriors.weights >= LEAST_WEIGHT))
        self._weights, self._places = posteriors.weights.take(chosen), posteriors.places.take(chosen)
        words, at = reading.words, features.words.take(chosen)
        self._rows, self._spans = words.rows.take(at), (words.starts.take(at), words.ends.take(at))
        self._text, self._origins, self._spellings, self._homes = text, text_starts, reading.spellings, homes

    def __call__(self, row: int) -> list[Evidence]:
        return self._evidence[row]

    @lazy
    def _evidence(self) -> list[list[Evidence]]:
        owners = np.searchsorted(self._origins, self._spans[0], "right") - 1
        order = np.lexsort((-self._weights, owners))
        order = order[np.arange(len(order)) - np.searchsorted(owners, owners) < MOST_WORDS]
        starts, ends, owners = self._spans[0][order], self._spans[1][order], owners[order]
        words = [self._text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        origins, weights = self._origins[owners], self._weights[order].astype(np.float64).round(2)
        numbers = ((starts - origins).tolist(), (ends - origins).tolist(), weights.tolist())
        homes = self._homes.of(self._rows[order], self._spellings, self._places[order])
        items = list(map(Evidence, words, *numbers, homes))
        return [
            items[start:end] for start, end in pairwise(np.searchsorted(owners, range(len(self._origins) + 1)).tolist())
        ]
