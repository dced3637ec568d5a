"""Where posts are from, by whichever of coordinates, town and region they give."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from parlata.formats.posts import Post
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.geometry import distance_km, nearest
from parlata.locating.regions import REGIONS, canonical_region
from parlata.locating.towns import find_town
from parlata.progress import note

# A point farther than this from every known town is abroad.
TOWN_KM = 15


def region_of(post: Post) -> str | None:
    """A post's region: Italy's under their usual names, any other as it is written."""
    return (canonical_region(post.region) or post.region.strip() or None) if post.region else None


def note_regions_abroad(posts: Sequence[Post]) -> None:
    """Name the regions that are not Italy's, in case one is a slip of the keyboard."""
    if names := sorted({region_of(post) or "" for post in posts} - {"", *REGIONS}):
        note(f"Taken as regions outside Italy: {', '.join(map(repr, names[:10]))}{', …' * (len(names) > 10)}")


def points_of(posts: Sequence[Post], gazetteer: Gazetteer) -> np.ndarray:
    """Each post's coordinates, or else those of the town that it names, or else NaN."""
    points = np.array([(post.latitude, post.longitude) for post in posts], dtype=np.float64).reshape(-1, 2)
    find = cache(partial(find_town, gazetteer))
    for row in np.flatnonzero(np.isnan(points).any(axis=1)).tolist():
        found = find(place, region_of(posts[row])) if (place := posts[row].place) else None
        points[row] = np.nan if found is None else gazetteer.town_points[found]
    return points


def regions_of(posts: Sequence[Post], gazetteer: Gazetteer) -> list[str | None]:
    """Each post's region, or else that of the town at its point."""
    regions, points = [region_of(post) for post in posts], points_of(posts, gazetteer)
    rows = np.flatnonzero(~np.isnan(points[:, 0]) & np.array([region is None for region in regions], bool))
    towns = nearest(points[rows], gazetteer.town_points)
    near = distance_km(points[rows], gazetteer.town_points[towns]) <= TOWN_KM
    for row, town in zip(rows[near], towns[near], strict=True):
        regions[row] = gazetteer.places[gazetteer.town_places[town]].region
    return regions
