"""Texts whose tokens have their Italian, from the project's tables. data/dialects/README.md has the notation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from parlata.formats.files import read_lines
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import CLITIC_MARK
from parlata.locating.regions import canonical_region
from parlata.text.spelling import fold
from parlata.text.tokenizer import tokenize
from parlata.text.tokens import BOUNDARY, SPACE, Tokens

_GLOSS_WORD = re.compile(r"\^?[^\W_]+(?:['-][^\W_]+)*'?")
_OFTEN = 12
_CLASS = re.compile(r"/[A-Z]+$")
SUBJECTS = {CLITIC_MARK + subject for subject in ("io", "tu", "egli", "ella", "noi", "voi", "essi", "esse")}


class Glossed(NamedTuple):
    region: str | None  # None for text with no dialect
    forms: list[str]
    gaps: list[int]
    glosses: list[str | None]  # a standard word's is its folded form, and None is unknown
    weight: float = 1  # of each use, in the glossary
    is_text: bool = True  # or an entry of a word list, which has no context to learn from


Uses = dict[tuple[str, str, str], float]  # by form, gloss and region


def count_uses(texts: Iterable[Glossed]) -> Uses:
    uses: Uses = defaultdict(float)
    for text in texts:
        for form, gloss in zip(text.forms, text.glosses, strict=True):
            if gloss and text.region and is_spelt(form):
                uses[fold(form), gloss, text.region] += text.weight
    return uses


def without_synonyms(texts: list[Glossed]) -> list[Glossed]:
    """A word list may gloss però as tuttavia. Drop such a meaning where texts nearly always keep the word."""
    used = Counter(
        pair for text in texts if text.is_text for pair in zip(map(fold, text.forms), text.glosses, strict=True)
    )

    def is_synonym(form: str, gloss: str | None) -> bool:
        return used[form, form] >= _OFTEN and used[form, gloss] * _OFTEN < used[form, form] and len(form) > 3

    return [t for t in texts if t.is_text or len(t.forms) > 1 or not is_synonym(fold(t.forms[0]), t.glosses[0])]


def is_spelt(form: str) -> bool:
    return any(map(str.isalpha, form))


def tokenized(texts: list[str]) -> Iterator[tuple[list[str], list[int]]]:
    """Each line's forms and gaps. None may be blank."""
    tokens: Tokens = tokenize("\n\n".join(texts), Lexicon.bundled().wordlist, lines=True)
    gaps, start = tokens.gaps.tolist(), 0
    for stop in (place + 1 for place, gap in enumerate(gaps) if gap == BOUNDARY):
        yield tokens.forms[start:stop], gaps[start:stop]
        start = stop


def read_glossed(path: Path) -> Iterator[Glossed]:
    """A table's file is named after its region. A text that several towns share counts once."""
    rows = [line.rstrip("\r\n").split("\t") for line in read_lines([path])][1:]
    meanings = {
        (text, _CLASS.sub("", meaning)): (kind != "word", 0.6**number)
        for _, kind, text, gloss in rows
        for number, meaning in enumerate(gloss.split("|"))
        if gloss
    }
    texts = tokenized([text for text, _ in meanings])
    for ((_, gloss), (is_text, weight)), (forms, gaps) in zip(meanings.items(), texts, strict=True):
        yield Glossed(canonical_region(path.stem), forms, gaps, _by_token(forms, gaps, gloss), weight, is_text)


def _by_token(forms: list[str], gaps: list[int], gloss: str) -> list[str | None]:
    glosses: list[str | None] = [None if is_spelt(form) else fold(form) for form in forms]
    numbers = [sum(gap == SPACE for gap in gaps[:token]) for token in range(len(forms))]
    chunks = fold(gloss).split()
    for number, tokens in groupby(range(len(forms)), numbers.__getitem__) if len(chunks) == numbers[-1] + 1 else ():
        spelt = [token for token in tokens if is_spelt(forms[token])]
        words = [word for word in _GLOSS_WORD.findall(chunks[number]) if is_spelt(word)]
        if words and len(spelt) in (1, len(words)):
            for token, own in zip(spelt, words if len(spelt) > 1 else [" ".join(words)], strict=True):
                glosses[token] = settled(fold(forms[token]), own)
    return glosses


def settled(key: str, gloss: str) -> str | None:
    """Standard elisions, missing accents and chat spellings are no dialect. A gloss must be Italian."""
    lexicon = Lexicon.bundled()
    has_lost_vowel = gloss[:-1] + "'" == key and gloss[-1] in "aeiou"  # unlike co' for con, which Italian has for coi
    is_elided = has_lost_vowel and lexicon.wordlist.is_word(key)
    if gloss == key or is_elided or gloss in lexicon.respeller.slips(key):
        return key
    return gloss if all(word in SUBJECTS or is_italian(word) for word in gloss.split()) else None


def is_italian(key: str) -> bool:
    lexicon = Lexicon.bundled()
    wordlist = lexicon.wordlist
    if wordlist.is_word(key) or key in wordlist.places or key in wordlist.names:
        return True
    return any(reading.step in ("analyser:clitics", "analyser:derivation") for reading in lexicon.readings(key))
