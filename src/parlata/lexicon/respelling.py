"""The standard spellings behind what people type: citta', perchè, xké, anke, ciaooo."""

import re
from collections.abc import Iterator
from itertools import islice, product

from parlata.lexicon.dictionary import Dictionary
from parlata.text.spelling import unaccented

_RUN = re.compile(r"((\w)\2+)")
_STRETCH = re.compile(r"(\w)\1(?:\1|$)")
_SHORTHAND = ((re.compile("k(?=[eièéì])"), "ch"), (re.compile("k"), "c"), (re.compile("^x"), "per"))
_MOST_RUNS_TRIED = 16


class Respeller:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self.chat: dict[str, list[str]] = {}
        for form, standard in dictionary.tables["chat"]:
            self.chat.setdefault(unaccented(form), []).append(standard)

    def slips(self, key: str) -> list[str]:
        """What a form stands for if its accent or apostrophe is missing, or if it is chat spelling."""
        bare = unaccented(key).removesuffix("'")
        spellings = [*self.chat.get(bare, ())]
        if key == bare or key not in self._dictionary:
            spellings += self._dictionary.accented(bare)
            if "'" not in bare and (len(bare) <= 3 or key not in self._dictionary):
                spellings.append(bare + "'")
        elif key.endswith("'"):  # da' is also dà
            spellings += self._dictionary.accented(bare)
        return [spelling for spelling in spellings if spelling != key]

    def repairs(self, key: str) -> Iterator[str]:
        """What a form that is no word may stand for, likeliest first."""
        bare = unaccented(key).strip("'")
        if key.endswith("'") and bare[-1:] not in "aeiou":  # any elision: vent', mezz'
            yield from (bare + vowel for vowel in "oaei")
        if key[-1] in "əɜ*" and len(key) > 3:  # an ending for either gender: tuttə, carɜ
            yield from (key[:-1] + vowel for vowel in "io")
        for pattern, letters in _SHORTHAND if "k" in bare or "x" in bare else ():
            bare = pattern.sub(letters, bare)
        for spelling in _unstretched(bare):
            if spelling != key:
                yield spelling
                yield from self.slips(spelling)


def _unstretched(word: str) -> list[str]:
    """Return a word with each stretched letter cut to one or two. A double consonant inside it is no stretch."""
    if not _STRETCH.search(word):
        return [word]
    parts = _RUN.split(word)
    options: list[tuple[str, ...]] = []
    for index in range(0, len(parts) - 1, 3):
        before, run, letter, after = parts[index : index + 4]
        if len(run) == 2 and (after or index + 4 < len(parts)):
            options += [(before,), (run,)]
        else:
            options += [(before,), (letter, letter * 2) if letter in "aeiou" or not after else (letter * 2, letter)]
    return ["".join(pieces) for pieces in islice(product(*options, (parts[-1],)), _MOST_RUNS_TRIED)]
