"""The dictionary as the tokeniser sees it."""

from collections.abc import Iterable
from copy import copy
from itertools import islice

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import GRAMMATICAL
from parlata.text.spelling import fold

_FAMILIAR_ZIPF = 3.0


class Wordlist:
    """Implements `parlata.text.spelling.WordList`."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._abbreviations = {row[0] for row in dictionary.tables["abbreviations"] if "." in row[0]}
        self._contractions = {row[0] for row in dictionary.tables["contractions"]}
        self.places = {fold(name): name for (name,) in dictionary.tables["places"]}
        self.names = {fold(name): name for (name,) in dictionary.tables["names"]}

    def is_word(self, key: str) -> bool:
        return key in self._dictionary or key in self._contractions

    def is_rare(self, key: str) -> bool:
        return self._dictionary.zipf(key) < _FAMILIAR_ZIPF

    def is_abbreviation(self, key: str) -> bool:
        return key in self._abbreviations

    def is_fragment(self, form: str) -> bool:
        key = fold(form)
        known = self.is_word(key) or key in self.places or key in self.names
        return not known and (len(key) <= 3 or form.islower() or self.is_rare(key))

    def starts_word(self, key: str) -> bool:
        zipf = self._dictionary.zipf
        forms = islice(self._dictionary.forms(key), 500) if len(key) > 2 and key.isprintable() else ()
        return any(len(form) > len(key) + 1 and zipf(form) > max(zipf(key), _FAMILIAR_ZIPF - 1) for form in forms)

    def with_abbreviations(self, keys: Iterable[str]) -> "Wordlist":
        other = copy(self)
        other._abbreviations = self._abbreviations | set(keys)
        return other

    def is_opener(self, form: str) -> bool:
        key = fold(form)
        entries = self._dictionary.entries(key)
        return key in self._contractions or any(e.upos in GRAMMATICAL or e.upos in ("ADV", "AUX") for e in entries)

    def is_dangling(self, key: str) -> bool:
        tags = {entry.xpos for entry in self._dictionary.entries(key)}
        return key in self._contractions or (bool(tags & {"RD", "RI", "E", "CC", "CS"}) and "B" not in tags)

    def takes_apostrophe(self, key: str) -> bool:
        if self.is_word(key + "'"):
            return True
        return any(form[-1] != key[-1] for form in self._dictionary.accented(key))
