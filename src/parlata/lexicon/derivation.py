"""Words that the dictionary lacks, read by their prefix or ending."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry

_SHORTEST_ROOT = 2
_SHORTEST_BASE = 4
_ITALIAN_ROOT = re.compile(r"[a-il-vz-]{3,}[bcdfghlmnprstvzi]")
# The first conjugation is the only one that takes new verbs, and nouns seldom end as these forms of it do.
_VERB_ENDING = re.compile(
    r"[^aeiou]i?(?:are|ando|at[oaie]|av[oia]|ava[mt][oe]|avano|iamo|arono|er[òà]|erebbe(?:ro)?|eranno|assero|ò)$"
    r"|(?:izz|eggi?)\w{1,7}$"
)


class _Ending(NamedTuple):
    """An inflected ending: the tags that it signals, with the lemma's ending as the lemma."""

    entry: Entry
    base_upos: str
    base_endings: list[str]


class Deriver:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._prefixes = {prefix: upos.split(",") for prefix, upos in dictionary.tables["prefixes"]}
        self._endings: dict[str, list[_Ending]] = defaultdict(list)
        for ending, model, upos, base in dictionary.tables["endings"]:
            root = model.removesuffix(ending)
            base_upos, _, base_endings = base.partition(":")
            for entry in dictionary.paradigm(model, upos):
                # Clipped forms (parlar, parlan) would make a verb of every foreign word.
                if entry.form[-1] in "aeiouàèéìòù" and entry.form.startswith(root):
                    found = _Ending(entry._replace(lemma=ending), base_upos, base_endings.split(","))
                    self._endings[entry.form[len(root) :]].append(found)
        self._longest = max(map(len, self._endings))

    def _splits(self, key: str) -> Iterator[tuple[str, list[_Ending]]]:
        """Yield each root that a known ending leaves, longest ending first."""
        for cut in range(max(_SHORTEST_ROOT, len(key) - self._longest), len(key)):
            if endings := self._endings.get(key[cut:]):
                yield key[:cut], endings

    def _is(self, form: str, upos: str) -> bool:
        return any(entry.upos == upos for entry in self._dictionary.entries(form))

    def suffixed(self, key: str) -> Iterator[Entry]:
        """Derived nouns, adjectives and verbs, diminutives, and adverbs in -mente, on a dictionary word."""
        for root, endings in self._splits(key):
            roots = {root, root.removesuffix("h")}  # fuochino, from fuoco
            for entry, upos, base_endings in endings:
                if upos and len(root) > 2 and any(self._is(r + end, upos) for r in roots for end in base_endings):
                    yield entry._replace(lemma=root + entry.lemma)

    def superlative(self, key: str) -> Iterator[Entry]:
        """Superlatives of words that the dictionary does not grade, such as attesissimo."""
        if key[-6:-1] == "issim":
            root = key[:-6].removesuffix("h")
            lemma = next((root + end for end in ("o", "e", "io") if root + end in self._dictionary), None)
            if lemma:
                yield from (ending.entry._replace(lemma=lemma) for ending in self._endings.get(key[-6:], ()))

    def prefixed(self, key: str) -> Iterator[Entry]:
        """A prefix, or anything with a hyphen, before a dictionary word."""
        if "-" in key:
            heads = [(key.rindex("-") + 1, ["NOUN", "ADJ", "VERB"])]
        else:
            cuts = range(1, min(7, len(key) - _SHORTEST_BASE + 1))
            heads = [(cut, self._prefixes[key[:cut]]) for cut in cuts if key[:cut] in self._prefixes]
        for cut, allowed in heads:
            for entry in self._dictionary.entries(key[cut:]):
                if entry.upos in allowed:
                    yield entry._replace(lemma=key[:cut] + entry.lemma)

    def guessed(self, key: str) -> Iterator[Entry]:
        """For each part of speech, what the longest known ending suggests, the likeliest lemmas first."""
        answered: set[str] = set()
        zipf, doubtful = self._dictionary.zipf, []
        for root, endings in self._splits(key):
            fresh = [entry for entry, _, _ in endings if entry.upos not in answered]
            guesses = [(root + entry.lemma, entry) for entry in fresh if _is_likely(entry)]
            for lemma, (_, _, upos, xpos, feats) in guesses:
                if lemma == key or zipf(lemma):
                    yield Entry(key, lemma, upos, xpos, feats)
                else:
                    doubtful.append(Entry(key, lemma if _is_plausible(key, upos) else key, upos, xpos, feats))
            answered.update(entry.upos for entry in fresh)
        yield from doubtful

    def guessed_hosts(self, stem: str) -> list[Entry]:
        """The infinitive, gerund or command that an unknown stem would be before a clitic."""
        entries = self.guessed(stem + "e" if stem.endswith("r") else stem) if len(stem) > 5 else ()
        return [entry._replace(form=stem) for entry in entries if _is_host(entry)]


def _is_host(entry: Entry) -> bool:
    is_command = "Mood=Imp" in entry.feats and entry.form.endswith(("ate", "izza"))
    return is_command or entry.feats in ("VerbForm=Inf", "VerbForm=Ger")


def _is_plausible(key: str, upos: str) -> bool:
    """Whether a form is so plainly inflected that a lemma which no word list has is better than the form itself."""
    return bool(_VERB_ENDING.search(key) if upos == "VERB" else _ITALIAN_ROOT.fullmatch(key, 0, len(key) - 1))


def _is_likely(entry: Entry) -> bool:
    """A new verb is seldom met first in these forms, whose endings are those of every noun."""
    return "Mood=Sub|Number=Sing" not in entry.feats or "Tense=Imp" in entry.feats
