"""From a distribution over places to one answer: region, point, confidence and radius. Both engines share it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from parlata.locating.families import FAMILY_OF
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.geometry import distance_table, nearest
from parlata.locating.guess import FIELDS, Answers, Place, Ranking

COVERAGE = 0.8
# Beyond this distance one miss is as bad as another, so a far rival cannot pull the point towards itself.
FAR_KM = 300
# A place of another family counts as less near, or an enclave would be the answer for the land around it.
OTHER_FAMILY = 0.85
LEAST_RADIUS_KM, RINGS = 7, 32
# Products and sums of whole numbers below 2**24 are exact in float32, so no answer depends on its batch.
_WHOLE, _SHARE = 2**14, 2**9
_THOUSANDTHS = np.array([*(np.arange(1001) / 1000).tolist(), None])


class Chooser:
    """The answer is the likeliest region and, in it, the place at the least expected distance from the truth.

    `moves` says how the probability of each place (rows) is first shared among the places of its region (columns).
    """

    def __init__(self, gazetteer: Gazetteer, moves: np.ndarray | None = None) -> None:
        self.gazetteer = gazetteer
        count = len(gazetteer.places)
        moves = np.eye(count) if moves is None else moves
        regions = dict.fromkeys(place.region for place in gazetteer.places if place.region)
        members = np.array([[place.region == region for region in regions] for place in gazetteer.places])
        self._rankings = Ranking(gazetteer.places, moves), Ranking(list(regions), members)
        self._fields = np.array([_fields_at(place) for place in gazetteer.places], object)
        families = self._fields[:, FIELDS.index("family")]
        self._kin = ((families[:, None] == families) & families.astype(bool)).astype(np.float32)
        self._distances = distance_table(gazetteer.points, gazetteer.town_points).astype(np.float32)
        self._members, self._nearness = _candidates(gazetteer, self._distances, moves, self._kin)
        self._radii = np.ceil(np.geomspace(LEAST_RADIUS_KM, np.nanmax(self._distances) + 1, RINGS))
        self._radius_fields = np.array([*self._radii.tolist(), None])
        self._moves, self._within = moves, dict[int, np.ndarray]()

    def answers(self, odds: np.ndarray) -> Answers:
        """An answer for each row, which is in proportion to the places' probabilities."""
        mass = np.multiply(odds, _WHOLE / np.einsum("ij->i", odds)[:, None], dtype=np.float32)
        by_region = np.rint(mass, out=mass) @ self.gazetteer.membership
        regions, totals = by_region.argmax(axis=1), np.einsum("ij->i", by_region)
        centres = self._members[regions, _grouped_products(mass, regions, self._nearness.__getitem__).argmax(axis=1)]
        confidence = np.rint(by_region[np.arange(len(mass)), regions] / totals * 1000).astype(np.intp)
        fields = self._fields.take(centres, axis=0)
        fields[:, FIELDS.index("confidence")] = _THOUSANDTHS.take(confidence)
        masses = _grouped_products(mass, centres, self._shares_within)
        enough = masses[:, :RINGS] >= (COVERAGE * _SHARE * totals)[:, None]
        rings = np.where(enough[:, -1], enough.argmax(axis=1), RINGS)
        fields[:, FIELDS.index("radius_km")] = self._radius_fields.take(rings)
        kin = np.rint(masses[:, RINGS] / totals * 1000).astype(np.intp)
        kin[self._kin.diagonal().take(centres) == 0] = -1
        fields[:, FIELDS.index("family_confidence")] = _THOUSANDTHS.take(kin)
        return Answers(fields, odds, *self._rankings)

    def answers_at(self, points: np.ndarray) -> Answers:
        """An answer for each bare point, named after the nearest town. It has no confidence or radius."""
        towns = nearest(points, self.gazetteer.town_points)
        fields = self._fields.take(self.gazetteer.town_places[towns], axis=0)
        fields[:, [FIELDS.index("latitude"), FIELDS.index("longitude")]] = np.asarray(points, np.float64).round(4)
        fields[:, FIELDS.index("place")] = [self.gazetteer.town_names[town] for town in towns]
        return Answers(fields)

    def _shares_within(self, centre: int) -> np.ndarray:
        """How much of each place (rows) lies within each radius (columns) of a centre and, last, in its family."""
        if centre not in self._within:
            shares = np.zeros((len(self.gazetteer.places), RINGS + 1))
            rings = np.searchsorted(self._radii, self._distances[centre])
            np.add.at(shares, (self.gazetteer.town_places, rings), self.gazetteer.town_shares)
            within = np.rint(self._moves @ shares[:, :-1].cumsum(axis=1) * _SHARE)
            self._within[centre] = np.column_stack([within, self._kin[centre]]).astype(np.float32)
        return self._within[centre]


def _fields_at(place: Place) -> list[object]:
    family, iso = FAMILY_OF.get(place.variety, (None, None))
    known = place._asdict() | {"place": place.name, "family": family, "family_iso": iso}
    return list(map(known.get, FIELDS))


def _candidates(
    gazetteer: Gazetteer, distances: np.ndarray, moves: np.ndarray, kin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each region, its places, repeated to one number, and how near each place (rows) is to those (columns)."""
    towns = np.fmax(FAR_KM - distances, 0) * gazetteer.town_shares
    nearness = moves @ np.transpose([np.bincount(gazetteer.town_places, row, len(moves)) for row in towns])
    nearness *= np.where(kin > 0, 1, OTHER_FAMILY)
    most = np.bincount(gazetteer.place_regions).max()
    members = np.array([np.resize(np.flatnonzero(column), most) for column in gazetteer.membership.T])
    return members, np.rint(nearness[:, members].swapaxes(0, 1)).astype(np.float32, order="C")


def _grouped_products(rows: np.ndarray, groups: np.ndarray, matrix_of: Callable[[int], np.ndarray]) -> np.ndarray:
    """Each row times its group's matrix."""
    order = np.argsort(groups.astype(np.uint16), kind="stable")  # a radix sort
    rows, products = rows.take(order, axis=0), np.empty((len(rows), matrix_of(0).shape[1]), np.float32)
    for group, (start, end) in enumerate(pairwise([0, *np.bincount(groups).cumsum().tolist()])):
        if start < end:
            rows[start:end].dot(matrix_of(group), products[start:end])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return products.take(places, axis=0)
