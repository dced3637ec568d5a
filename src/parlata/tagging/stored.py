"""The profiles of common tokens, which a model keeps to spare the cascade most of its work.

They derive from the lexicon, the feature code and the model's tables, so they can be made again with no training.
A reading is kept as a pattern, which says how to spell its words from the token. Tokens that inflect alike share
their patterns, and often their whole list of readings.
"""

from collections.abc import Iterable
from functools import partial
from os.path import commonprefix
from typing import Any, NamedTuple

import marisa_trie
import numpy as np
import orjson

from parlata.caching import Memo
from parlata.lexicon.reading import Entry, Reading
from parlata.lexicon.steps import Step
from parlata.storage import Model

Edit = tuple[bool, int | None, str]  # whether to lower the token, where to cut it, and what to add
Pattern = tuple[tuple[Any, ...], Step, str]  # each word's two edits and its tags, then the step and the internal tag


class Profile(NamedTuple):
    """All that an engine knows of a token from its spelling. The meaning of the numbers is the engine's."""

    readings: list[Reading]
    classes: list[int]  # for each reading
    priors: list[float]  # for each reading
    features: list[int]  # as many for every token


class StoredProfiles:
    def __init__(self, model: Model) -> None:
        arrays = model.arrays
        self.tokens = marisa_trie.Trie().frombytes(arrays["tokens"].tobytes())
        self.features = arrays["token_features"].T
        self._lists, self._lengths = arrays["token_lists"], arrays["list_lengths"].astype(np.intp)
        self._starts = self._lengths.cumsum() - self._lengths
        self.readings = {name: arrays[f"reading_{name}"] for name in ("patterns", "classes", "priors")}
        self._json, self._json_bounds = arrays["patterns"].data, arrays["pattern_bounds"]
        self._patterns = Memo(self._parse)

    def lists(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each token's rows of `readings` start, and how many they are."""
        lists = self._lists[tokens]
        return self._starts[lists], self._lengths[lists]

    def spelt(self, tokens: list[str], patterns: list[int]) -> list[Reading]:
        new, readings = tuple.__new__, []  # a named tuple's own constructor takes twice as long
        for token, (words, step, tag) in zip(tokens, map(self._patterns.__getitem__, patterns), strict=True):
            entries, bases = [], (token, token.lower())
            for lower, cut, add, lemma_lower, lemma_cut, lemma_add, upos, xpos, feats in words:
                form, lemma = bases[lower][:cut] + add, bases[lemma_lower][:lemma_cut] + lemma_add
                entries.append(new(Entry, (form, lemma, upos, xpos, feats)))
            readings.append(new(Reading, (tuple(entries), step, tag, ())))
        return readings

    def _parse(self, number: int) -> Pattern:
        words, step, tag = orjson.loads(self._json[self._json_bounds.item(number) : self._json_bounds.item(number + 1)])
        return words, Step(step), tag


def store(model: Model, trie: marisa_trie.Trie, profiles: Iterable[Profile]) -> None:
    """Put in a model the profiles of a trie's tokens, given in the order of their numbers."""
    patterns: dict[Pattern, int] = {}
    lists: dict[tuple[tuple[int, int, float], ...], int] = {}
    list_of, features = [], []
    for number, profile in enumerate(profiles):
        edits = Memo(partial(_edit, trie.restore_key(number)))
        numbers = [patterns.setdefault(_pattern(reading, edits), len(patterns)) for reading in profile.readings]
        priors = np.array(profile.priors, np.float16).tolist()
        list_of.append(lists.setdefault(tuple(zip(numbers, profile.classes, priors, strict=True)), len(lists)))
        features.append(profile.features)
    pattern_of, classes, priors = zip(*(row for rows in lists for row in rows), strict=True)
    model.arrays |= pattern_arrays(patterns) | {
        "tokens": np.frombuffer(trie.tobytes(), np.uint8),
        "token_features": np.array(features, np.uint16).T,  # by column, which compresses better
        "token_lists": np.array(list_of, np.min_scalar_type(len(lists))),
        "list_lengths": np.array(list(map(len, lists)), np.uint8),
        "reading_patterns": np.array(pattern_of, np.min_scalar_type(len(patterns))),
        "reading_classes": np.array(classes, np.uint16),
        "reading_priors": np.array(priors, np.float16),
    }


def pattern_arrays(patterns: Iterable[Pattern]) -> dict[str, np.ndarray]:
    """Each pattern is JSON of its own, so that tagging parses only those that a text needs."""
    texts = list(map(orjson.dumps, patterns))
    bounds = np.cumsum([0, *map(len, texts)], dtype=np.uint32)
    return {"patterns": np.frombuffer(b"".join(texts), np.uint8), "pattern_bounds": bounds}


def _pattern(reading: Reading, edits: dict[str, Edit]) -> Pattern:
    return tuple([edits[word.form] + edits[word.lemma] + word[2:] for word in reading.words]), reading.step, reading.tag


def _edit(token: str, target: str) -> Edit:
    if target == token:
        return False, None, ""
    bases = (token, token.lower())
    shared, kept_case = max((len(commonprefix([base, target])), base == token) for base in bases)  # noqa: RUF071
    return (
        (not kept_case, shared - len(bases[not kept_case]) or None, target[shared:]) if shared else (False, 0, target)
    )
