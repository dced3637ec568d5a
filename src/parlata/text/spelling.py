"""Spellings that count as the same word, and what the tokeniser asks of a word list."""

import unicodedata
from typing import Protocol

from parlata.text.patterns import APOSTROPHES

_FOLDED = str.maketrans(APOSTROPHES + "\u2010\u2011", "'" * len(APOSTROPHES) + "--", "\u00ad")
_UNACCENTED = str.maketrans("àáèéìíòóùúÀÁÈÉÌÍÒÓÙÚ", "aaeeiioouuAAEEIIOOUU")


def fold(form: str) -> str:
    """Return a form as the lexicon lists it: NFC, lower case, with plain apostrophes and no ligatures."""
    if form.isascii():
        return form.lower().replace("`", "'")
    return unicodedata.normalize("NFKC" if form.isalpha() else "NFC", form).translate(_FOLDED).lower()


def unaccented(form: str) -> str:
    return form if form.isascii() else form.translate(_UNACCENTED)


def cased_like(form: str, text: str) -> str:
    """Give a text the capitals of a form: all of them, or the first."""
    if form.islower():
        return text
    letters = [letter for letter in form if letter.isalpha()]
    if len(letters) > 1 and form.isupper():
        return text.upper()
    return text[:1].upper() + text[1:] if letters and letters[0].isupper() else text


class WordList(Protocol):
    """The lexical facts that decide where a token or a sentence ends. Keys are folded forms."""

    def is_word(self, key: str) -> bool: ...

    def is_rare(self, key: str) -> bool: ...

    def is_abbreviation(self, key: str) -> bool: ...

    def is_fragment(self, form: str) -> bool:
        """Neither a word nor a familiar name."""

    def starts_word(self, key: str) -> bool:
        """The first letters of a commoner word, as appart is."""

    def is_opener(self, form: str) -> bool:
        """A grammatical word, which a capital marks as a sentence's first rather than as a name."""

    def is_dangling(self, key: str) -> bool:
        """An article, preposition or conjunction, after which a sentence must go on."""

    def takes_apostrophe(self, key: str) -> bool:
        """A word when an apostrophe follows, as po' and citta' are."""
