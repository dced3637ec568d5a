"""Every inflected form of standard Italian, with its entries and its frequency."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from os import PathLike
from os.path import commonprefix

import marisa_trie
import numpy as np

from parlata.lexicon.reading import Entry
from parlata.storage import BUNDLED, Model, load_model
from parlata.text.spelling import unaccented

ZIPF_STEPS = 100  # frequencies are stored in hundredths of a Zipf unit
SHARE_LEVELS = 9


class Dictionary:
    """A trie of words. Each names a pattern, shared by all the words that inflect alike.

    A pattern lists a form's entries as (letters to cut, letters to add, tag), which turn the form into its lemma.
    Pattern 0 is empty: its words have only a frequency. An ambiguous form also names a list of its entries' shares.
    """

    def __init__(self, model: Model) -> None:
        model = _upgraded(model)
        self.tables: dict[str, list[list[str]]] = model.tables["tables"]
        self._tags: list[list[str]] = model.tables["tags"]
        self._patterns: list[list[tuple[int, str, int]]] = model.tables["patterns"]
        self._words = marisa_trie.Trie().frombytes(model.arrays["words"].tobytes())
        self._accents = marisa_trie.Trie().frombytes(model.arrays["accents"].tobytes())
        self._pattern_of = model.arrays["patterns"]
        self._zipf_of = model.arrays["zipfs"]
        self._shares: list[str] = model.tables["shares"]
        self._shares_of = model.arrays["shares"]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Dictionary":
        """Read a folder that 'parlata train lexicon' wrote."""
        return cls(load_model(folder, "lexicon"))

    @staticmethod
    @cache
    def bundled() -> "Dictionary":
        return Dictionary.load(BUNDLED / "lexicon")

    def entries(self, form: str) -> tuple[Entry, ...]:
        """Every entry of a form, given in lower case and NFC, with the ASCII apostrophe."""
        pattern = self._patterns[self._value(self._pattern_of, form)]
        if not pattern:
            return ()
        return tuple([Entry(form, form[: len(form) - cut] + add, *self._tags[tag]) for cut, add, tag in pattern])

    def shares(self, form: str) -> dict[tuple[str, ...], int]:
        """For an ambiguous form, how common each (lemma, UPOS, XPOS, features) is.

        Level 8 is nearly all of the form's uses, each level below has half as many, and 0 is next to none.
        """
        levels = self._shares[self._value(self._shares_of, form)]
        return dict(zip((e[1:] for e in self.entries(form)), map(int, levels), strict=True)) if levels else {}

    def paradigm(self, lemma: str, upos: str) -> Iterator[Entry]:
        """The entries of a regular lemma, whose forms differ from it only in their last letters."""
        cut, most = (3, 7) if upos == "VERB" else (1 + lemma.endswith(("io", "ia")), 6 if upos == "ADJ" else 1)
        for form, index in self._words.items(lemma[:-cut]):
            if len(form) <= len(lemma) + most:
                for letters, add, tag in self._patterns[self._pattern_of.item(index)]:
                    if form[: len(form) - letters] + add == lemma and self._tags[tag][0] == upos:
                        yield Entry(form, lemma, *self._tags[tag])

    def __contains__(self, form: str) -> bool:
        return self._value(self._pattern_of, form) != 0

    def forms(self, prefix: str = "") -> Iterator[str]:
        return (word for word, index in self._words.iteritems(prefix) if self._pattern_of.item(index))

    def zipf(self, form: str) -> float:
        """The base-10 logarithm of a word's uses in a billion, or 0. Words outside the dictionary have one too."""
        return self._value(self._zipf_of, form) / ZIPF_STEPS

    def frequencies(self) -> Iterator[tuple[str, float]]:
        """Every word with its Zipf frequency, whether or not it has entries."""
        return ((word, self._zipf_of.item(index) / ZIPF_STEPS) for word, index in self._words.iteritems())

    def accented(self, bare: str) -> tuple[str, ...]:
        """The forms that have accents and are spelt `bare` without them."""
        keys = self._accents.keys(f"{_storable(bare)}\t")
        return tuple(sorted(key.partition("\t")[2] for key in keys)) if keys else ()

    def _value(self, values: np.ndarray, word: str) -> int:
        index = self._words.get(word) if word.isprintable() else None
        return 0 if index is None else values.item(index)


def _upgraded(model: Model) -> Model:
    """Format 1 had no shares and no old Italian."""
    if model.format > 1:
        return model
    tables = model.tables | {"shares": [""], "tables": {"old_words": [], "old_spellings": []} | model.tables["tables"]}
    return Model(model.kind, model.engine, tables, model.arrays | {"shares": np.zeros_like(model.arrays["zipfs"])})


def _storable(word: str) -> str:
    """The trie cannot take a lone surrogate and stops at a NUL; no word has either."""
    return word if word.isprintable() else ""


def pack(shares: Mapping[Entry, float], zipfs: Mapping[str, float], tables: Mapping[str, list[list[str]]]) -> Model:
    """The model that a Dictionary reads, given each entry's share of its form. The commonest entries come first."""
    tags: dict[tuple[str, ...], int] = {}
    edits: dict[str, dict[tuple[int, str, int], None]] = {}
    levels: dict[str, str] = defaultdict(str)
    for entry in sorted(shares, key=lambda entry: -_level(shares[entry])):
        levels[entry.form] += str(_level(shares[entry]))
        form, lemma = entry[:2]
        shared = len(commonprefix((form, lemma)))  # noqa: RUF071
        edits.setdefault(form, {})[len(form) - shared, lemma[shared:], tags.setdefault(entry[2:], len(tags))] = None
    words = marisa_trie.Trie(sorted({*edits, *zipfs}))
    in_order = [words.restore_key(index) for index in range(len(words))]
    patterns: dict[tuple[tuple[int, str, int], ...], int] = {(): 0}
    pattern_of = [patterns.setdefault(tuple(edits.get(word, ())), len(patterns)) for word in in_order]
    lists = {"": 0}
    shares_of = [lists.setdefault(levels[word] * (len(levels[word]) > 1), len(lists)) for word in in_order]
    accents = marisa_trie.Trie(sorted(f"{bare}\t{form}" for form in edits if (bare := unaccented(form)) != form))
    arrays = {
        "words": np.frombuffer(words.tobytes(), np.uint8),
        "accents": np.frombuffer(accents.tobytes(), np.uint8),
        "patterns": np.array(pattern_of, np.min_scalar_type(len(patterns))),
        "shares": np.array(shares_of, np.min_scalar_type(len(lists))),
        "zipfs": np.array([round(zipfs.get(word, 0) * ZIPF_STEPS) for word in in_order], np.uint16),
    }
    contents = {"tables": tables, "tags": list(tags), "patterns": list(patterns), "shares": list(lists)}
    return Model("lexicon", "dictionary", contents, arrays)


def _level(share: float) -> int:
    return max(0, min(SHARE_LEVELS - 1, round(math.log2(share + 1e-9)) + SHARE_LEVELS - 1))
