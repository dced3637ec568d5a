"""Posts to a model of the `words` engine."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from parlata.caching import lazy
from parlata.errors import InputError
from parlata.evaluation.locator import score_guesses
from parlata.formats.posts import Post
from parlata.locating.batching import batches
from parlata.locating.choice import COVERAGE
from parlata.locating.gazetteer import Gazetteer, italy
from parlata.locating.locator import Locator
from parlata.locating.words.arrays import Index, padded
from parlata.locating.words.counts import Counts
from parlata.locating.words.hashtags import split_hashtags
from parlata.locating.words.migration import upgraded
from parlata.locating.words.scanning import Scan
from parlata.progress import meter
from parlata.storage import BUNDLED, Model, load_model
from parlata.training.locator.background import Background
from parlata.training.locator.constants import Constants
from parlata.training.locator.counts import added, count
from parlata.training.locator.evidence import Estimator
from parlata.training.locator.labels import label_posts

STRAYING = 0.12  # of each region's probability, spread by population and posting, as people move about
# With enough posts, one in ten is held out, to score the model and to try these settings on.
FOLDS, LEAST_HELD_OUT, MOST_HELD_OUT = 10, 200, 5000
SHARPNESSES = [round(Constants().sharpness * factor, 2) for factor in (1, 0.85, 1.2, 0.7, 1.45, 0.55, 0.4)]
STRAYINGS = (STRAYING, 0.22, 0.35, 0.05, 0.5)
NO_WORDS = "The training data has no words: check the files and their column of texts"
OWN_POSTS = {"name": "The posts given to training", "licence": "Those of the posts"}


def train_locator(posts: Sequence[Post], base: Model | None = None) -> Model:
    """Learn from posts that have coordinates, a town or a region. With `base`, add them to what that model knows."""
    if base and base.engine != "words":
        raise InputError(f"Training cannot start from a model of the {base.engine} engine: name a words model")
    posts, base = [post for post in posts if post.text.strip()], base and upgraded(base)
    folds = [zlib.crc32(post.text.casefold().encode(errors="replace")) % FOLDS for post in posts]
    held_out = [post for post, fold in zip(posts, folds, strict=True) if fold == 0][
        :: len(posts) // FOLDS // MOST_HELD_OUT + 1
    ]
    rest = [post for post, fold in zip(posts, folds, strict=True) if fold != 0]
    enough = min(len(held_out), len(rest)) >= LEAST_HELD_OUT
    with meter("Training", 1 + enough) as advance:
        model = _fit(posts, base)
        advance(1)
        if enough:
            settings, scores = _calibrated(_fit(rest, base), held_out)
            model.tables |= settings
            model.scores = {"One post in ten, held out": scores}
    return model


def _fit(posts: Sequence[Post], base: Model | None) -> Model:
    origin = base or load_model(BUNDLED / "locator", "locator")
    background = Background.from_model(origin)
    if not posts:
        raise InputError(NO_WORDS)
    gazetteer, targets = label_posts(posts, Gazetteer.from_model(base) if base else italy())
    counts, writers = count(_scans(posts, background), targets), targets.sum(axis=0)
    if not counts.spellings:
        raise InputError(NO_WORDS)
    if base:
        counts = added(counts, Counts.from_model(base))
        writers[: len(base.arrays["writers"])] += base.arrays["writers"]
    sources = [source for source in origin.sources if source != OWN_POSTS]
    atlas = {name: array for name, array in origin.arrays.items() if base and name.startswith("atlas_")}
    model = Assembler(counts, background, gazetteer, writers, [OWN_POSTS, *sources], atlas).model(Constants())
    if not base:
        _inherit_traits(model.arrays, origin.arrays)
    return model


def _inherit_traits(arrays: dict[str, np.ndarray], origin: dict[str, np.ndarray]) -> None:
    """What the bundled model knows to be dialect stays so, since a few posts are too little to tell."""
    at = Index(arrays["keys"]).find(origin["keys"])
    arrays["strengths"][at] = np.maximum(arrays["strengths"][at], origin["strengths"])
    arrays["foreignness"][at] = np.minimum(arrays["foreignness"][at], origin["foreignness"])


def _scans(posts: Sequence[Post], background: Background) -> Iterator[Scan]:
    index, zipfs = Index(background.keys), padded(background.commonness)
    for scan in map(Scan, batches(post.text for post in posts)):
        split_hashtags(scan, index, zipfs)
        yield scan


def _calibrated(model: Model, posts: Sequence[Post]) -> tuple[dict[str, float], dict[str, float]]:
    """The settings under which confidence and radius are most honest on some posts, and the scores under them."""

    @cache
    def scores(sharpness: float, straying: float) -> dict[str, float]:
        locator = Locator(replace(model, tables=model.tables | {"sharpness": sharpness, "straying": straying}))
        return score_guesses(posts, list(locator.pipe([post.text for post in posts], always=True)))

    sharpness = min(SHARPNESSES, key=lambda value: round(scores(value, STRAYING).get("calibration_error", 0), 2))
    straying = min(STRAYINGS, key=lambda value: abs(scores(sharpness, value).get("within_radius", 0) - COVERAGE))
    return {"sharpness": sharpness, "straying": straying}, scores(sharpness, straying)


@dataclass
class Assembler:
    """All that a model is made from, but for the constants."""

    counts: Counts
    background: Background
    gazetteer: Gazetteer
    writers: np.ndarray  # how many posts come from each place, which gives the prior
    sources: list[dict[str, str]]
    atlas: dict[str, np.ndarray]

    def model(self, constants: Constants) -> Model:
        arrays = self.gazetteer.arrays | self.atlas | self._estimator.arrays(constants)
        arrays["writers"] = self.writers.astype(np.float32)
        arrays["log_prior"] = constants.prior_power * _log_prior(self.writers, self.gazetteer)
        tables = {name: getattr(constants, name) for name in ("sharpness", "saturation", "fading", "letters")}
        model = Model("locator", "words", self.gazetteer.tables | tables | {"straying": STRAYING}, arrays, self.sources)
        self.counts.store(model)
        return model

    @lazy
    def _estimator(self) -> Estimator:
        return Estimator(self.counts, self.background, self.gazetteer.points)


def _log_prior(writers: np.ndarray, gazetteer: Gazetteer) -> np.ndarray:
    """A region that no post came from is ruled out. In the others, every place is possible."""
    seen = np.bincount(gazetteer.place_regions, writers)[gazetteer.place_regions] > 0
    return np.where(seen, np.log(writers + 0.2), -np.inf).astype(np.float32)
