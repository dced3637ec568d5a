"""How often each place writes each word, pair and set phrase: all that a model keeps of its training text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from parlata.locating.words.arrays import bounds_of
from parlata.storage import Model


@dataclass
class Counts:
    """Each matrix has a column for each place."""

    spellings: list[str]
    words: sparse.csr_array
    pair_keys: np.ndarray
    pairs: sparse.csr_array
    phrase_spellings: list[str]
    phrases: sparse.csr_array  # one with no uses says nothing of place, and nor do its words

    @classmethod
    def from_model(cls, model: Model) -> Self:
        arrays, width = model.arrays, len(model.tables["places"])
        phrases = model.tables.get("phrases", [])
        return cls(
            model.tables["spellings"].split("\n"),
            _unpacked(arrays, "word", width),
            arrays["counted_pairs"],
            _unpacked(arrays, "pair", width),
            phrases,
            _unpacked(arrays, "phrase", width) if phrases else sparse.csr_array((0, width), dtype=np.float32),
        )

    def store(self, model: Model) -> None:
        model.tables |= {"spellings": "\n".join(self.spellings), "phrases": self.phrase_spellings}
        model.arrays |= {"counted_pairs": self.pair_keys, **_packed(self.words, "word")}
        model.arrays |= _packed(self.pairs, "pair") | _packed(self.phrases, "phrase")


def _packed(counts: sparse.csr_array, name: str) -> dict[str, np.ndarray]:
    return {
        f"{name}_count_sizes": np.diff(counts.indptr).astype(np.uint16),
        f"{name}_count_places": counts.indices.astype(np.uint16),
        f"{name}_count_roots": np.sqrt(counts.data).astype(np.float16),
    }


def _unpacked(arrays: dict[str, np.ndarray], name: str, width: int) -> sparse.csr_array:
    sizes, places, roots = (arrays[f"{name}_count_{part}"] for part in ("sizes", "places", "roots"))
    return sparse.csr_array((roots.astype(np.float32) ** 2, places, bounds_of(sizes)), shape=(len(sizes), width))
