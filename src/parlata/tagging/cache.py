"""The tokens that a tagger has met, each with its profile and its readings, so that it works them out once."""

import unicodedata
from collections import defaultdict
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from parlata.lexicon.reading import Reading
from parlata.ranges import flatten, ranges
from parlata.tagging.batch import Columns, objects
from parlata.tagging.stored import Profile, StoredProfiles

_MOST_TYPES = 150_000
_MOST_OBJECTS = 90_000  # readings
_MOST_CHARACTERS = 3_000_000


class Profiler(Protocol):
    """What a cache asks of its engine."""

    stored: StoredProfiles

    def stored_numbers(self, tokens: list[str]) -> np.ndarray: ...

    def profile(self, token: str) -> Profile: ...

    def encode(self, tokens: list[str], features: np.ndarray) -> Columns: ...


class GrowingTable(dict[str, np.ndarray]):
    """Named arrays that grow at the end. Each has spare rows past `size`."""

    size = 0

    def extend(self, columns: Columns) -> None:
        stop = self.size + len(next(iter(columns.values())))
        for name, column in columns.items():
            if name not in self or stop > len(self[name]):
                grown = np.empty((2 * stop, *column.shape[1:]), column.dtype)
                grown[: self.size] = self.get(name, grown)[: self.size]
                self[name] = grown
            self[name][self.size : stop] = column
        self.size = stop


class Cache:
    """One thread uses it at a time.

    `types` has a row for each distinct token: its `form`, its `first` slot and their `count`, and the engine's columns.
    `slots` has a row for each reading of each: its `type`, `class` and `prior`, and its `reading` once that is `made`.
    """

    def __init__(self, engine: Profiler) -> None:
        self._engine = engine
        self._rows: dict[str, int] = defaultdict(count().__next__)
        self._objects = self._characters = 0
        self.types, self.slots = GrowingTable(), GrowingTable()
        self.memo: dict[int, Any] = {}  # for the engine, by type

    @property
    def is_full(self) -> bool:
        return self.types.size > _MOST_TYPES or self._objects > _MOST_OBJECTS or self._characters > _MOST_CHARACTERS

    def look_up(self, tokens: list[str]) -> np.ndarray:
        """Return each token's row of `types`."""
        rows = np.fromiter(map(self._rows.__getitem__, tokens), np.intp, len(tokens))
        if added := len(self._rows) - self.types.size:
            new = list(islice(reversed(self._rows), added))[::-1]
            self._add([token if token.isascii() else unicodedata.normalize("NFC", token) for token in new])
        return rows

    def _add(self, tokens: list[str]) -> None:
        stored = self._engine.stored
        numbers = self._engine.stored_numbers(tokens)
        starts, counts = stored.lists(numbers)
        features, lacking = stored.features[numbers], np.flatnonzero(numbers < 0)
        profiles = [self._engine.profile(tokens[row]) for row in lacking.tolist()]
        counts[lacking] = [len(profile.readings) for profile in profiles]
        firsts, rows = flatten(starts, counts)
        slots = {
            "type": np.arange(len(tokens), dtype=np.int32).repeat(counts) + self.types.size,
            "pattern": stored.readings["patterns"].take(rows, mode="clip"),
            "class": stored.readings["classes"].take(rows, mode="clip"),
            "prior": stored.readings["priors"].take(rows, mode="clip"),
            "reading": np.empty(len(rows), object),
            "made": np.zeros(len(rows), bool),
        }
        if profiles:
            own = ranges(firsts[lacking], counts[lacking])
            features[lacking] = [profile.features for profile in profiles]
            slots["class"][own] = [number for profile in profiles for number in profile.classes]
            slots["prior"][own] = [prior for profile in profiles for prior in profile.priors]
            slots["reading"][own] = objects([reading for profile in profiles for reading in profile.readings])
            slots["made"][own] = True
            self._objects += len(own)
        self._characters += sum(map(len, tokens))
        encoded = self._engine.encode(tokens, features)
        self.types.extend({"form": objects(tokens), "first": firsts + self.slots.size, "count": counts, **encoded})
        self.slots.extend(slots | {"prior": slots["prior"].astype(np.float32)})

    def readings(self, slots: np.ndarray) -> list[Reading]:
        """Return the readings of some distinct slots."""
        table = self.slots
        if len(new := slots[~table["made"][slots]]):
            tokens = self.types["form"][table["type"][new]].tolist()
            table["reading"][new] = objects(self._engine.stored.spelt(tokens, table["pattern"][new].tolist()))
            table["made"][new] = True
            self._objects += len(new)
        return table["reading"][slots].tolist()

    def readings_of(self, row: int) -> list[Reading]:
        """Return all the readings of a type."""
        first = self.types["first"].item(row)
        return self.readings(np.arange(first, first + self.types["count"].item(row)))


class Lattice(NamedTuple):
    """A run of tokens, with all their readings in one flat list."""

    cache: Cache
    forms: list[str]
    gaps: np.ndarray
    types: np.ndarray  # each token's row in the cache
    firsts: np.ndarray  # where each token's readings start in the flat list
    counts: np.ndarray
    slots: np.ndarray  # each reading's row in the cache

    @classmethod
    def of(cls, cache: Cache, forms: list[str], gaps: np.ndarray, types: np.ndarray) -> "Lattice":
        counts = cache.types["count"][types]
        firsts, slots = flatten(cache.types["first"][types], counts)
        return cls(cache, forms, gaps, types, firsts, counts, slots)

    def part(self, token: int, values: np.ndarray) -> list[Any]:
        """Return one token's part of a list that has a value for each reading."""
        first = self.firsts.item(token)
        return values[first : first + self.counts.item(token)].tolist()
