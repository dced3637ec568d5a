"""What a locator knows apart from dialect: how common words are in Italian and abroad, and which are place names.

The bundled model's build works it out, and every model hands it on, so that training needs no word lists.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from parlata.locating.words.arrays import Index, padded
from parlata.storage import Model

ZIPF_STEPS = 10
_ABROAD = 17
_BY_KEY = ("italian", "foreign", "languages", "in_dictionary", "nationwide", "borrowed")


@dataclass
class Background:
    keys: np.ndarray
    italian: np.ndarray  # for each key, its Zipf frequency in steps, or 0
    foreign: np.ndarray  # likewise, in the language that uses it most
    languages: np.ndarray  # a bit for each of the other languages in which it is common
    in_dictionary: np.ndarray
    nationwide: np.ndarray  # some region has it, but so has all Italy
    borrowed: np.ndarray  # Italian has taken it from a dialect, as with a dish
    name_keys: np.ndarray  # the words in the names of towns and regions
    name_populations: np.ndarray
    name_pairs: np.ndarray  # pairs of words in longer names
    dialect_ngram_keys: np.ndarray
    dialect_ngrams: np.ndarray  # what each n-gram adds to the log odds that a word is dialect

    @classmethod
    def from_model(cls, model: Model) -> Self:
        return cls(*(model.arrays[field.name] for field in fields(cls)))

    @property
    def commonness(self) -> np.ndarray:
        """Zipf frequencies for splitting hashtags, where a foreign word is fifty times rarer than at home."""
        return np.maximum(self.italian, self.foreign.clip(_ABROAD) - _ABROAD)

    def including(self, keys: np.ndarray) -> Self:
        """With these words too, as words that it has not met."""
        merged = np.union1d(self.keys, keys)
        at = Index(self.keys).find(merged)
        columns = {name: padded(getattr(self, name))[at] for name in _BY_KEY}
        return type(self)(**vars(self) | columns | {"keys": merged})


def frequency(zipfs: np.ndarray) -> np.ndarray:
    """The share of all words that a stored Zipf frequency stands for."""
    return np.where(zipfs > 0, 10 ** (zipfs / ZIPF_STEPS - 9), 0).astype(np.float32)


def zipf(frequencies: np.ndarray) -> np.ndarray:
    return np.rint((np.log10(frequencies + 1e-12) + 9).clip(0) * ZIPF_STEPS).astype(np.uint8)
