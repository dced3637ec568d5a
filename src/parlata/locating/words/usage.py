"""Where a word is used: how common it is in each place, however many people write there."""

import numpy as np

from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import Place
from parlata.locating.words.arrays import Index, softmax
from parlata.locating.words.scanning import Scan
from parlata.locating.words.sifting import LONGEST_POST
from parlata.locating.words.table import WordTable
from parlata.locating.words.units import ROW_STEP
from parlata.storage import Model

# A small area's rates rest on few texts, and are often too high. They count half at this share of all writers.
SMALL_SHARE = 0.04
ATLAS_WEIGHT, SHARPNESS = 0.75, 1.5
LEAST_RANGE = 1.0  # of a word's evidence among the places, below which it is taken to be used alike


class Usage:
    def __init__(self, model: Model, gazetteer: Gazetteer, table: WordTable) -> None:
        self._places, self._table, arrays = gazetteer.places, table, model.arrays
        self._atlas, self._levels = Index(arrays.get("atlas_keys", np.zeros(0, np.uint32))), arrays.get("atlas_levels")
        shares = gazetteer.membership @ (arrays["writers"] @ gazetteer.membership) / arrays["writers"].sum()
        self._trust = np.sqrt(shares / (shares + SMALL_SHARE))

    def __call__(self, word: str) -> list[tuple[Place, float]]:
        """The shares are equal if the model knows of no difference."""
        reading, _, _ = self._table.read(scan := Scan([word[:LONGEST_POST]]))
        size = len(reading.keys)
        sums = self._table.features(reading, np.arange(size), np.zeros(size, np.intp), 1).sums
        is_local = np.ptp(sums[0, self._trust > 0]) * ROW_STEP >= LEAST_RANGE
        usage = softmax(sums * (SHARPNESS * ROW_STEP))[0] * self._trust if is_local else np.ones(sums.size)
        usage = usage.astype(float) / usage.sum()
        bare, exact = scan.word_keys()
        listed = [row for row in self._atlas.find(np.append(exact, bare)) if row != self._atlas.missing]
        if len(bare) == 1 and listed and self._levels is not None:
            levels = np.zeros(len(usage))
            levels[: self._levels.shape[1]] = self._levels[listed[0]]
            usage = (1 - ATLAS_WEIGHT) * usage + ATLAS_WEIGHT * levels / levels.sum()
        pairs = zip(self._places, (usage / usage.sum()).tolist(), strict=True)
        return sorted(pairs, key=lambda pair: -pair[1])
