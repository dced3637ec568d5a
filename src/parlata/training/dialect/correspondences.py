"""Counting each region's sound correspondences in words that resemble their glosses, for `parlata.lexicon.sounds`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from parlata.lexicon.sounds import (
    COST_STEPS,
    END,
    ITALIAN_LETTERS,
    LETTER_BITS,
    LONGEST_SOURCE,
    LONGEST_TARGET,
    START,
    unstressed,
)
from parlata.text.spelling import unaccented

_LEAST_LIKENESS = 0.45
_UNSEEN = 2.0  # added to a source's count, so that a rule from a few words costs more
_LEAST_COUNT = 1.2
_LEAST_SHARES = (0.004, 0.015, 0.03, 0.06)  # by the length of the source
_RARITY = 0.9  # the cost of a Zipf unit
_COMMONEST_ZIPF = 6.0


def commonest_letters(forms: Iterable[str]) -> str:
    counts = Counter(letter for form in forms for letter in form if letter.isalpha() or letter in "'-")
    return START + END + "".join(letter for letter, _ in counts.most_common((1 << LETTER_BITS) - 3))


def rule_arrays(pairs: Sequence[tuple[str, str, int]], letters: str, likeness: np.ndarray) -> dict[str, np.ndarray]:
    """`pairs` have a form, its gloss and its region's number. `likeness` is 1 from a region to itself."""
    numbers: dict[tuple[str, str], int] = {}
    cells = [
        numbers.setdefault(rule, len(numbers)) * len(likeness) + region
        for form, (_, gloss, region) in zip(unstressed(form for form, _, _ in pairs), pairs, strict=True)
        if len(form) > 2 and set(form) <= set(letters) and set(gloss) <= set(ITALIAN_LETTERS)
        for rule in _rules(form, gloss)
    ]
    counts = np.bincount(cells, minlength=len(numbers) * len(likeness)).reshape(len(numbers), -1) @ likeness
    codes = [sum(letters.index(c) + 1 << LETTER_BITS * n for n, c in enumerate(source)) for source, _ in numbers]
    groups = np.unique(codes, return_inverse=True)[1]
    totals = np.stack([np.bincount(groups, column) for column in counts.T], 1)[groups]
    shares = counts / (totals + _UNSEEN)
    lengths = np.array([len(source) for source, _ in numbers])[:, None]
    is_common = counts >= np.where(lengths > 1, _LEAST_COUNT, 0)
    rules, regions = np.nonzero(is_common & (shares >= np.take(_LEAST_SHARES, lengths - 1)))
    keys = np.take(codes, rules) + (regions << LETTER_BITS * LONGEST_SOURCE)
    order = np.argsort(keys, kind="stable")
    sources, sizes = np.unique(keys, return_counts=True)
    spellings, targets = np.unique(np.array([target for _, target in numbers])[rules[order]], return_inverse=True)
    padded = [[ITALIAN_LETTERS.find(c) + 1 for c in spelling.ljust(LONGEST_TARGET)] for spelling in spellings.tolist()]
    return {
        "sounds.sources": sources.astype(np.int32),
        "sounds.sizes": sizes.astype(np.uint8),
        "sounds.targets": targets.astype(np.min_scalar_type(len(spellings))),
        "sounds.costs": np.rint(-COST_STEPS * np.log(shares[rules, regions][order])).astype(np.uint8),
        "sounds.spellings": np.array(padded, np.uint8),
    }


def _rules(form: str, gloss: str) -> list[tuple[str, str]]:
    """Each letter of a form gets the letters of the gloss that it became, and those inserted before it."""
    if Levenshtein.normalized_similarity(unaccented(form), unaccented(gloss)) < _LEAST_LIKENESS:
        return []
    source, pieces = START + form + END, [""] * (len(form) + 2)
    for kind, start, stop, first, last in Levenshtein.opcodes(unaccented(form), unaccented(gloss)).as_list():
        if kind == "insert":
            pieces[start + 1] += gloss[first:last]
        for place, letter in zip(range(start, stop), gloss[first:last], strict=False):
            pieces[place + 1] += letter
    pieces[-1] += END
    spans = ((start, start + size) for size in range(1, LONGEST_SOURCE + 1) for start in range(len(source) - size + 1))
    rules = ((source[start:stop], "".join(pieces[start:stop])) for start, stop in spans)
    return [rule for rule in rules if len(rule[1]) <= LONGEST_TARGET]


def trie_arrays(zipfs: Mapping[str, float], numbers: Mapping[str, int]) -> dict[str, np.ndarray]:
    """The trie of some Italian words, whose leaves have their `numbers`."""
    best: dict[str, float] = {}
    for word in sorted(zipfs, key=zipfs.__getitem__):
        best |= {(word + END)[:size]: zipfs[word] for size in range(len(word) + 2)}
    nodes = sorted(best, key=lambda prefix: (len(prefix), prefix))
    masks = dict.fromkeys(nodes, 0)
    for prefix in nodes[1:]:
        masks[prefix[:-1]] |= 2 << ITALIAN_LETTERS.index(prefix[-1])
    rarities = np.maximum(_COMMONEST_ZIPF - np.array([best[prefix] for prefix in nodes]), 0) * _RARITY * COST_STEPS
    return {
        "sounds.masks": np.array(list(masks.values()), np.uint64),
        "sounds.rarities": np.rint(rarities).astype(np.uint8),
        "sounds.glosses": np.array([numbers[prefix[:-1]] for prefix in nodes if prefix.endswith(END)], np.int32),
    }
