"""Turn posts' coordinates, town names and regions into places of a gazetteer, adding places where it has none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parlata.errors import InputError
from parlata.evaluation.truth import TOWN_KM, points_of, region_of
from parlata.formats.posts import Post
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.geometry import distance_km, distance_table, nearest
from parlata.locating.guess import Place
from parlata.locating.regions import REGIONS, canonical_region

# A few points this far from any town are on Italy's islets and boats, and need no places of their own.
OFFSHORE_KM, OFFSHORE_SHARE = 60, 0.01
# New places have this radius, doubled until there are few enough of them.
PLACE_KM, MAX_NEW_PLACES = 30, 128


def label_posts(posts: Sequence[Post], gazetteer: Gazetteer) -> tuple[Gazetteer, np.ndarray]:
    """The gazetteer, extended to cover the posts, and a row for each post that sums to 1 over its places.

    A point belongs to the place of the nearest town, in its region if it names one. With no region, a point abroad
    within 15 km of an Italian town counts as that town, and other points abroad get places that have no region.
    A post with only a region is spread over that region's places by population.
    """
    points, regions = points_of(posts, gazetteer), np.array([region_of(post) or "" for post in posts])
    located = ~np.isnan(points[:, 0])
    if unlabelled := np.flatnonzero(~located & (regions == "")).tolist():
        raise InputError(
            f"{len(unlabelled)} posts have no region, coordinates or known town (the first is "
            f"{posts[unlabelled[0]].text[:40]!r}): label or remove them"
        )
    if (new := len(set(regions) - {"", *REGIONS})) >= MAX_NEW_PLACES:
        raise InputError(f"The posts name {new} regions outside Italy: merge them into fewer than {MAX_NEW_PLACES}")
    towns = _towns(points, regions, gazetteer)
    if (abroad := np.flatnonzero(located & (towns < 0))).size:
        names = [posts[row].place for row in abroad.tolist()]
        gazetteer, towns[abroad] = _with_places(gazetteer, points[abroad], regions[abroad], names)
    unknown = sorted(set(regions[~located].tolist()) - {place.region for place in gazetteer.places})
    gazetteer = replace(gazetteer, places=gazetteer.places + [Place(name, name, None, None, None) for name in unknown])
    targets = np.zeros((len(posts), len(gazetteer.places)), np.float32)
    targets[located, gazetteer.town_places[towns[located]]] = 1
    for region in set(regions[~located]):
        weights = np.array([place.region == region for place in gazetteer.places]) * (gazetteer.weights + 1)
        targets[~located & (regions == region)] = weights / weights.sum()
    return gazetteer, targets


def _towns(points: np.ndarray, regions: np.ndarray, gazetteer: Gazetteer) -> np.ndarray:
    """The known town at each point, in the post's own region if it has one; -1 where there is none."""
    towns = np.full(len(points), -1)
    town_regions = np.array([place.region or "" for place in gazetteer.places])[gazetteer.town_places]
    for region in set(regions):
        rows = np.flatnonzero((regions == region) & ~np.isnan(points[:, 0]))
        candidates = np.flatnonzero((town_regions == region) | (region == ""))
        if rows.size and candidates.size:
            distinct, inverse = np.unique(points[rows], axis=0, return_inverse=True)
            found = candidates[nearest(distinct, gazetteer.town_points[candidates])][inverse]
            distances = distance_km(points[rows], gazetteer.town_points[found])
            offshore = (distances > TOWN_KM) & (distances <= OFFSHORE_KM)
            reach = OFFSHORE_KM if offshore.mean() <= OFFSHORE_SHARE else TOWN_KM
            towns[rows] = np.where((distances <= reach) | bool(canonical_region(region)), found, -1)
    return towns


def _with_places(
    gazetteer: Gazetteer, points: np.ndarray, regions: np.ndarray, names: list[str | None]
) -> tuple[Gazetteer, np.ndarray]:
    """Make a new town of the points in each tenth of a degree, and group those into new places.

    Also gives each point's town.
    """
    cells = np.column_stack([points.round(1), np.unique(regions, return_inverse=True)[1]])
    _, firsts, towns, sizes = np.unique(cells, axis=0, return_index=True, return_inverse=True, return_counts=True)
    points, regions = np.column_stack([np.bincount(towns, axis) / sizes for axis in points.T]).round(2), regions[firsts]
    labels = [names[first] or f"{north:.2f}, {east:.2f}" for first, (north, east) in zip(firsts, points, strict=True)]
    radius = PLACE_KM
    while (centres := _centres(points, regions, sizes, radius)) is None:
        radius *= 2
    distances = distance_table(points, points[centres]) + 1e6 * (regions[:, None] != regions[centres])
    places = [Place(labels[town], str(regions[town]) or None, None, *points[town].tolist()) for town in centres]
    extended = Gazetteer(
        gazetteer.places + places,
        gazetteer.town_names + labels,
        np.concatenate([gazetteer.town_points, points], dtype=np.float32),
        np.concatenate([gazetteer.town_places, len(gazetteer.places) + distances.argmin(axis=1)], dtype=np.int16),
        np.concatenate([gazetteer.town_weights, sizes], dtype=np.float32),
    )
    return extended, len(gazetteer.town_names) + towns


def _centres(points: np.ndarray, regions: np.ndarray, sizes: np.ndarray, radius: float) -> list[int] | None:
    """Towns, from the busiest down, that have every town within `radius`; None if it takes too many."""
    waiting = np.argsort(-sizes, kind="stable")
    centres: list[int] = []
    while waiting.size and len(centres) < MAX_NEW_PLACES:
        centres.append(centre := waiting[0])
        far = distance_km(points[waiting], points[centre]) > radius
        waiting = waiting[far | (regions[waiting] != regions[centre])]
    return None if waiting.size else centres
