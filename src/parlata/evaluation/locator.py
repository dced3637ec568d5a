"""Score guesses against posts whose places are known."""

from collections import Counter
from collections.abc import Sequence
from typing import SupportsFloat

import numpy as np

from parlata.errors import InputError
from parlata.evaluation.calibration import calibration_error
from parlata.evaluation.truth import points_of, regions_of
from parlata.formats.columns import listed
from parlata.formats.posts import Post
from parlata.locating.gazetteer import italy
from parlata.locating.geometry import distance_km
from parlata.locating.guess import Guess
from parlata.progress import note


def scorable(posts: Sequence[Post]) -> list[Post]:
    """The posts that say where they are from. A town that is a post's only label, and is unknown, is an error."""
    located, regions = ~np.isnan(points_of(posts, italy())[:, 0]), regions_of(posts, italy())
    unplaced = [post for post, point, region in zip(posts, located, regions, strict=True) if not (point or region)]
    if towns := list(dict.fromkeys(post.place for post in unplaced if post.place)):
        raise InputError(
            f"No Italian town is known as {listed(towns)}: correct the name, or add a region or coordinates"
        )
    if len(unplaced) == len(posts):
        raise InputError("The posts have no region or coordinates to score against: add a column for either")
    if unplaced:
        note(f"Left out {len(unplaced):,} of {len(posts):,} rows, which have no region, town or coordinates")
    kept = [post for post, point, region in zip(posts, located, regions, strict=True) if point or region]
    for count, measures in ((located.sum(), "Distances"), (sum(map(bool, regions)), "Regions")):
        if 0 < count < len(kept):
            note(f"{measures} are scored on {count:,} of {len(kept):,} posts: the others' labels do not give them")
    return kept


def score_guesses(posts: Sequence[Post], guesses: Sequence[Guess]) -> dict[str, float]:
    """GeoLingIt's measures and some of ours. One that the labels or the guesses cannot support is left out.

    An abstention counts as a wrong region, and has no distance.
    """
    truths, distances = regions_of(posts, italy()), errors_km(posts, guesses)
    scores: dict[str, float] = {"posts": len(posts)}
    if (measured := distances[~np.isnan(distances)]).size:
        scores |= {"mean_km": round(float(measured.mean()), 1), "median_km": round(float(np.median(measured)), 1)}
    if labelled := [(truth, guess) for truth, guess in zip(truths, guesses, strict=True) if truth]:
        scores |= _region_scores(labelled)
    if len(scores) == 1:
        raise InputError("The posts have no region or coordinates to score against: add a column for either")
    radii = np.array([guess.radius_km for guess in guesses], dtype=np.float64)
    if (both := ~np.isnan(distances + radii)).any():
        scores["within_radius"] = round(float(np.mean(distances[both] <= radii[both])), 3)
    return scores


def errors_km(posts: Sequence[Post], guesses: Sequence[Guess]) -> np.ndarray:
    """How far off each guess is: NaN where it or its post has no point."""
    guessed = np.array([(guess.latitude, guess.longitude) for guess in guesses], dtype=np.float64).reshape(-1, 2)
    return distance_km(points_of(posts, italy()), guessed)


def _region_scores(labelled: list[tuple[str, Guess]]) -> dict[str, float]:
    """The averages are over the regions in the gold data."""
    gold, guessed = Counter(truth for truth, _ in labelled), Counter(guess.region for _, guess in labelled)
    right = Counter(truth for truth, guess in labelled if guess.region == truth)
    scores: dict[str, SupportsFloat] = {
        "macro_f1": np.mean([2 * right[region] / (gold[region] + guessed[region]) for region in gold]),
        "accuracy": right.total() / len(labelled),
        "balanced_accuracy": np.mean([right[region] / gold[region] for region in gold]),
    }
    if sure := [(guess.confidence, guess.region == truth) for truth, guess in labelled if guess.confidence is not None]:
        scores["calibration_error"] = calibration_error(sure)
    return {name: round(float(value), 3) for name, value in scores.items()}
