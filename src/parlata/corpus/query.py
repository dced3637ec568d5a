"""Short patterns of lemmas and tags, such as `andare a VERB` or `mangiare DET? ADJ? NOUN/Number=Plur`."""

import re
import unicodedata
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from parlata.corpus.words import Words
from parlata.errors import InputError
from parlata.lexicon.reading import XPOS

FIELDS = ("lemma", "form", "norm", "token", "upos", "xpos", "deprel")
MOST_ITEMS = 20
_FEATURE = re.compile(r"[A-Z]\w*(?:\[\w+\])?")


class FieldTest(NamedTuple):
    field: str
    pattern: str  # a regular expression for its whole value


class Item(NamedTuple):
    """One word of a pattern."""

    conditions: list[FieldTest]
    is_optional: bool

    @property
    def is_token(self) -> bool:
        """Then it takes all the words of a split one."""
        return any(field == "token" for field, _ in self.conditions)


class Query:
    """Spaces part the words, and / the conditions on one. | is "or", * any letters, and a final ? an option."""

    def __init__(self, text: str) -> None:
        self._items = list(map(_item, unicodedata.normalize("NFC", text).split()))
        if all(item.is_optional for item in self._items) or len(self._items) > MOST_ITEMS:
            raise InputError(
                f"A query has from 1 to {MOST_ITEMS} words, not all optional: try one such as 'andare a VERB'"
            )
        self.fields = {condition.field for item in self._items for condition in item.conditions}

    def matches(self, words: Words) -> tuple[np.ndarray, np.ndarray]:
        """Where each starts and stops. It lies within one sentence, and is not part of a longer one."""
        passes = [self._passes(item, words) for item in self._items]
        leading = next(number for number, item in enumerate(self._items) if not item.is_optional)
        starts = stops = np.flatnonzero(np.any(passes[: leading + 1], 0))
        if len(self._items) == 1:
            return starts, _after(self._items[0], words, starts)
        sentences = np.append(words.sentences, -1)
        for item, passing in zip(self._items, passes, strict=True):
            goes_on = (sentences[stops] == sentences[starts]) & passing.take(stops, mode="clip")
            moved = np.stack([starts[goes_on], _after(item, words, stops[goes_on])])
            if item.is_optional:
                keys = np.unique(np.append(moved[0] * len(sentences) + moved[1], starts * len(sentences) + stops))
                moved = np.stack(np.divmod(keys, len(sentences)))
            starts, stops = moved
        is_longest = np.diff(starts, append=-1) != 0
        starts, stops = starts[is_longest], stops[is_longest]
        is_outermost = stops > np.maximum.accumulate(np.append(0, stops))[:-1]
        return starts[is_outermost], stops[is_outermost]

    @staticmethod
    def _passes(item: Item, words: Words) -> np.ndarray:
        passing = np.ones(len(words), bool)
        for field, pattern in item.conditions:
            passing &= words.test(field, partial(pc.match_substring_regex, pattern=pattern, ignore_case=True))
        return words.once_a_token(passing) if item.is_token else passing


def _after(item: Item, words: Words, places: np.ndarray) -> np.ndarray:
    return words.tokens.searchsorted(words.tokens[places], "right") if item.is_token else places + 1


def _item(text: str) -> Item:
    is_optional = len(text) > 1 and text[-1] == "?" and text[-2] not in "=|"
    text = text[: len(text) - is_optional]
    parts = text.split("/") if all(text.split("/")) else [text]
    return Item([_condition(part) for part in parts if part != "*"], is_optional)


def _condition(text: str) -> FieldTest:
    field, _, values = text.partition("=")
    if not (field and values):
        field, values = "upos" if XPOS.keys() >= set(text.split("|")) else "lemma", text
    choices = "|".join(map(_pattern, values.split("|") if values != "|" else [values]))
    if field.lower() in FIELDS:
        return FieldTest(field.lower(), f"^(?:{choices})$")
    if not _FEATURE.fullmatch(field):
        raise InputError(f"Unknown field {field!r} in the query: use {', '.join(FIELDS)}, or a feature such as Mood")
    return FieldTest("feats", rf"(?:^|\|){_pattern(field)}=(?:[^|]*,)?(?:{choices})(?:$|[|,])")


def _pattern(value: str) -> str:
    special = {"*": r"[^|]*", "'": "['’]", "’": "['’]"}
    return "".join(special.get(character) or f"\\x{{{ord(character):x}}}" for character in value)
