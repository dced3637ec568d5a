"""Apostrophes at a word's edge: part of the word (po', citta', 'nduja) or quotation marks ('uscita')."""

import re
from collections.abc import Iterator

import numpy as np

from parlata.text import patterns
from parlata.text.spelling import WordList, fold
from parlata.text.tokens import Tokens, character_set

_MARKS = character_set(patterns.APOSTROPHES)
_CLIPPED = re.compile(r"n[aou]?|st[aeio]|[nm][^aeiouàèéìòù]\w+")  # 'na, 'sto, 'nduja
_LONGEST_QUOTATION = 1_000


def attached_apostrophes(tokens: Tokens, words: WordList) -> Iterator[int]:
    """Yield the tokens that join the next one because one of the two is the other's apostrophe."""
    marks = [mark for mark in np.flatnonzero(tokens.starting(_MARKS)).tolist() if len(tokens.forms[mark]) == 1]
    quoted = False
    for position, mark in enumerate(marks):
        closer = _closer(tokens, marks, position)
        if _opens(tokens, mark):
            word = fold(tokens.forms[mark + 1])
            quoted = closer is not None and not _CLIPPED.fullmatch(word) and not _both_cut(tokens, mark, closer, words)
            if not quoted and word.isalpha() and (len(word) <= 3 or not words.is_word(word)):
                yield mark
        elif tokens.touch(mark - 1) and tokens.forms[mark - 1][-1].isalnum():
            word = fold(tokens.forms[mark - 1])
            if not quoted or (words.takes_apostrophe(word) and (closer is not None or not words.is_word(word))):
                yield mark - 1
                quoted = quoted and closer is not None
            else:
                quoted = False
        else:  # away from any word, as in: ' ciao ' or '¿qué?'
            quoted = not quoted and closer is not None


def _both_cut(tokens: Tokens, opener: int, closer: int, words: WordList) -> bool:
    """Whether two marks enclose no quotation, but an article and a later word that are cut short: 'a vo' vede'."""
    first, last = tokens.forms[opener + 1], fold(tokens.forms[closer - 1])
    if len(first) > 1 or closer == opener + 2 or not (first + last).isalpha():
        return False
    return words.takes_apostrophe(last) or not words.is_word(last)


def _opens(tokens: Tokens, mark: int) -> bool:
    after_word = tokens.touch(mark - 1) and tokens.forms[mark - 1][-1].isalnum()
    return not after_word and tokens.touch(mark) and tokens.forms[mark + 1][0].isalnum()


def _closer(tokens: Tokens, marks: list[int], position: int) -> int | None:
    """Return the next mark if it could close a quotation that is open at this one."""
    if position + 1 == len(marks) or _opens(tokens, marks[position + 1]):
        return None
    start, end = tokens.starts[marks[position]], tokens.starts[marks[position + 1]]
    if end - start > _LONGEST_QUOTATION or tokens.boundary.search(tokens.text, start, end):
        return None
    return marks[position + 1]
