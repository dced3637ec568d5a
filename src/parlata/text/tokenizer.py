"""Text to tokens. A pattern cuts finely; the pieces that only a word list can join are then joined."""

import re
from collections.abc import Iterator

import numpy as np

from parlata.text import patterns
from parlata.text.apostrophes import attached_apostrophes
from parlata.text.lines import mark_boundaries
from parlata.text.spelling import WordList
from parlata.text.tokens import JOINED, Tokens, character_set

_MARKS = character_set(".…*")
_VOWELS = "aeiouàèéìòù"
_CONSONANTS = re.compile(f"[^{_VOWELS}]+")
_FIRST_PICTURE = 0x2600


def tokenize(text: str, words: WordList, lines: bool = False) -> Tokens:
    """With `lines`, every line break is a boundary."""
    parts = patterns.TOKEN.split(text)
    edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    tokens = Tokens.at(text, parts[1::2], edges[:-1:2], edges[1::2], lines)
    joins = {*_attached_marks(tokens, words), *attached_apostrophes(tokens, words), *_repeated_pictures(tokens)}
    tokens = tokens.joined(joins)
    mark_boundaries(tokens, words, lines)
    return tokens


def _repeated_pictures(tokens: Tokens) -> Iterator[int]:
    for token in np.flatnonzero((tokens.initials >= _FIRST_PICTURE) & (tokens.gaps == JOINED)).tolist():
        if patterns.REPEATED_PICTURE.match(tokens.text, tokens.starts.item(token)):
            yield token


def _attached_marks(tokens: Tokens, words: WordList) -> Iterator[int]:
    """Yield the tokens that join the next one, as parts of an abbreviation or of a word cut short."""
    forms = tokens.forms
    for left in np.flatnonzero(tokens.starting(_MARKS)[1:] & (tokens.gaps[:-1] == JOINED)).tolist():
        word, mark = forms[left], forms[left + 1]
        if not word[-1].isalpha():
            continue
        if mark == "*":  # an ending for either gender, as in tutt*
            if len(word) > 2 and not words.is_word(word.lower()) and words.is_word(word.lower() + "i"):
                yield left
        elif mark in ("...", "…"):
            if _is_cut_short(word, mark, tokens.next_form(left + 1), words):
                yield left
        elif mark == "." and tokens.touch(left + 1) and (joins := _inner_dot(tokens, left, words)):
            yield from joins
        elif mark == "." and (len(word) == 1 or word[-1] not in _VOWELS or words.is_abbreviation(word.lower() + ".")):
            yield from [left] * _is_abbreviated(word, tokens.next_form(left + 1), words)


def _inner_dot(tokens: Tokens, left: int, words: WordList) -> range:
    """The joins that make a listed abbreviation with a dot inside it: sig.ra, D.Lgs."""
    key = "".join(tokens.forms[left : left + 3]).lower()
    if not words.is_abbreviation(key + "."):
        return range(left, left + 2 * words.is_abbreviation(key))
    return range(left, left + 2 + (tokens.touch(left + 2) and tokens.forms[left + 3] == "."))


def _is_cut_short(word: str, dots: str, following: str, words: WordList) -> bool:
    """A site that shortens a post cuts it anywhere, and adds dots and often a link."""
    if following.startswith("http"):
        return (
            len(word) == 1 or words.is_fragment(word) or words.is_dangling(word.lower()) or words.is_rare(word.lower())
        )
    return dots == "…" and not following and words.is_fragment(word)


def _is_abbreviated(word: str, following: str, words: WordList) -> bool:
    key = word.lower()
    continues = bool(following) and (following[0].islower() or following[0].isdigit() or following in ",;:)")
    if len(word) == 1 and word.isupper():  # an initial, unless a sentence plainly starts after it
        return continues or (following[:1].isalpha() and not (len(following) > 1 and words.is_opener(following)))
    if words.is_abbreviation(key + "."):
        if not words.is_word(key):
            return True
        if key[-1] in _VOWELS:
            return continues and not following[0].isalpha()
        return continues or (following[:1].isupper() and not words.is_opener(following))
    if not (continues and key.isalpha() and key[-1] not in _VOWELS and words.is_fragment(word)):
        return False
    if following[0].isalpha():  # chat starts its sentences in lower case too, so the word must look clipped
        return not following.startswith("http") and (words.starts_word(key) or (len(key) < 5 and _is_title(word)))
    return len(key) <= 8


def _is_title(word: str) -> bool:
    """Capitalised consonants, as Lgs is."""
    return word.istitle() and bool(_CONSONANTS.fullmatch(word.lower()))
