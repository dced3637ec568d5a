"""Where punctuation says that a sentence ends."""

import re
from collections.abc import Sequence

import numpy as np

from parlata.errors import InputError
from parlata.text import patterns
from parlata.text.spelling import WordList
from parlata.text.tokens import BOUNDARY, JOINED, SPACE, Tokens, character_set

LONGEST_SENTENCE = 1_000  # tokens; running text is cut there
LONGEST_GIVEN_SENTENCE = 10_000

STOP = re.compile(r"[.!?…]+")
CLOSERS = frozenset([*")]»”’\"'", ">>"])
SOCIAL = re.compile(f"{patterns.LINK}|{patterns.TAG}|{patterns.EMOTICON}|{patterns.EMOJI}")
_FOOTNOTE = re.compile(f"{patterns.FOOTNOTE}|[{patterns.SUPERSCRIPTS}]+")
_CLOSING_QUOTES = ("»", "”", ">>")  # these close even after a space
_DASHES = ("-", "–", "—", "--", "―")
_OPENERS = ("«", "“", "<<", '"', *_DASHES)
_STOPS, _DIGITS = character_set(".!?…"), character_set("0123456789")
_AFTER_STOPS = character_set("»”>\"’'[¹²³⁰⁴⁵⁶⁷⁸⁹-–—―«“<")


def punctuated_ends(forms: Sequence[str], gaps: np.ndarray, words: WordList, clauses: bool = False) -> list[int]:
    """Return the tokens that end a sentence by punctuation alone; with `clauses`, also by colons and semicolons."""
    ends = []
    for index in [index for index, form in enumerate(forms[:-1]) if form[-1] in ".!?…:;"]:
        form, last = forms[index], index
        while gaps[last] == JOINED and last + 1 < len(forms) and forms[last + 1] in CLOSERS:
            last += 1
        following = forms[last + 1] if last + 1 < len(forms) else ""
        if gaps[last] == BOUNDARY or not following or following in ",;:." or SOCIAL.fullmatch(following):
            continue
        if form in ":;":
            ends_here = clauses and gaps[last] == SPACE
        elif not STOP.fullmatch(form):  # an abbreviation
            ends_here = following[0].isupper() and len(form) > 2 and words.is_opener(following)
        elif form == "." or (last == index and form[-1] in "!?"):
            ends_here = gaps[last] == SPACE or following[0].isupper()
        else:  # an ellipsis, or a quoted question
            ends_here = following[0].isupper()
        if ends_here:
            ends.append(last)
    return ends


def settle_ends(tokens: Tokens, ends: np.ndarray, stops_only: bool = False) -> None:
    """Overrule an engine where typography leaves no doubt: around quotations, dashes, footnotes and list numbers."""
    forms, gaps, stops = tokens.forms, tokens.gaps, tokens.starting(_STOPS)
    if stops_only:
        for last in np.flatnonzero(ends & ~stops & (gaps != BOUNDARY)).tolist():
            ends[last] = (forms[last - 1] if forms[last] in CLOSERS else forms[last])[-1] in ".!?…"
    for stop in np.flatnonzero(stops[:-1] & tokens.starting(_AFTER_STOPS)[1:] & (gaps[:-1] != BOUNDARY)).tolist():
        last = stop
        while gaps[last] != BOUNDARY and _trails(forms[last + 1], gaps[last] == JOINED):
            last += 1
        ends[stop:last] = False
        if gaps[last] == BOUNDARY:
            continue
        following = forms[last + 1]
        if following in _DASHES and (gaps[last + 1] == BOUNDARY or forms[last + 2][0].islower()):
            ends[last], ends[last + 1] = False, gaps[last + 1] == BOUNDARY  # — Vieni? — chiese lui.
        elif following in _OPENERS and gaps[last + 1] != BOUNDARY and forms[last + 2][0].isupper():
            ends[last], ends[last + 1] = True, False
        elif last > stop and following[0].isalpha():
            ends[last] = following[0].isupper()
    numbers = tokens.starting(_DIGITS)[:-1] & stops[1:] & (gaps[1:] != BOUNDARY)
    for number in np.flatnonzero(numbers).tolist():
        if gaps[number - 1] == BOUNDARY and forms[number + 1] == ".":
            ends[number : number + 2] &= gaps[number : number + 2] == BOUNDARY


def _trails(form: str, is_joined: bool) -> bool:
    return form in _CLOSING_QUOTES or bool(_FOOTNOTE.fullmatch(form)) or (is_joined and form in CLOSERS)


def limited(ends: np.ndarray, may_cut: bool) -> np.ndarray:
    """Return sentence ends with over-long sentences cut, or refuse those that the caller declared whole."""
    lasts = np.flatnonzero(ends)
    lengths = np.diff(lasts, prepend=-1)
    if not may_cut and (lengths > LONGEST_GIVEN_SENTENCE).any():
        raise InputError(
            f"A sentence has {lengths.max():,} tokens, over the limit of {LONGEST_GIVEN_SENTENCE:,}: "
            "tag it as running text, not as one line or sentence"
        )
    for index in np.flatnonzero(lengths > LONGEST_SENTENCE) if may_cut else ():
        ends[lasts[index] - lengths[index] + LONGEST_SENTENCE : lasts[index] : LONGEST_SENTENCE] = True
    return ends
