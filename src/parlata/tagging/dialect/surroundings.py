"""What the words around a token say of it. `words` describes the distinct forms, and `tokens` numbers them."""

import numpy as np

from parlata.lexicon.glossary import Glossary
from parlata.ranges import ranges
from parlata.tagging.batch import Columns
from parlata.tagging.dialect.finding import ENOUGH, sums_around

EXACT_WEIGHT = 8  # of a use with a form's very spelling, beside one with another, in telling regions apart
_REACH = 24  # tokens


def are_standard(words: Columns, tokens: np.ndarray, gaps: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """One dialect word is no reason to doubt the Italian and names around it, but for a short word at its side."""
    is_beside = (words["length"][tokens] <= 3) & (sums_around(strengths, gaps, 1) > 0)
    is_italian = words["is_word"][tokens] & (strengths < ENOUGH - 1) & ~is_beside
    others = sums_around(np.sign(strengths), gaps, _REACH) - np.sign(strengths)
    return (is_italian | words["is_known_name"][tokens]) & (others <= 1)


def likeliest_regions(
    glossary: Glossary, words: Columns, tokens: np.ndarray, gaps: np.ndarray, strengths: np.ndarray
) -> np.ndarray:
    """For each token, the region that makes the words around it likeliest. Signs of dialect count three times."""
    uses, count = glossary.uses, len(glossary.regions)
    owners, rows = np.arange(len(words["form"])).repeat(words["size"]), ranges(words["start"], words["size"])
    weights = np.where(uses["form"][rows] == words["form"][owners], EXACT_WEIGHT, words["itself"][owners] < 0)
    cells = owners * count + uses["region"][rows]
    counts = np.bincount(cells, weights * uses["count"][rows], len(words["form"]) * count).reshape(-1, count)
    rates = counts @ glossary.likeness.astype(float) * glossary.region_scales
    scores = np.rint(16 * np.log1p(rates)).astype(np.int32)[tokens]
    scores[strengths > 0] *= 3
    return (sums_around(scores, gaps, _REACH) + scores // 2).argmax(1)
