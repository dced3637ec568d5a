"""The readings that an engine chooses among: the cascade's, and those that a model's training data added."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from parlata.caching import Memo
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.reading import Entry, Reading
from parlata.lexicon.steps import GUESSED, NONSTANDARD, Step
from parlata.lexicon.user import UserLexicon
from parlata.tagging.tagsets import vest_tag
from parlata.text.spelling import fold

MOST_READINGS = 40


class Candidates:
    """Reads these tables of a model.

    frames: verb subcategorisation, which the internal tags need.
    learnt: by folded form, the readings that the training data has and the cascade lacks.
    lemmas: how often the training data has each lemma, to order readings that differ only in that.
    targets: for a model trained on another tagset, the tags seen with each form and with each internal tag.
    """

    def __init__(self, tables: Mapping[str, Any], user: UserLexicon | None = None) -> None:
        self.lexicon = Lexicon.bundled()
        self.wordlist = (user or self.lexicon).wordlist
        self.user = user
        self.frames = tables["frames"]
        self._learnt: dict[str, list[list[list[str]]]] = tables["learnt"]
        self._lemmas: dict[str, int] = tables["lemmas"]
        self._targets: dict[str, dict[str, list[str]]] | None = tables.get("targets")
        # No list of words can hold a guess, so its internal tag does not depend on its spelling.
        self._guess_tags = Memo(lambda tags: vest_tag(Entry("", "", *tags), self.frames))

    def __call__(self, token: str) -> list[Reading]:
        key = fold(token)
        found = self.user.readings(token) if self.user else []
        if not found:
            found = [*self.lexicon.readings(token)]
            found += [self._recalled(token, words) for words in self._learnt.get(key, ())]
        readings = [Reading(words, step, self._tag(words[0], step)) for words, step, *_ in found]
        if self._targets:
            readings = [_retagged(reading, tag) for reading in readings for tag in self._targets_of(key, reading)]
        return readings[:MOST_READINGS]

    def _tag(self, entry: Entry, step: Step) -> str:
        if step not in GUESSED:
            return vest_tag(entry, self.frames)
        return "nw" if entry.upos in ("NOUN", "X") and step == Step.UNKNOWN else self._guess_tags[entry[2:]]

    def _targets_of(self, key: str, reading: Reading) -> list[str]:
        assert self._targets is not None
        by_tag = self._targets["tags"]
        return self._targets["forms"].get(f"{key} {reading.tag}") or by_tag.get(reading.tag) or by_tag[""]

    @staticmethod
    def _recalled(token: str, words: list[list[str]]) -> Reading:
        """A learnt word with no form or no lemma takes the token's."""
        token = unicodedata.normalize("NFC", token)
        entries = (Entry(form or token, lemma or token, *tags) for form, lemma, *tags in words)
        return Reading(tuple(entries), Step.TREEBANK)

    def ranks(self, readings: list[Reading], levels: list[int | None]) -> list[int]:
        """For each reading, how many others have the same tags and a likelier lemma."""
        alike: dict[tuple[Any, ...], list[int]] = {}
        for index, reading in enumerate(readings):
            alike.setdefault((len(reading.words) > 1, reading.words[0][2:]), []).append(index)
        ranks = [0] * len(readings)
        for group in alike.values() if len(alike) < len(readings) else ():
            for rank, index in enumerate(sorted(group, key=lambda index: self._rarity(readings[index], levels[index]))):
                ranks[index] = rank
        return ranks

    def _rarity(self, reading: Reading, level: int | None) -> tuple[Any, ...]:
        lemma = reading.words[0].lemma
        is_far_fetched = reading.step in NONSTANDARD or reading.step == Step.CONVERSION
        zipf = self.lexicon.dictionary.zipf(lemma)
        return is_far_fetched, reading.step in GUESSED, -(level or 0), -self._lemmas.get(lemma, 0), -zipf


def _retagged(reading: Reading, tag: str) -> Reading:
    return reading._replace(words=tuple(entry._replace(xpos=tag) for entry in reading.words))
