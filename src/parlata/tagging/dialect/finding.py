"""Which stretches of a text may hold dialect. Standard Italian goes no further than this."""

import numpy as np

from parlata.caching import Memo
from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.glossary import Glossary
from parlata.ranges import ranges
from parlata.text.spelling import fold, unaccented
from parlata.text.tokens import BOUNDARY, Tokens

ENOUGH = 3  # the strength of a word that only dialect has
_BEFORE_CAPITALS = '.!?:…«"“-–—'  # after one of these, a capital is no sign of a name
_REACH = 12  # tokens
_TOKENS_A_SIGN = 9  # a paragraph shorter than this needs only one weak sign
_RARE_ZIPF, _COMMON_ZIPF = 2.0, 3.0
_CAPITALISED, _UNKNOWN = 4, 8  # added to a strength, where a capital may mean a name, and for an unlisted form
_MOST_FORMS, _LONGEST_FORM = 100_000, 40


def paragraph_bounds(gaps: np.ndarray, tokens: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and stop of the tokens within reach of each given one, inside its paragraph."""
    stops = np.append(0, np.flatnonzero(gaps == BOUNDARY) + 1)
    paragraphs = stops.searchsorted(tokens, "right")
    return np.maximum(tokens - reach, stops[paragraphs - 1]), np.minimum(tokens + reach + 1, stops[paragraphs])


def sums_around(values: np.ndarray, gaps: np.ndarray, reach: int) -> np.ndarray:
    """Sum the values within reach of each token."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]), values.dtype)
    values.cumsum(0, out=sums[1:])
    starts, stops = paragraph_bounds(gaps, np.arange(len(gaps)), reach)
    return sums[stops] - sums[starts]


def stretch_gaps(near: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The gaps after some tokens, with a boundary wherever their run is broken."""
    return np.where(np.diff(near, append=-1) == 1, gaps[near], BOUNDARY)


def inside_sentences(forms: list[str], gaps: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Whether each of some tokens stands where a capital is the sign of a name."""
    follow_words = np.array([forms[token - 1][-1] not in _BEFORE_CAPITALS for token in tokens.tolist()], bool)
    return follow_words & (gaps[tokens - 1] != BOUNDARY)


def differs_in_accents(key: str, dictionary: Dictionary) -> bool:
    """Whether a form is a common Italian word but for its accents: e', piu, virtú, ancóra."""
    bare = unaccented(key).rstrip("'")
    spellings = [*dictionary.accented(bare), *[bare] * (key[-1] == bare[-1:] and key != bare)]
    return any(dictionary.zipf(word) >= _COMMON_ZIPF and word in dictionary for word in spellings)


class Finder:
    """Each form has a strength as a sign of dialect: weak if it is unknown, and negative if it is foreign."""

    def __init__(self, glossary: Glossary, strengths: np.ndarray, dictionary: Dictionary) -> None:
        self._find, self._strengths, self._dictionary = glossary.forms.get, strengths, dictionary
        self._known = Memo(self._strength)

    def _strength(self, form: str) -> int:
        """As a byte."""
        if len(form) > _LONGEST_FORM or not form.isprintable():
            return 0
        key, dictionary = fold(form), self._dictionary
        if (number := self._find(key)) is not None:
            strength = self._strengths.item(number)
            return strength + _CAPITALISED if strength > 0 and form.istitle() else strength % 256
        if not form.islower() or dictionary.zipf(key) >= _RARE_ZIPF or key in dictionary:
            return 0
        is_sign = key.strip("'").isalpha() and not differs_in_accents(key, dictionary)
        return is_sign * (_UNKNOWN + (1 if key.isascii() else 2))

    def __call__(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Return the tokens that are near enough signs of dialect, and the strength of each, from 0."""
        if len(self._known) > _MOST_FORMS or len(tokens.text) > _LONGEST_FORM * (len(tokens.forms) + 9):
            self._known = Memo(self._strength)
        strengths = np.frombuffer(bytearray(map(self._known.__getitem__, tokens.forms)), np.int8)
        signs = np.flatnonzero(strengths)
        if not len(signs):
            return signs, signs
        is_unknown = strengths[signs] > _UNKNOWN
        strengths[signs[is_unknown]] -= _UNKNOWN
        capitalised = signs[strengths[signs] > _CAPITALISED]
        strengths[capitalised] -= _CAPITALISED
        strengths[capitalised[inside_sentences(tokens.forms, tokens.gaps, capitalised)]] = 0
        starts, stops = paragraph_bounds(tokens.gaps, signs, _REACH)
        sums = np.append(0, strengths[signs].cumsum(dtype=np.intp))
        needed = np.minimum(ENOUGH, 1 + (stops - starts) // _TOKENS_A_SIGN + (stops - starts > _REACH)) + is_unknown
        sure = (sums[signs.searchsorted(stops)] - sums[signs.searchsorted(starts)] >= needed) & (strengths[signs] > 0)
        starts, stops = starts[sure], stops[sure]
        starts[1:] = np.maximum(starts[1:], stops[:-1])
        near = ranges(starts, stops - starts)
        return near, strengths[near].clip(min=0).astype(np.intp)
