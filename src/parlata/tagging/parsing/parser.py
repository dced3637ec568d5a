"""Giving each word of a tagged batch its head and relation."""

from functools import cache
from itertools import repeat

import numpy as np

from parlata.errors import ModelError
from parlata.ranges import blocks, ranges
from parlata.storage import BUNDLED, Model, load_model
from parlata.tagging.batch import Columns, TokenTable
from parlata.tagging.parsing.decoding import best_heads, uncross_punctuation
from parlata.tagging.parsing.features import FIRST_NAMED, KINDS, ROOT, UNKNOWN, layouts, named_features, padded_places
from parlata.tagging.parsing.network import Network
from parlata.tagging.parsing.relations import Labeller

LONGEST_STRETCH = 250  # words. A longer sentence is parsed in equal stretches, whose roots hang from the first's
_BLOCK_WORDS = 2500


class Parser:
    def __init__(self, model: Model) -> None:
        try:
            self._network, self._label = Network(model.arrays), Labeller(model.tables["relations"])
            self._rows = {name: row for row, name in enumerate(model.tables["features"], FIRST_NAMED)}
        except (LookupError, ValueError) as error:
            raise ModelError(f"The parser lacks or garbles {error}: copy or train it again") from error

    @staticmethod
    @cache
    def bundled() -> "Parser":
        return Parser(load_model(BUNDLED / "parser", "parser"))

    def __call__(self, batch: TokenTable) -> Columns:
        """The columns `head` and `deprel`, with a row for each word."""
        bounds = batch.word_bounds[batch.sentence_bounds]
        starts, sizes, firsts = _stretches(bounds)
        heads = np.zeros(bounds[-1], np.intp)
        scores = np.empty((len(heads), len(self._label.names)), np.float32)
        embedded, order = self._embedded(batch), np.argsort(sizes, kind="stable")
        is_mark = np.append(np.array([e.upos == "PUNCT" for e in batch.entries], bool)[batch.words["entry"]], False)
        for block in filter(len, blocks(order, sizes[order] + 1, _BLOCK_WORDS)):
            words, mirrors = padded_places(starts[block], sizes[block])
            roles = self._network.roles(embedded.take(words, 0).astype(np.float32), mirrors)
            places, sentences = np.nonzero(words >= 0)
            best = best_heads(roles.scores, sizes[block])
            uncross_punctuation(roles.scores, sizes[block], best, is_mark[words.T])
            own, found = words[places, sentences], best[sentences, places]
            heads[own] = found
            scores[own] = self._network.relations(roles.own[sentences, places], roles.other[sentences, found])
        names = self._label(batch, scores, (starts + np.arange(len(sizes))).repeat(sizes) + heads)
        roots = np.flatnonzero(heads == 0)
        heads += (starts - starts[firsts]).repeat(sizes)
        is_first = firsts == np.arange(len(firsts))
        heads[roots] = (roots[firsts] - starts[firsts] + 1) * ~is_first
        names[roots] = np.where(is_first, "root", "parataxis")
        return {"head": heads, "deprel": names}

    def _embedded(self, batch: TokenTable) -> np.ndarray:
        """A row for each word, and a last one for the root."""
        rows = np.fromiter(map(self._rows.get, named_features(batch), repeat(UNKNOWN)), np.intp).reshape(-1, len(KINDS))
        embedded = self._network.embed(np.append(layouts(batch), ROOT)[:, None])
        embedded[:-1] += self._network.embed(rows).take(batch.words["entry"], 0)
        return embedded


def _stretches(bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each stretch starts, its size, and the number of the first stretch of its sentence."""
    lengths = np.diff(bounds)
    counts = -(-lengths // LONGEST_STRETCH)
    numbers = ranges(np.zeros_like(counts), counts)
    starts = bounds[:-1].repeat(counts) + numbers * lengths.repeat(counts) // counts.repeat(counts)
    return starts, np.diff(starts, append=bounds[-1]), np.arange(len(starts)) - numbers
