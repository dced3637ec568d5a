"""Literary and old Italian: words cut short (bicchier, vogliam) and old spellings (avea, giuoco, sanza)."""

import re
from collections.abc import Iterator

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry

# What may have been cut after each last letter: cuor-e, fratel-lo, vogliam-o.
_CUT = {"r": ("e", "o", "a", "i"), "l": ("e", "o", "lo", "i"), "n": ("o", "e", "i"), "m": ("o",)}
_SHORTEST = 3


class Modernizer:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._words: dict[str, list[str]] = {}
        for form, standard in dictionary.tables["old_words"]:
            self._words.setdefault(form, []).append(standard)
        rules = dictionary.tables["old_spellings"]
        self._rules = [
            (re.compile(pattern), new.replace(r"\1", "{0}").replace(r"\2", "{1}"), features)
            for pattern, new, features in rules
        ]
        self._endings = [rule for rule in self._rules if rule[0].pattern.endswith("$")]
        self._has_old_ending = re.compile("|".join(rule[0].pattern for rule in self._endings) or "$^").search

    def listed(self, key: str) -> list[str]:
        """Today's spellings of a listed form. One may be several words, as non lo is for nol."""
        return self._words.get(key, [])

    def restored(self, key: str) -> Iterator[Entry]:
        """The entries of the words that a form may be cut from."""
        for ending in _CUT.get(key[-1], ()) if len(key) >= _SHORTEST else ():
            yield from (entry for entry in self._dictionary.entries(key + ending) if _may_be_cut(entry, ending))

    def respelt(self, key: str, only_endings: bool) -> Iterator[Entry]:
        """The entries of the words that a form becomes by one rule."""
        if len(key) <= _SHORTEST or (only_endings and not self._has_old_ending(key[-5:])):
            return
        for pattern, new, features in self._endings if only_endings else self._rules:
            for match in pattern.finditer(key):
                standard = key[: match.start()] + new.format(*match.groups()) + key[match.end() :]
                entries = self._dictionary.entries(standard)
                if entries and (features or self._dictionary.zipf(standard)):
                    yield from (entry for entry in entries if features in entry.feats)


def _may_be_cut(entry: Entry, ending: str) -> bool:
    """Feminine plurals keep their vowel, and of feminines in -a only the likes of allora lose it."""
    if entry.upos in ("VERB", "AUX"):
        return ending != "a" and (entry.form.endswith("mo") or "Person=3" in entry.feats) and ending != "i"
    return entry.upos in ("ADV", "SCONJ", "CCONJ") if ending == "a" else "Fem|Number=Plur" not in entry.feats
