"""Glosses from free translations: a dialect word is paired with the Italian word that it resembles or goes with."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import loose_keys
from parlata.lexicon.steps import DICTIONARIES, Step
from parlata.text.spelling import fold, unaccented
from parlata.training.dialect.glossed import SUBJECTS, Glossed, is_spelt, settled, tokenized

_WEIGHT = 0.25  # of a use, beside one that was glossed: there are many, and they are less sure
_LEAST_LIKENESS = 0.5
_WELL_KNOWN = 8  # uses, from which a form gains no new gloss
_LEAST_DICE, _LEAST_TOGETHER = 0.25, 3


Known = Mapping[str, Mapping[str, float]]  # a region's glosses of each form, with their uses
BySound = Callable[
    [list[str]], Mapping[str, list[str]]
]  # the Italian words that some forms sound like, likeliest first


def aligned(region: str, pairs: list[tuple[str, str]], known: Known, by_sound: BySound) -> Iterator[Glossed]:
    """`pairs` have a dialect sentence and its Italian."""
    texts = list(tokenized([text for text, _ in pairs]))
    sources = [list(map(fold, forms)) for forms, _ in texts]
    targets = [list(map(fold, forms)) for forms, _ in tokenized([italian for _, italian in pairs])]
    partners, cognates = _partners(sources, targets), by_sound(sorted({key for keys in sources for key in keys}))
    for (forms, gaps), keys, words in zip(texts, sources, targets, strict=True):
        scores = cdist(loose_keys(keys), loose_keys(words), scorer=Indel.normalized_similarity)
        lengths = np.array(list(map(len, keys)))[:, None]
        scores *= (scores >= _LEAST_LIKENESS + 0.1 * (lengths < 6)) & ((lengths > 3) | (scores == 1))
        for row, key in enumerate(keys):
            firsts = [word for gloss in known.get(key, ()) for word in _italian(gloss)[:1]]
            usual = partners.get(key, {}) | dict.fromkeys([*firsts, *cognates.get(key, ())], 0.9)
            for column, word in enumerate(words) if usual else ():
                scores[row, column] = max(scores[row, column], usual.get(word, 0))
        glosses = _glosses(keys, words, _links(scores), known)
        lemmas = frozenset().union(*map(_lemmas, words))
        for row, key in enumerate(keys):
            # The translation may have another tense, gender or order, so a cognate with its lemma is the better gloss.
            if len(key) > 3 and glosses[row] not in known.get(key, ()):
                wanted = _lemmas(own) if (own := glosses[row]) else lemmas
                alike = [*sorted(known.get(key, {}), key=lambda gloss: -known[key][gloss]), *cognates.get(key, ())]
                glosses[row] = next((word for word in alike if _lemmas(word) & wanted), own)
            if (own := glosses[row]) and _is_paraphrase(key, own, known):
                glosses[row] = next(iter(known[key])) if len(known.get(key, ())) == 1 else None
            glosses[row] = (own := glosses[row]) and settled(key, own) if is_spelt(key) else key
        yield Glossed(region, forms, gaps, glosses, _WEIGHT)


def _is_paraphrase(key: str, gloss: str, known: Known) -> bool:
    """A translator may write tuttavia for però. A word that is listed or Italian takes no new gloss unlike itself."""
    dictionary = Lexicon.bundled().dictionary
    is_italian = key in dictionary or bool(dictionary.accented(unaccented(key)))
    is_new = gloss not in known.get(key, ()) and (key in known or is_italian)
    return is_new and Indel.normalized_similarity(*loose_keys([key, gloss])) < _LEAST_LIKENESS + 0.15


def _italian(gloss: str) -> list[str]:
    return [word for word in gloss.split() if word not in SUBJECTS]


@cache
def _lemmas(word: str) -> frozenset[str]:
    readings = Lexicon.bundled().readings(word) if word.isalpha() else ()
    return frozenset(r.words[0].lemma for r in readings if r.step in DICTIONARIES or r.step == Step.CLITICS)


def _partners(sources: list[list[str]], targets: list[list[str]]) -> dict[str, dict[str, float]]:
    """The Italian words that mostly stand in the same sentences as each form, with their Dice coefficients."""

    def presence(sentences: list[list[str]]) -> tuple[list[str], csr_array]:
        numbers: dict[str, int] = {}
        cells = [
            (row, numbers.setdefault(key, len(numbers)))
            for row, keys in enumerate(sentences)
            for key in dict.fromkeys(keys)
        ]
        return list(numbers), csr_array((np.ones(len(cells)), np.array(cells).T))

    (keys, left), (words, right) = presence(sources), presence(targets)
    together = (left.T @ right).tocoo()
    left_counts, right_counts = left.sum(0)[together.row], right.sum(0)[together.col]
    dice, chance = 2 * together.data / (left_counts + right_counts), left_counts * right_counts / len(sources)
    partners: dict[str, dict[str, float]] = {}
    for cell in np.flatnonzero((dice >= _LEAST_DICE) & (together.data >= np.maximum(_LEAST_TOGETHER, 1.7 * chance))):
        partners.setdefault(keys[together.row[cell]], {})[words[together.col[cell]]] = 0.3 + 0.6 * dice[cell]
    return partners


def _links(scores: np.ndarray) -> list[tuple[int, int]]:
    """The pairs of places that keep their order and score most."""
    totals = np.zeros((len(scores) + 1, scores.shape[1] + 1))
    for row, own in enumerate(scores):
        totals[row + 1, 1:] = np.maximum.accumulate(np.maximum(totals[row, 1:], totals[row, :-1] + own))
    links, (row, column) = [], scores.shape
    while row and column:
        if totals[row, column] == totals[row - 1, column]:
            row -= 1
        elif totals[row, column] == totals[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            links.append((row, column))
    return links[::-1]


def _glosses(keys: list[str], words: list[str], links: list[tuple[int, int]], known: Known) -> list[str | None]:
    """A short word counts only beside another link. What lies between two links is settled where little does."""
    glosses: list[str | None] = [None] * len(keys)
    linked = {(-1, -1), *links, (len(keys), len(words))}
    for row, column in links:
        listed = known.get(keys[row], {})
        fitting = [g for g in listed if (own := _italian(g)) and words[column : column + len(own)] == own]
        beside = {(row - 1, column - 1), (row + 1, column + 1)}
        is_long = len(keys[row]) > 3
        if fitting and (is_long or linked & {*beside, (row + 1, column + 2), (row - 2, column - 1)}):
            glosses[row] = max(fitting, key=listed.__getitem__)
        elif sum(listed.values()) < _WELL_KNOWN and ((is_long and "-" not in keys[row]) or beside <= linked):
            glosses[row] = words[column]
    for (row, column), (next_row, next_column) in pairwise(sorted(linked)):
        between = range(row + 1, next_row)
        if len(between) == next_column - column - 1 == 1 and max(len(keys[row + 1]), len(words[column + 1])) <= 5:
            glosses[row + 1] = words[column + 1] if keys[row + 1] not in known else None
        elif next_column == column + 1 and len(between) <= 2 and _is_verbal(words[next_column : next_column + 1]):
            for token in between:  # Italian has no subject clitics
                clitics = {gloss: uses for gloss, uses in known.get(keys[token], {}).items() if gloss in SUBJECTS}
                glosses[token] = max(clitics, key=clitics.__getitem__, default=None)
    contractions = Lexicon.bundled().splitter.contractions
    for row, column in links:  # de la is della
        if parts := contractions.get(words[column]):
            preposition, article = parts[0].form, parts[1].form
            for first in row, row - 1:
                if 0 <= first < len(keys) - 1 and preposition in known.get(keys[first], ()):
                    others = known.get(keys[first + 1], {})
                    if article in others or keys[first + 1] == article:
                        glosses[first : first + 2] = preposition, article
    return glosses


def _is_verbal(words: list[str]) -> bool:
    """Whether a verb phrase may start with the first of some words."""
    entries = [entry for word in words for entry in Lexicon.bundled().dictionary.entries(word)[:2]]
    return any("VerbForm=Fin" in entry.feats or entry.xpos in ("PC", "BN") for entry in entries)
