"""The `network` engine: a small convolutional network chooses among all the cascade's readings.

Every token goes through a few narrow convolutions. Those still in doubt get a second look from a wide layer.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from parlata.caching import lazy
from parlata.lexicon.steps import DICTIONARIES, Step
from parlata.lexicon.user import UserLexicon
from parlata.ranges import flatten
from parlata.storage import Model
from parlata.tagging.batch import Columns
from parlata.tagging.cache import Lattice
from parlata.tagging.candidates import Candidates
from parlata.tagging.context import Context, typing_style
from parlata.tagging.engine import Engine, Verdict
from parlata.tagging.features import class_name, reading_features, share_levels, token_features
from parlata.tagging.layers import ACTIVATION_STEPS, Layers, softmax
from parlata.tagging.stored import Profile
from parlata.text.tokens import BOUNDARY, JOINED

RANK_PENALTY = 4.0  # for each likelier lemma with the same tags


class FeatureIndex:
    """Numbers a token's features and classes by a model's tables. Zero stands for any feature that the model lacks."""

    def __init__(self, tables: Mapping[str, Any], candidates: Candidates) -> None:
        self._candidates = candidates
        self._classes = {name: index for index, name in enumerate(tables["classes"])}
        for name, index in list(self._classes.items()):  # the commonest class stands in for unseen ones of its UPOS
            self._classes.setdefault(name.partition(" ")[0], index)
        self._priors: dict[str, float] = tables["priors"]
        self._respelling_penalty: float = tables["respelling_penalty"]
        self._features: dict[str, dict[str, int]] = {}
        first = 1
        for kind, values in tables["features"].items():
            self._features[kind] = dict(zip(values, range(first, first + len(values)), strict=True))
            first += len(values)

    def profile(self, token: str) -> Profile:
        readings, dictionary = self._candidates(token), self._candidates.lexicon.dictionary
        levels = share_levels(token, readings, dictionary)
        features = token_features(token, readings, levels, dictionary)
        pairs, ranks = reading_features(token, readings, levels, dictionary), self._candidates.ranks(readings, levels)
        respelling = self._respelling_penalty * (readings[0].step in DICTIONARIES)
        classes, priors, find, weight = [], [], self._classes.get, self._priors.get
        for reading, (origin, share), rank in zip(readings, pairs, ranks, strict=True):
            rival = rank == 1 and find(class_name(reading, True))
            classes.append(rival or find(class_name(reading)) or find(reading.words[0].upos, 0))
            penalty = (0 if rival else RANK_PENALTY * rank) + (respelling if reading.step == Step.SPELLING else 0)
            priors.append(weight(origin, 0) + weight(share, 0) - penalty)
        return Profile(readings, classes, priors, [own.get(features[kind], 0) for kind, own in self._features.items()])


class NetworkEngine(Engine):
    def __init__(self, model: Model, user: UserLexicon | None = None) -> None:
        super().__init__(model, user)
        self._tables = model.tables
        self._dilations: list[int] = model.tables["dilations"]
        self._reach: list[int] = model.tables["reach"]
        self._doubt: float = model.tables["doubt"]
        self._embeddings, self._layouts = model.arrays["embeddings"], model.arrays["layouts"]
        self._weights = Layers(model.arrays, "convolution", "second", "first")

    @lazy
    def _index(self) -> FeatureIndex:
        return FeatureIndex(self._tables, self.candidates)

    def profile(self, token: str) -> Profile:
        return self._index.profile(token)

    def encode(self, tokens: list[str], features: np.ndarray) -> Columns:
        vectors = self._embeddings.take(features.T, 0).sum(0, np.int16)
        return {"vector": vectors, "style": np.fromiter(map(typing_style, tokens), np.uint8, len(tokens))}

    def weigh(self, lattice: Lattice, find_ends: bool) -> Verdict:
        size, gaps, types, slots = len(lattice.types), lattice.gaps, lattice.cache.types, lattice.cache.slots
        context = Context(gaps)
        layouts = self._layouts.take(context.layouts(types["style"].take(lattice.types)), 0)
        states = np.zeros((size + 1, layouts.shape[1]), np.float32)  # the last row is what lies past a boundary
        np.add(types["vector"].take(lattice.types, 0), layouts, out=states[:-1])
        self._weights.convolve(states, context, self._dilations)
        classes, priors = slots["class"].take(lattice.slots), slots["prior"].take(lattice.slots)
        probabilities, end_odds = self._read("first", states[:-1], classes, priors, lattice.firsts, lattice.counts)

        doubtful = np.maximum.reduceat(probabilities, lattice.firsts) < 1 - self._doubt
        may_end = (gaps != BOUNDARY) & find_ends
        doubtful |= may_end & (np.abs(end_odds) < -np.log(self._doubt))
        if len(again := np.flatnonzero(doubtful)):
            windows = states.take(context.neighbours(self._reach, again), 0).reshape(len(again), -1)
            hidden = self._weights.apply("second1", self._weights.apply("second0", windows))
            counts = lattice.counts[again]
            firsts, places = flatten(lattice.firsts[again], counts)
            second = self._read("second", hidden, classes[places], priors[places], firsts, counts)
            probabilities[places], end_odds[again] = second
        ends = may_end & (end_odds > 0)
        for token in np.flatnonzero(ends & (gaps == JOINED)).tolist():  # as in "fine.Poi", never inside "l'ora"
            ends[token] = lattice.forms[token][-1] in ".!?…" and lattice.forms[token + 1][0].isupper()

        def reason(token: int) -> str:
            shares = sorted(lattice.part(token, probabilities))
            return f"network{', second look' if doubtful[token] else ''}: {shares[-1]:.3f} against {shares[-2]:.3f}"

        return Verdict(probabilities, ends, reason)

    def _read(
        self,
        head: str,
        states: np.ndarray,
        classes: np.ndarray,
        priors: np.ndarray,
        firsts: np.ndarray,
        counts: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each reading's probability, and the log odds that each token ends a sentence."""
        scores = np.einsum("ij,ij->i", states.repeat(counts, 0), self._weights[f"{head}.classes"].take(classes, 0))
        scores += self._weights[f"{head}.class_bias"].take(classes)
        ends = states @ self._weights[f"{head}.end"] + self._weights[f"{head}.end_bias"]
        return softmax(scores / ACTIVATION_STEPS + priors, firsts, counts), ends / ACTIVATION_STEPS
