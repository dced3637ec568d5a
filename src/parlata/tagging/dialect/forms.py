"""What the dialect step knows of a form from its spelling alone."""

import numpy as np

from parlata.caching import RowCache
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import Glossary, numbers_in
from parlata.lexicon.sounds import LETTER_BITS, LONGEST_WORD, source_codes
from parlata.tagging.batch import Columns
from parlata.text.spelling import fold, unaccented

LOWER, CAPITALISED, NAME, OTHER_CASE = range(4)
MOST_CACHED = 50_000
_COLUMNS = [
    *((name, np.int32) for name in ("form", "itself")),  # a form's number among the glossary's forms, and its glosses
    *((name, np.int32) for name in ("start", "size")),  # of its uses
    *((name, np.int32) for name in ("length", "case", "end2", "end3")),
    *((name, np.bool) for name in ("is_spelt", "is_word", "is_chat", "is_known_name")),
    ("zipf", np.float32),
]


class Describer:
    def __init__(self, glossary: Glossary, lexicon: Lexicon, letters: str) -> None:
        self._glossary, self._lexicon, self._letters = glossary, lexicon, letters
        self._rows = RowCache(self._describe, MOST_CACHED)

    def __call__(self, forms: list[str]) -> Columns:
        cut = [form[-LONGEST_WORD - 1 :] for form in forms]
        rows = self._rows(cut)
        return {name: rows[name] for name, _ in _COLUMNS} | {"text": np.fromiter(cut, object)}

    def _describe(self, forms: list[str]) -> np.ndarray:
        keys, glossary, lexicon = list(map(fold, forms)), self._glossary, self._lexicon
        rows = np.empty(len(forms), _COLUMNS)
        rows["form"], rows["itself"] = numbers_in(glossary.forms, keys), numbers_in(glossary.glosses, keys)
        rows["length"] = [min(len(key), LONGEST_WORD + 1) for key in keys]
        rows["is_spelt"] = [key.replace("'", "").replace("-", "").isalpha() for key in keys]
        rows["is_spelt"] &= rows["length"] <= LONGEST_WORD
        rows["start"], sizes = glossary.find(keys)
        rows["size"] = sizes * rows["is_spelt"]
        rows["is_word"] = list(map(lexicon.dictionary.__contains__, keys))
        rows["zipf"] = list(map(lexicon.dictionary.zipf, keys))
        rows["case"] = [LOWER if form.islower() else CAPITALISED if form.istitle() else OTHER_CASE for form in forms]
        rows["is_chat"] = [unaccented(key) in lexicon.respeller.chat for key in keys]
        rows["is_known_name"] = [key in lexicon.wordlist.names or key in lexicon.wordlist.places for key in keys]
        rows["is_known_name"] &= rows["case"] == CAPITALISED
        codes = source_codes([key[:-4:-1] for key in keys], self._letters)
        rows["end2"] = codes[:, 1] << LETTER_BITS | codes[:, 2]
        rows["end3"] = (codes[:, 1] << LETTER_BITS | codes[:, 2]) << LETTER_BITS | codes[:, 3]
        return rows
