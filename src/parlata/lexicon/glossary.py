"""Dialect words with their Italian glosses, and how often each region uses them so.

A gloss is one or more Italian words with spaces between them. A subject clitic has a ^ before it: "^egli è".
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import marisa_trie
import numpy as np

from parlata.caching import lazy
from parlata.ranges import ranges
from parlata.storage import Model

CLITIC_MARK = "^"
COUNT_STEPS = 8  # to one use
LIKENESS_STEPS = 256  # a region's likeness to itself

_IGNORED = re.compile(r"[\u0300-\u036f'-]+|([^\n])(?=\1)")
_ALIKE = str.maketrans("łƚəjk", "lleic")
_INNER_O = re.compile(r"(?<=\w\w)o|(?<=\w)o(?=\w)")
_USUAL_SHARE, _STRAY_SHARE = 0.12, 0.02  # of a form's uses in one region, and of those of its commonest meaning


class Meaning(NamedTuple):
    italian: str
    regions: list[str]  # those that use it most come first


def loose_keys(keys: Iterable[str]) -> list[str]:
    """Drop what writers by ear disagree on: accents, apostrophes, doubled letters, and o against u."""
    text = unicodedata.normalize("NFD", "".join([key.replace("\n", " ") + "\n" for key in keys]))
    return _INNER_O.sub("u", _IGNORED.sub("", text).translate(_ALIKE)).split("\n")[:-1]


def trie_of(array: np.ndarray) -> marisa_trie.Trie:
    return marisa_trie.Trie().frombytes(array.tobytes())


def numbers_in(trie: marisa_trie.Trie, keys: list[str]) -> np.ndarray:
    """Return each key's number, or -1."""
    find = trie.get
    return np.array([find(key, -1) if key.isprintable() else -1 for key in keys], np.intp)


class Glossary:
    """`uses` has a row for each form, gloss and region, with its count. The rows of one loose key stand together.

    A word that was used as standard Italian is its own gloss.
    """

    def __init__(self, model: Model) -> None:
        self._arrays = model.arrays
        self.regions: list[str] = model.tables["regions"]
        self.forms = trie_of(model.arrays["forms"])
        self.uses = {name: model.arrays[f"uses.{name}"] for name in ("form", "gloss", "region", "count")}
        self.likeness = model.arrays["likeness"]  # how much a use in one region says of another
        self.region_scales = model.arrays["region_scales"]  # from a region's counts to rates

    @lazy
    def glosses(self) -> marisa_trie.Trie:
        return trie_of(self._arrays["glosses"])

    @lazy
    def _loose(self) -> marisa_trie.Trie:
        return trie_of(self._arrays["loose_keys"])

    @lazy
    def _bounds(self) -> np.ndarray:
        return np.append(0, self._arrays["loose_sizes"].cumsum(dtype=np.intp))

    def find(self, keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return where the uses of each folded form and of its other spellings start, and their number."""
        numbers = numbers_in(self._loose, loose_keys(keys))
        return self._bounds[numbers], np.where(numbers < 0, 0, self._arrays["loose_sizes"][numbers]).astype(np.intp)

    def meanings(self, key: str) -> list[Meaning]:
        """What a folded form usually means where it is dialect, the commonest meaning first."""
        uses = {name: column[ranges(*self.find([key]))] for name, column in self.uses.items()}
        exact = uses["form"] == numbers_in(self.forms, [key])[0]
        counts = uses["count"] / COUNT_STEPS * (exact | ~exact.any())
        totals = np.bincount(uses["region"], counts, len(self.regions))
        usual = counts > _USUAL_SHARE * totals[uses["region"]] + _STRAY_SHARE * counts.max(initial=0)
        found: dict[str, dict[str, None]] = {}
        for row in sorted(np.flatnonzero(usual).tolist(), key=lambda row: -counts[row]):
            gloss = self.glosses.restore_key(uses["gloss"].item(row))
            if gloss != key:
                found.setdefault(gloss, {})[self.regions[uses["region"].item(row)]] = None
        return [Meaning(gloss, list(regions)) for gloss, regions in found.items()]
