"""The locator, which here never abstains, and the lemmatiser as scikit-learn estimators. X is a sequence of texts."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from parlata.errors import InputError
from parlata.evaluation.truth import region_of
from parlata.formats.posts import Post, parse_point
from parlata.lexicon.reading import XPOS
from parlata.locating.geometry import distance_km
from parlata.locating.guess import Guess
from parlata.locating.locator import Locator
from parlata.storage import BUNDLED, load_model
from parlata.tagging.tagger import Tagger
from parlata.training.locator import train_locator


class _TextEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class ContentLemmas(TransformerMixin, _TextEstimator):
    """Gives the lemmas, in lower case, of the words of some classes.

    It can be a vectoriser's `analyzer`, which is called text by text. As a step before a vectoriser with
    `analyzer=list`, it gives the same features faster, since it tags in batches.
    """

    def __init__(
        self, upos: Collection[str] = ("NOUN", "PROPN", "VERB", "ADJ", "ADV"), tagger: Tagger | None = None
    ) -> None:
        self.upos, self.tagger = upos, tagger

    def __call__(self, text: str) -> list[str]:
        return next(self._lemmas([text]))

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> list[list[str]]:
        return list(self._lemmas(_texts(X)))

    def _lemmas(self, texts: list[str]) -> Iterator[list[str]]:
        if not (classes := set(self.upos)) <= XPOS.keys():
            raise InputError(f"upos cannot be {self.upos!r}: give a list of any of {', '.join(XPOS)}")
        for batch in (self.tagger or Tagger()).batches(texts):
            lemmas = [entry.lemma.lower() if entry.upos in classes else None for entry in batch.entries]
            words = batch.words["entry"].tolist()
            for start, stop in pairwise(batch.word_bounds[batch.text_bounds].tolist()):
                yield [lemma for word in words[start:stop] if (lemma := lemmas[word])]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class _LocatorEstimator(_TextEstimator):
    def __init__(self, base: str | PathLike[str] | None = None) -> None:
        """`base` is a model that training adds to: "bundled", or a folder. With None it learns from X alone."""
        self.base = base

    def _train(self, posts: list[Post]) -> Self:
        folder = BUNDLED / "locator" if self.base == "bundled" else self.base
        self.model_ = train_locator(posts, load_model(folder, "locator") if folder else None)
        self.locator_ = Locator(self.model_)
        return self

    def _guesses(self, X: Any) -> Iterator[Guess]:
        check_is_fitted(self)
        return self.locator_.pipe(_texts(X), always=True)


class RegionClassifier(ClassifierMixin, _LocatorEstimator):
    """y holds Italy's regions, however they are spelt, or any other labels.

    A region is one class, under its commonest spelling in y.
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        labels = column_or_1d(y)
        check_consistent_length(X, labels)
        check_classification_targets(labels)
        spellings = {_region(label): label for label, _ in reversed(Counter(labels).most_common())}
        self.classes_ = np.array(sorted(spellings.values()), labels.dtype)
        return self._train([Post(text, str(label)) for text, label in zip(_texts(X), labels, strict=True)])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Regions that `base` knows but y lacked are left out."""
        guesses = self._guesses(X)
        regions = list(map(_region, self.classes_))
        rows = (dict(guess.regions) for guess in guesses)
        shares = np.array([[row.get(region, 0.0) for region in regions] for row in rows]).reshape(-1, len(regions))
        shares += np.finfo(float).tiny  # where none of the classes is possible, they are all alike
        return shares / shares.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """Accuracy, for which any spelling of a region is right."""
        truth, found = (list(map(_region, labels)) for labels in (column_or_1d(y), self.predict(X)))
        return float(accuracy_score(truth, found, sample_weight=sample_weight))


class PointRegressor(RegressorMixin, _LocatorEstimator):
    """y holds a latitude and a longitude for each text."""

    def fit(self, X: Any, y: ArrayLike) -> Self:
        points = _points(y)
        check_consistent_length(X, points)
        return self._train([Post(text, None, *point) for text, point in zip(_texts(X), points.tolist(), strict=True)])

    def predict(self, X: Any) -> np.ndarray:
        return np.array([(guess.latitude, guess.longitude) for guess in self._guesses(X)], np.float64).reshape(-1, 2)

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """Minus the mean distance in km, so that greater is better."""
        return -float(np.average(distance_km(_points(y), self.predict(X)), weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        return tags


def _region(label: Any) -> str:
    return region_of(Post("", str(label))) or ""


def _texts(X: Any) -> list[str]:
    """A frame of one column will do, and so will any iterable, as for a vectoriser."""
    if isinstance(X, str):
        raise InputError("X must hold several texts, not be one string: put it in a list")
    cells = np.asarray(X if hasattr(X, "shape") else list(X), object)
    if cells.shape[1:] not in ((), (1,)):
        raise InputError(f"X has the shape {cells.shape}: give one column of texts")
    texts = cells.ravel().tolist()
    if kinds := {type(text).__name__ for text in texts if not isinstance(text, str)}:
        raise InputError(f"X must hold strings, not {min(kinds)}: use '' for a missing text")
    return texts


def _points(y: ArrayLike) -> np.ndarray:
    points = check_array(y, ensure_2d=False, input_name="y")
    if points.shape[1:] != (2,):
        raise InputError(f"y has the shape {points.shape}: give two columns, latitude and longitude")
    if (points == 0).all(axis=1).any():
        raise InputError("y has the point 0, 0, which stands for no place: leave out the rows that have it")
    return np.array([parse_point(str(north), str(east), abroad=False) for north, east in points])
