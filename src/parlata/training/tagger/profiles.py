"""Choosing the tokens whose profiles a model stores, and making those again when the lexicon or the features change."""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable

import marisa_trie

from parlata.collector import paused
from parlata.lexicon.dictionary import Dictionary
from parlata.progress import track
from parlata.storage import BUNDLED, MANIFEST, Model
from parlata.tagging.migration import upgraded
from parlata.tagging.stored import Profile, store
from parlata.tagging.tagger import open_engine

_PROBES = 3_000


def common_tokens(counts: Counter[str], more: int) -> set[str]:
    """Those seen twice, and the likeliest `more`. A word is seldom capitalised, and what is no word is often a name."""
    dictionary = Dictionary.bundled()
    zipfs = {str(number): 5 - math.log10(number + 1) / 2 for number in range(2_100)}
    for word, zipf in dictionary.frequencies():
        if zipf:
            lower, title = (0, 1.4) if word in dictionary else (0.4, 0.5)
            zipfs[word], zipfs[word.capitalize()], zipfs[word.upper()] = zipf - lower, zipf - title, zipf - 2.6
            if word.endswith("'"):
                zipfs[word[:-1] + "’"] = zipf
    seen = {token for token, count in counts.items() if count > 1 and token[0] not in "@#"}
    return {",", *seen, *heapq.nlargest(more, zipfs, zipfs.__getitem__)}


@paused()
def store_profiles(model: Model, tokens: Iterable[str], profile: Callable[[str], Profile]) -> None:
    trie = marisa_trie.Trie(sorted(filter(str.isprintable, tokens)))
    store(model, trie, (profile(trie.restore_key(row)) for row in track(range(len(trie)), "Storing common words")))
    model.tables["fingerprint"] = _fingerprint(trie, profile)


def is_current(model: Model) -> bool:
    """Whether the stored profiles were made by today's lexicon and feature code."""
    engine = open_engine(model)
    return model.tables.get("fingerprint") == _fingerprint(engine.stored.tokens, engine.profile)


def refreshed(model: Model) -> Model:
    model = upgraded(model)
    engine = open_engine(model)
    store_profiles(model, engine.stored.tokens, engine.profile)
    return model


def _fingerprint(trie: marisa_trie.Trie, profile: Callable[[str], Profile]) -> str:
    """The code is known by what it says of a sample of tokens, so that rewording it outdates nothing."""
    digest = hashlib.sha256((BUNDLED / "lexicon" / MANIFEST).read_bytes())
    for row in range(0, len(trie), 1 + len(trie) // _PROBES):
        readings, classes, priors, features = profile(trie.restore_key(row))
        named = [(list(map(tuple, words)), str(step), tag) for words, step, tag, _ in readings]
        digest.update(repr((named, classes, [round(prior, 2) for prior in priors], features)).encode())
    return digest.hexdigest()[:16]
