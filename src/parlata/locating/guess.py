"""What locating returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from parlata.markup import notebook_box, table

_PLACED = ("region", "latitude", "longitude", "place", "variety", "confidence", "radius_km")
_FAMILY = ("family", "family_confidence", "family_iso")
COLUMNS = (*_PLACED, "evidence", *_FAMILY, "dialect_share")
FIELDS = (*_PLACED, "reason", *_FAMILY, "dialect_share", "dialect_texts")
AMOUNTS = slice(-2, None)  # the fields that say how much dialect there is, which an abstention has too
_SHOWN_WORDS = 10


class Reason(StrEnum):
    """Why a locator abstained."""

    NO_WORDS = "no words"
    STANDARD = "standard Italian"
    FOREIGN = "another language"
    UNKNOWN = "unknown words"
    UNSURE = "no likely region"


class Place(NamedTuple):
    """A dialect area, named after its main town and placed there."""

    name: str
    region: str | None
    variety: str | None
    latitude: float | None
    longitude: float | None


class Evidence(NamedTuple):
    """A word that points to a place."""

    word: str  # text[start:end]
    start: int
    end: int
    weight: float  # what it adds to the log odds of the answer
    area: str  # the region where it is at home


class Marker(NamedTuple):
    """A word that marks a place."""

    word: str
    italian: str | None
    ratio: float  # how many times commoner it is there
    score: float  # the log-likelihood that it is commoner there, which ranks the words


class Ranking:
    """Lists some things by their probability, which is a linear function of the places' probabilities."""

    def __init__(self, things: Sequence[Any], shares: np.ndarray) -> None:
        self._things, self._shares = things, shares.astype(np.float64)

    def __call__(self, odds: np.ndarray) -> list[tuple[Any, float]]:
        pairs = zip(self._things, (odds.dot(self._shares) / odds.sum(dtype=np.float64)).tolist(), strict=True)
        return sorted(pairs, key=itemgetter(1), reverse=True)


@dataclass(slots=True)
class Answers:
    """What the guesses of one batch share. Their reasons and rankings become objects only when someone asks."""

    fields: np.ndarray  # of objects: a row for each guess, a column for each of `FIELDS`
    odds: np.ndarray | None = None  # a row for each guess, a column for each place
    places: Ranking | None = None
    regions: Ranking | None = None
    explain: Callable[[int], list[Evidence]] | None = None

    def guesses(self) -> list["Guess"]:
        guesses = list(map(object.__new__, repeat(Guess, len(self.fields))))
        for row, guess in enumerate(guesses):
            guess._answers, guess._row = self, row
        return guesses


def _field(name: str) -> Any:
    number = FIELDS.index(name)
    return property(lambda guess: guess._answers.fields[guess._row, number])


class Guess:
    """Where a text's way of writing belongs. When the locator abstains, `reason` says why and there is no place."""

    __slots__ = ("_answers", "_row")
    region: str | None = _field("region")
    latitude: float | None = _field("latitude")
    longitude: float | None = _field("longitude")
    place: str | None = _field("place")
    variety: str | None = _field("variety")
    confidence: float | None = _field("confidence")  # the probability that the region is right
    radius_km: float | None = _field("radius_km")  # holds the true place four times in five
    reason: Reason | None = _field("reason")
    family: str | None = _field("family")  # of the variety
    family_confidence: float | None = _field("family_confidence")
    family_iso: str | None = _field("family_iso")  # ISO 639-3
    dialect_share: float | None = _field("dialect_share")  # of the words
    dialect_texts: int | None = _field("dialect_texts")  # how many of the pooled texts had dialect

    def __init__(
        self,
        region: str | None = None,
        latitude: float | None = None,
        longitude: float | None = None,
        place: str | None = None,
        variety: str | None = None,
        confidence: float | None = None,
        radius_km: float | None = None,
        reason: Reason | None = None,
        family: str | None = None,
        family_confidence: float | None = None,
        family_iso: str | None = None,
        dialect_share: float | None = None,
        dialect_texts: int | None = None,
    ) -> None:
        placed = (region, latitude, longitude, place, variety, confidence, radius_km)
        values = (*placed, reason, family, family_confidence, family_iso, dialect_share, dialect_texts)
        self._answers, self._row = Answers(np.array([values], object)), 0

    @property
    def evidence(self) -> list[Evidence]:
        """The deciding words, strongest first."""
        return list(self._answers.explain(self._row)) if self._answers.explain else []

    @property
    def places(self) -> list[tuple[Place, float]]:
        """Every place with its probability, likeliest first."""
        return self._ranked(self._answers.places)

    @property
    def regions(self) -> list[tuple[str, float]]:
        """Every region with its probability, likeliest first."""
        return self._ranked(self._answers.regions)

    def to_dict(self, prefix: str = "pred_") -> dict[str, Any]:
        """The output columns, all None on abstention but the share. Evidence is a list of dicts."""
        values = self._values()[:-1]
        values[len(_PLACED)] = (
            None
            if values[len(_PLACED)]
            else [
                {"word": word, "start": start, "end": end, "weight": weight, "area": area}
                for word, start, end, weight, area in self.evidence
            ]
        )
        return dict(zip(_names(prefix), values, strict=True))

    def __getstate__(self) -> Answers:
        """A pickled guess takes along its own answer, and nothing of the other texts in its batch."""
        answers, own = self._answers, slice(self._row, self._row + 1)
        odds = None if answers.odds is None else answers.odds[own]
        return replace(answers, fields=answers.fields[own], odds=odds, explain=[self.evidence].__getitem__)

    def __setstate__(self, answers: Answers) -> None:
        self._answers, self._row = answers, 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Guess) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(tuple(self._values()))

    def __repr__(self) -> str:
        return f"Guess({', '.join(f'{name}={getattr(self, name)!r}' for name in FIELDS)})"

    def _repr_html_(self) -> str:
        if self.reason:
            return notebook_box(f"<p>No answer: {self.reason}.</p>")
        facts = {
            "Variety": self.variety,
            "Family": self.family,
            "Place": self.place,
            "Region": self.region,
            "Confidence": self.confidence and f"{self.confidence:.0%}",
            "Radius": self.radius_km and f"{self.radius_km:.0f} km",
        }
        known = {name: str(value) for name, value in facts.items() if value}
        tables = table(list(known), [list(known.values())])
        if evidence := [(item.word, item.area, f"{item.weight:.1f}") for item in self.evidence[:_SHOWN_WORDS]]:
            tables += table(["Deciding word", "Home area", "Weight"], evidence, numeric=(2,))
        if self.latitude is None or self.longitude is None:
            return notebook_box(tables)
        from parlata.locating.sketch import sketch

        return notebook_box(
            tables, sketch(self.latitude, self.longitude, self.radius_km, dict(self.regions)), "svg+xml"
        )

    def _values(self) -> list[Any]:
        return self._answers.fields[self._row].tolist()

    def _ranked(self, ranking: Ranking | None) -> list[tuple[Any, float]]:
        odds = self._answers.odds
        return ranking(odds[self._row]) if ranking and odds is not None else []


@lru_cache(maxsize=16)
def _names(prefix: str) -> tuple[str, ...]:
    return tuple(prefix + name for name in COLUMNS)
