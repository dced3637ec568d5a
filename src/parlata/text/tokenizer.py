"""Text to tokens. A pattern cuts finely; the pieces that only a word list can join are then joined."""

import re
from collections.abc import Iterator

import numpy as np

from parlata.text import patterns
from parlata.text.apostrophes import attached_apostrophes
from parlata.text.sentences import read_gaps
from parlata.text.spelling import WordList
from parlata.text.tokens import Tokens

_DOTS = re.compile(r"[.…](?<=[^\W\d_].)")


def tokenize(text: str, words: WordList, lines: bool = False) -> tuple[Tokens, np.ndarray]:
    """Return the tokens of a text and the gap after each. With `lines`, every line break is a boundary."""
    parts = patterns.TOKEN.split(text)
    edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    tokens = Tokens(text, parts[1::2], edges[:-1:2], edges[1::2], patterns.LINE_BREAK if lines else patterns.BLANK_LINE)
    repeats = [token for token in tokens.starting(patterns.REPEATED_PICTURE) if tokens.touch(token)]
    tokens = tokens.joined({*_attached_dots(tokens, words), *attached_apostrophes(tokens, words), *repeats})
    return tokens, read_gaps(tokens, words, lines)


def _attached_dots(tokens: Tokens, words: WordList) -> Iterator[int]:
    """Yield the tokens that join the next one, as parts of an abbreviation or of a word cut short."""
    for dot in tokens.starting(_DOTS):
        word, following = tokens.forms[dot - 1], tokens.next_form(dot)
        if tokens.forms[dot] in ("...", "…"):
            if _is_cut_short(word, tokens.forms[dot], following, words):
                yield dot - 1
        elif tokens.forms[dot] == ".":
            if following and tokens.touch(dot) and words.is_abbreviation(f"{word}.{following}".lower()):
                yield from (dot - 1, dot)
            elif _is_abbreviated(word, following, words):
                yield dot - 1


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
        if key[-1] in "aeiou":
            return continues and not following[0].isalpha()
        return continues or (following[:1].isupper() and not words.is_opener(following))
    is_clipped = len(key) <= 8 and key.isalpha() and key[-1] not in "aeiouàèéìòù"
    return continues and is_clipped and not following[0].isalpha() and words.is_fragment(word)
