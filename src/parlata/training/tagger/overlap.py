"""Keeping the sentences that measure a model out of what it learns from."""

import re
from collections.abc import Iterable

from parlata.text.spelling import fold, unaccented

_WORDS, _FEWEST_WORDS, _LETTERS = 8, 4, 25
_WORD = re.compile(r"[^\W_]+")
_NOT_LETTERS = re.compile(r"@\w+|http\S+|[^a-z]")  # treebanks mask mentions and links, and cut words in their own ways


class HeldOut:
    def __init__(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        self._sentences = {words for words in map(_words, texts) if len(words) >= _FEWEST_WORDS}
        self._word_runs = {run for words in self._sentences for run in _word_runs(words)}
        self._letter_runs = {run for text in texts for run in _letter_runs(text)}

    def has(self, text: str) -> bool:
        """Whether a sentence is held out, whatever its capitals, accents and punctuation."""
        return _words(text) in self._sentences

    def resembles(self, text: str, is_post: bool = False) -> bool:
        """Whether a text shares eight words in a row with one that is held out, or a post 25 letters."""
        words = _words(text)
        if words in self._sentences or not self._word_runs.isdisjoint(_word_runs(words)):
            return True
        return is_post and not self._letter_runs.isdisjoint(_letter_runs(text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unaccented(fold(text))))


def _word_runs(words: tuple[str, ...]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_WORDS)), strict=False)


def _letter_runs(text: str) -> Iterable[str]:
    letters = _NOT_LETTERS.sub("", unaccented(text.lower()))
    return (letters[start : start + _LETTERS] for start in range(max(1, len(letters) - _LETTERS + 1)) if letters)
