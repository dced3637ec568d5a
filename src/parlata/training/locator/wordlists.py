"""Build the background from the dictionary, wordfreq's lists, the gazetteer and posts that have no dialect."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import wordfreq
from scipy import sparse

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.steps import AS_SPELT
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.regions import REGIONS
from parlata.locating.words.arrays import Index
from parlata.locating.words.scanning import Scan, pair_keys
from parlata.locating.words.units import LANGUAGES, NGRAM_STEP, to_steps
from parlata.text.spelling import fold
from parlata.training.locator.background import Background, zipf
from parlata.training.locator.spelling import fit, ngram_features

SOURCES = [
    {"name": "Word frequencies from wordfreq (Robyn Speer)", "licence": "CC BY-SA 4.0"},
    {
        "name": "Parlata's dictionary, from Morph-it! (Marco Baroni and Eros Zanchetta)",
        "licence": "CC BY-SA 2.0 or LGPL",
    },
]
# How rare a word may be, as a share of all words, and still be known.
RAREST_ITALIAN = 4e-8
# Likewise for other languages, each with a weight for how likely people are to paste it in.
LISTS = {
    "en": (1e-6, 1.0),
    **dict.fromkeys(["es", "fr", "pt", "ro"], (4e-6, 1.0)),
    "de": (8e-6, 0.5),
    "ca": (8e-6, 0.5),
    **dict.fromkeys(["nl", "pl", "cs", "sh", "sl", "hu", "tr", "sv", "fi", "id", "fil"], (6e-5, 0.04)),
}
# How much of a language's frequencies comes from our own posts in it. They have the apostrophes that wordfreq lacks,
# and are all that there is of Corsican or Latin.
POSTS_SHARE = 0.05
UNLISTED_SHARES = {"co": 2.0}  # and 1 for the others. Corsican would lose to the dialect that has most of each word
NEIGHBOURS = {"gl": ("es", "pt"), "oc": ("ca",)}  # listed languages that have many of the words of an unlisted one
LEAST_LANGUAGE_SHARE = 0.1  # of a word's frequency in the language that uses it most, for another to have it too
ELIDED, _ELIDABLE = 1e-5, re.compile(r"[a-z]{2,}[cdlmnstvz]")
RAREST_NGRAM = 5
_HOST = re.compile(r"(?:[aei](?:re|te)|ndo|iamo)$")
_PRONOUNS = ("lo", "la", "li", "le", "ne", "ci", "mi", "ti", "si", "vi", "gli", "sene", "vene", "glielo", "mela")
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def build_background(
    negatives: Mapping[str, list[str]],
    dialect: Sequence[str],
    glosses: list[str],
    gazetteer: Gazetteer,
    nationwide: list[str],
    borrowed: list[str],
) -> Background:
    """`negatives` has posts by language, Italian among them, and `dialect` has the spellings in the dialect posts.

    `glosses` are those posts in Italian, and show how common their subjects make a standard word such as brodo.
    """
    dictionary = Dictionary.bundled()
    everyday = wordfreq.get_frequency_dict("it")
    forms = {form: 1.0 for form in dictionary.forms() if form.rstrip("'") in everyday and " " not in form}
    forms |= {
        row[0].lower(): 1.0
        for table in ("abbreviations", "chat", "contractions", "names", "places")
        for row in dictionary.tables[table]
    }
    forms |= dict.fromkeys(filter(_is_standard, dialect), 1.0)
    # wordfreq drops the apostrophe of dell' and quest'.
    forms |= {f"{word}'": 1.0 for word, share in everyday.items() if share > ELIDED and _ELIDABLE.fullmatch(word)}
    forms |= dict.fromkeys(borrowed, 1.0)
    italian = Counter({word: share for word, share in everyday.items() if share >= RAREST_ITALIAN})
    italian |= Counter({form: everyday.get(form.rstrip("'"), RAREST_ITALIAN) for form in forms})
    italian |= _shares(negatives["it"], POSTS_SHARE)
    italian |= Counter({word: share for word, share in _shares(glosses, 1).items() if word in forms})
    foreign = _foreign(negatives)
    tallies = [_by_key(italian), _by_key(forms), *map(_by_key, foreign.values())]
    keys = np.unique(np.concatenate([keys for keys, _ in tallies]))
    own, listed, *abroad = (np.bincount(Index(keys).find(found), shares, len(keys)) for found, shares in tallies)
    most = np.max(abroad, axis=0)
    return Background(
        keys,
        zipf(own),
        zipf(most),
        (2 ** np.arange(len(abroad)) @ (np.array(abroad) > LEAST_LANGUAGE_SHARE * most)).astype(np.uint16),
        listed > 0,
        np.isin(keys, Scan(nationwide).word_keys()[1]),
        np.isin(keys, Scan(borrowed).word_keys()[1]),
        *_names(gazetteer),
        *_dialect_ngrams(dialect, [*italian, *chain.from_iterable(foreign.values())], keys),
    )


def _is_standard(word: str) -> bool:
    return any(reading.step in AS_SPELT for reading in Lexicon.bundled().readings(fold(word)))


def _foreign(negatives: Mapping[str, list[str]]) -> dict[str, Counter[str]]:
    """The shares of the words of each of `LANGUAGES`."""
    foreign: dict[str, Counter[str]] = {language: Counter() for language in LANGUAGES}
    for language in sorted({*LISTS, *negatives} - {"it"}):
        shares = _shares(
            negatives.get(language, []), POSTS_SHARE if language in LISTS else UNLISTED_SHARES.get(language, 1)
        )
        if language in LISTS:
            (rarest, weight), listed = LISTS[language], wordfreq.get_frequency_dict(language)
            shares |= Counter({word: weight * share for word, share in listed.items() if share >= rarest})
        foreign[language if language in foreign else "others"] |= shares
    for language, neighbours in NEIGHBOURS.items():
        for neighbour in neighbours:
            foreign[language] |= Counter({word: share / 2 for word, share in foreign[neighbour].items()})
    return foreign


def _shares(texts: list[str], weight: float) -> Counter[str]:
    scan = Scan(texts)
    words = Counter(scan.spellings(np.arange(len(scan.starts))))
    total = max(words.total(), 5_000)
    return Counter({word: weight * count / total for word, count in words.items()})


def _by_key(shares: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """The keys of single words, with their shares. One with an accent or apostrophe also counts for its bare key."""
    scan = Scan(list(shares))
    single = scan.sizes[scan.owners] == 1
    bare, exact = (keys[single] for keys in scan.word_keys())
    values = np.array(list(shares.values()))[scan.owners[single]]
    return np.append(bare, exact[exact != bare]), np.append(values, values[exact != bare])


def _names(gazetteer: Gazetteer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    scan = Scan([*gazetteer.town_names, *REGIONS])
    keys, owners = scan.bare_keys(scan.starts, scan.ends), scan.owners
    populations = np.append(gazetteer.town_weights, np.full(len(REGIONS), gazetteer.town_weights.max()))
    alone = np.bincount(owners)[owners] == 1
    return keys, populations[owners] * alone, np.unique(pair_keys(keys)[owners[1:] == owners[:-1]])


def _dialect_ngrams(dialect: Sequence[str], others: list[str], known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """N-grams, weighted to tell an unknown dialect word from a rare Italian or foreign word, a name or a slip."""
    scan = Scan(dialect)
    unknown = ~np.isin(scan.bare_keys(scan.starts, scan.ends), known)
    positives = [dialect[owner] for owner in scan.owners[unknown]]
    chance = random.Random(0)
    negatives = chance.choices(others, k=2 * len(positives))
    negatives += [_mistyped(word, chance) for word in negatives[: len(positives) // 4]]
    negatives += _rare_forms(len(positives) // 2, chance)
    negatives += [_mashed(chance) for _ in range(len(positives) // 4)]
    scan = Scan(positives + negatives)
    keys, features = ngram_features(scan, np.arange(len(scan.starts)), RAREST_NGRAM)
    classes = sparse.csr_array(np.eye(2, dtype=np.float32)[(scan.owners >= len(positives)).astype(int)])
    weights = fit(features, classes, np.array([[0.5, -0.5]], np.float32), epochs=3, rate=1.0)
    return keys, to_steps(weights, NGRAM_STEP)


def _rare_forms(count: int, chance: random.Random) -> list[str]:
    """Italian that word lists lack: any form of the dictionary, and verbs with their pronouns."""
    forms = list(Dictionary.bundled().forms())
    hosts = [form.removesuffix("e") if form.endswith("re") else form for form in forms if _HOST.search(form)]
    joined = [chance.choice(hosts) + chance.choice(_PRONOUNS) for _ in range(count // 2)]
    return chance.choices(forms, k=count // 2) + joined


def _mistyped(word: str, chance: random.Random) -> str:
    at = chance.randrange(len(word))
    return word[:at] + chance.choice(word) + word[at + chance.randrange(2) :]


def _mashed(chance: random.Random) -> str:
    """Keys from a row or two, or a laugh."""
    keys = chance.choice([*KEYBOARD, KEYBOARD[1], "".join(KEYBOARD), "".join(KEYBOARD[:2]), "ah", "ahe", "ahj"])
    size = chance.randint(3, 12)
    start = chance.randrange(len(keys))
    return (keys * 6)[start : start + size] if chance.random() < 0.1 else "".join(chance.choices(keys, k=size))
