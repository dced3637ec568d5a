"""The exception pass at work: multiwords and rules take states away before the trigrams weigh them."""

from typing import NamedTuple

import numpy as np

from parlata.lexicon.multiwords import Multiwords
from parlata.storage import Model
from parlata.tagging.cache import Lattice
from parlata.tagging.vest import exceptions
from parlata.tagging.vest.frequencies import SLOTS
from parlata.text.spelling import fold

_REMEMBERED = 20_000  # tokens


class _View(NamedTuple):
    """A token as rules see it."""

    likely: set[str]  # the names of its likeliest reading
    may: set[str]  # the names of all its live readings
    slots: list[tuple[int, set[str]]]  # each live reading's slot and names


class Narrower:
    def __init__(self, model: Model, multiwords: Multiwords) -> None:
        self._rules = exceptions.parse(model.tables["rules"])
        self._multiword_tags: dict[str, list[str]] = model.tables["multiwords"]
        self._multiwords = multiwords

    def narrow(self, lattice: Lattice, sentences: list[int], weights: np.ndarray) -> dict[int, str]:
        """Zero the weights of the forbidden states, and return what forbade them for each token."""
        if len(lattice.cache.memo) > _REMEMBERED:
            lattice.cache.memo.clear()
        keys = [fold(form) for form in lattice.forms]
        ambiguous = (weights[:, 1] > 0).tolist()
        outcomes: dict[int, tuple[str, str]] = {}
        for start, end, _ in self._multiwords.find(keys):
            expression = " ".join(keys[start:end])
            if sentences[start] == sentences[end - 1]:
                for token, tag in enumerate(self._multiword_tags.get(expression, ()), start):
                    outcomes[token] = tag, f"multiword {expression}"
        for token in [token for token, key in enumerate(keys) if key in self._rules and ambiguous[token]]:
            for rule in self._rules[keys[token]]:
                if all(self._holds(condition, lattice, keys, sentences, token) for condition in rule.conditions):
                    outcomes[token] = rule.tag, f"rule {rule.name}"
                    break
        reasons = {}
        for token, (tag, reason) in outcomes.items():
            live = self._view(lattice, token).slots if ambiguous[token] else []
            kept = {slot for slot, names in live if exceptions.allows(tag, names)}
            if 0 < len(kept) < len({slot for slot, _ in live}):
                weights[token] *= [slot in kept for slot in range(SLOTS)]
                reasons[token] = reason
        return reasons

    def _holds(
        self, condition: exceptions.Condition, lattice: Lattice, keys: list[str], sentences: list[int], token: int
    ) -> bool:
        for offset in condition.offsets:
            place = token + offset
            if not 0 <= place < len(keys) or sentences[place] != sentences[token]:
                fits = exceptions.EDGE in condition.names
            elif condition.test == "is":
                fits = keys[place] in condition.names
            else:
                fits = not condition.names.isdisjoint(getattr(self._view(lattice, place), condition.test))
            if fits:
                return not condition.negated
        return condition.negated

    def _view(self, lattice: Lattice, token: int) -> _View:
        cache, row = lattice.cache, lattice.types.item(token)
        if row not in cache.memo:
            classes, priors = cache.slots["class"], cache.slots["prior"]
            live = sorted(
                (classes.item(s), -priors.item(s), s) for s in lattice.part(token, lattice.slots) if priors[s]
            )
            readings = cache.readings(np.array([slot for _, _, slot in live]))
            slots = [(own[0], exceptions.names(reading)) for own, reading in zip(live, readings, strict=True)]
            cache.memo[row] = _View(slots[0][1], set().union(*(own for _, own in slots)), slots)
        return cache.memo[row]
