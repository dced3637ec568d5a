"""What the two engines share: running over tokens in windows, and picking each token's likeliest reading."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import marisa_trie
import numpy as np

from parlata.caching import Memo, lazy
from parlata.lexicon.reading import Reading
from parlata.lexicon.user import UserLexicon
from parlata.storage import Model
from parlata.tagging.batch import Columns, Note
from parlata.tagging.cache import Cache, Lattice
from parlata.tagging.candidates import Candidates
from parlata.tagging.layers import likeliest
from parlata.tagging.stored import Profile, StoredProfiles
from parlata.text.tokens import BOUNDARY, Tokens

_WINDOW = 3_000  # tokens
_MARGIN = 50  # context on each side of a cut through a paragraph
_IDLE_CACHES = 4


class Constraint(NamedTuple):
    """The likeliest reading that fits wins, if it has the least probability."""

    fits: Callable[[Reading], bool]
    least: float = 0


class Verdict(NamedTuple):
    probabilities: np.ndarray  # of each reading in the lattice
    ends: np.ndarray  # whether each token ends a sentence
    reason: Callable[[int], str]  # what decided a token


class Engine(ABC):
    """A model at work, which never changes. Each call borrows a cache that no other thread is using."""

    def __init__(self, model: Model, user: UserLexicon | None) -> None:
        self.candidates = Candidates(model.tables, user)
        self.stored = StoredProfiles(model)
        self._seen_words = model.arrays["seen_words"]
        self._idle: deque[Cache] = deque(maxlen=_IDLE_CACHES)

    @abstractmethod
    def profile(self, token: str) -> Profile:
        """Work out all that depends on a token's spelling alone."""

    @abstractmethod
    def encode(self, tokens: list[str], features: np.ndarray) -> Columns:
        """Turn profiles' features into the columns that `weigh` wants the cache to keep for each type."""

    @abstractmethod
    def weigh(self, lattice: Lattice, find_ends: bool) -> Verdict:
        """Weigh the readings in context. Without `find_ends`, only boundaries end sentences."""

    @lazy
    def seen_words(self) -> marisa_trie.Trie:
        return marisa_trie.Trie().frombytes(self._seen_words.tobytes())

    def stored_numbers(self, tokens: list[str]) -> np.ndarray:
        """Return -1 for a token whose profile is not stored, or is overruled by the user's lexicon."""
        find, user = self.stored.tokens.get, self.candidates.user
        numbers = np.array([find(token, -1) if token.isprintable() else -1 for token in tokens], np.intp)
        if user:
            numbers[[bool(user.readings(token)) for token in tokens]] = -1
        return numbers

    def decide(
        self, tokens: Tokens, find_ends: bool, explain: bool, constraints: Mapping[int, Constraint]
    ) -> tuple[list[Reading], Columns]:
        """Return the distinct readings chosen, and a batch's columns form, last, reading, confidence and note."""
        try:
            cache = self._idle.pop()
        except IndexError:
            cache = Cache(self)
        types, gaps = cache.look_up(tokens.forms or [","])[: len(tokens.forms)], tokens.gaps
        columns = {"reading": np.zeros_like(types), "confidence": np.zeros(len(types)), "last": gaps == BOUNDARY}
        columns |= {"note": np.empty(len(types), object)} if explain else {}
        readings_of = Memo(cache.readings_of)
        for low, start, stop, high in _windows(gaps):
            window_gaps = gaps[low:high].copy()
            window_gaps[-1] = BOUNDARY
            lattice = Lattice.of(cache, tokens.forms[low:high], window_gaps, types[low:high])
            verdict = self.weigh(lattice, find_ends)
            best = likeliest(verdict.probabilities, lattice.firsts, lattice.counts)
            confidences, kept = verdict.probabilities[best], slice(start - low, stop - low)
            for place in range(kept.start, kept.stop) if explain or constraints else ():
                readings, constraint = readings_of[lattice.types.item(place)], constraints.get(low + place)
                first, reason = lattice.firsts.item(place), "only reading" * (len(readings) == 1)
                unmet = constraint and not constraint.fits(readings[best.item(place) - first])
                shares = lattice.part(place, verdict.probabilities) if unmet or explain else []
                if constraint and unmet and (fitting := _fitting(readings, shares, constraint)):
                    best[place], confidences[place] = first + fitting[0], fitting[1]
                    reason = "likeliest reading that fits the given words"
                if explain:
                    ranked = sorted(zip(readings, shares, strict=True), key=lambda pair: -pair[1])
                    rounded = [(reading, round(share, 3)) for reading, share in ranked]
                    columns["note"][low + place] = Note(rounded, reason or verdict.reason(place))
            columns["reading"][start:stop] = lattice.slots[best[kept]]
            columns["confidence"][start:stop] = confidences[kept]
            columns["last"][start:stop] |= verdict.ends[kept]
        slots, columns["reading"] = np.unique(columns["reading"], return_inverse=True)
        columns |= {"form": cache.types["form"][types], "confidence": columns["confidence"].round(3)}
        chosen = cache.readings(slots)
        if not cache.is_full:  # nor does one come back that an interruption left half filled
            self._idle.append(cache)
        return chosen, columns


def _fitting(readings: list[Reading], shares: list[float], constraint: Constraint) -> tuple[int, float] | None:
    """Return the likeliest reading that meets a constraint, and its probability among those that do."""
    allowed = [index for index, reading in enumerate(readings) if constraint.fits(reading)]
    total = sum(shares[index] for index in allowed)
    if not allowed or total < constraint.least:
        return None
    best = max(allowed, key=shares.__getitem__)
    return best, shares[best] / total if total else 1 / len(allowed)


def _windows(gaps: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
    """Yield (first token read, first kept, end of those kept, end of those read).

    Where a paragraph is cut depends on that paragraph alone, so that batching changes no result.
    """
    boundaries = np.flatnonzero(gaps == BOUNDARY) + 1
    low = start = 0
    while start < len(gaps):
        last = boundaries.searchsorted(start + _WINDOW, "right") - 1
        if last >= 0 and boundaries[last] > start:
            stop = high = int(boundaries[last])
        else:
            stop = start + _WINDOW
            high = min(stop + _MARGIN, int(boundaries[last + 1]))
        yield low, start, stop, high
        low, start = stop - _MARGIN * (high > stop), stop
