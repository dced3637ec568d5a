"""From a place to the words that mark it, by the counts that a model keeps of its training texts."""

from difflib import get_close_matches
from functools import cache

import numpy as np

from parlata.errors import InputError
from parlata.lexicon.glossary import CLITIC_MARK, Glossary
from parlata.locating.families import FAMILY_OF
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import Marker, Place
from parlata.locating.regions import canonical_region, name_key
from parlata.locating.towns import find_town
from parlata.locating.words.arrays import Index, padded
from parlata.locating.words.counts import Counts
from parlata.locating.words.scanning import Scan
from parlata.locating.words.units import TRAIT_STEP
from parlata.storage import BUNDLED, Model, load_model
from parlata.text.spelling import fold

LEAST_STRENGTH, LEAST_RATIO = 1.0, 2.0
_SMOOTHING = 0.5  # uses, added on each side of a ratio
_TINY = 1e-12


class Markers:
    """Spellings that differ only in accents and apostrophes are one word."""

    def __init__(self, model: Model, gazetteer: Gazetteer) -> None:
        self._gazetteer, self._counts = gazetteer, Counts.from_model(model)
        scan = Scan(self._counts.spellings)
        keys = np.zeros((2, len(self._counts.spellings)), np.uint32)
        keys[:, scan.owners] = scan.word_keys()
        self._words = np.unique(keys[0], return_inverse=True)[1]
        strengths = padded(model.arrays["strengths"])[Index(model.arrays["keys"]).find(keys[1])]
        self._is_dialect = strengths * TRAIT_STEP >= LEAST_STRENGTH

    def __call__(self, place: str, against: str | None, most: int) -> list[Marker]:
        """Ranked by Dunning's log-likelihood."""
        inside = self._areas(place)
        outside = np.ones_like(inside) if against is None else self._areas(against)
        if against is not None and (inside == outside).all():
            raise InputError(f"{place} and {against} are in one dialect area: compare places that are farther apart")
        inside, outside = (inside & ~outside, outside) if (outside <= inside).all() else (inside, outside & ~inside)
        here, there = (self._counts.words @ areas.astype(np.float32) for areas in (inside, outside))
        for name, uses in (place, here), (against or f"outside {place}", there):
            if not uses.any():
                raise InputError(f"The model has no texts from {name}: name a place that its training data covers")
        own, other = np.bincount(self._words, here), np.bincount(self._words, there)
        share = own.sum() / (own.sum() + other.sum())
        ratios = (own / share + _SMOOTHING) / (other / (1 - share) + _SMOOTHING / share)
        both = own + other + _TINY
        scores = 2 * (own * np.log(own / (both * share) + _TINY) + other * np.log(other / (both * (1 - share)) + _TINY))
        by_use = np.argsort(-here, kind="stable")
        commonest = by_use[np.unique(self._words[by_use], return_index=True)[1]]
        found = np.flatnonzero(self._is_dialect[commonest] & (ratios >= LEAST_RATIO))
        regions = {area.region for area, is_in in zip(self._gazetteer.places, inside, strict=True) if is_in}
        return [
            Marker(word, _italian(word, regions), round(ratios.item(row), 1), round(scores.item(row), 1))
            for row in found[np.argsort(-scores[found], kind="stable")][:most].tolist()
            for word in [self._counts.spellings[commonest[row]]]
        ]

    def _areas(self, name: str) -> np.ndarray:
        """Which areas a region, variety, family or town stands for."""
        places, key = self._gazetteer.places, name_key(canonical_region(name) or name)
        names = [_names(place) for place in places]
        for column in zip(*names, strict=True):
            if (areas := np.array([bool(own) and name_key(own) == key for own in column])).any():
                return areas
        if (town := find_town(self._gazetteer, name, None)) is not None:
            return np.arange(len(places)) == self._gazetteer.town_places[town]
        known = {own for row in names for own in row if own} | set(self._gazetteer.town_names)
        close = get_close_matches(name[:60].title(), sorted(known), 3, 0.8)
        remedy = f"did you mean {' or '.join(close)}?" if close else "name a town, variety, family or region"
        raise InputError(f"No place is known as {name[:60]!r}: {remedy}")


def _names(place: Place) -> tuple[str, ...]:
    family = FAMILY_OF.get(place.variety)
    return place.region or "", place.variety or "", family.name if family else "", place.name


def _italian(word: str, regions: set[str | None]) -> str | None:
    """What a word means in some regions or, failing that, anywhere."""
    meanings = sorted(_glossary().meanings(fold(word)), key=lambda meaning: regions.isdisjoint(meaning.regions))
    return meanings[0].italian.replace(CLITIC_MARK, "") if meanings else None


@cache
def _glossary() -> Glossary:
    return Glossary(load_model(BUNDLED / "dialect", "dialect"))
