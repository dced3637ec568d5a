"""A user's own terms, names and multiwords, which take the place of the cascade's readings.

A term that ends in a dot keeps it, and that dot ends no sentence before a name or lower case.
"""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from parlata.errors import InputError
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.multiwords import Multiword, Multiwords
from parlata.lexicon.reading import XPOS, Entry, Reading
from parlata.lexicon.steps import Step
from parlata.text.decoding import decode
from parlata.text.spelling import fold
from parlata.text.tokenizer import tokenize

_HEADINGS = {"form", "forma", "term", "termine", "word", "parola"}
_TAG_HEADINGS = {"upos", "pos", "tag", "lemma", "categoria"}


class UserLexicon:
    """A term in lower case matches any capitals; one with capitals matches as written, or all in capitals."""

    def __init__(self, rows: Iterable[tuple[str, Sequence[str]]]) -> None:
        """Take (where it is from, cells) pairs. The cells are a term, then its lemma, UPOS and features, if given."""
        lexicon = Lexicon.bundled()
        self._entries: dict[str, list[Entry]] = {}
        self._phrases: dict[tuple[str, ...], list[str]] = {}
        expressions = []
        for place, cells in rows:
            entry = _entry(place, [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells])
            self._entries.setdefault(fold(entry.form), []).append(entry)
        self.wordlist = lexicon.wordlist.with_abbreviations(key for key in self._entries if "." in key)
        for entry in chain.from_iterable(self._entries.values()):
            if len(forms := tokenize(entry.form, self.wordlist).forms) > 1:
                self._phrases[tuple(map(fold, forms))] = forms
                expressions.append((list(map(fold, forms)), entry.upos))
        self._multiwords = Multiwords(expressions, lexicon.prepositions)

    @classmethod
    def of(cls, words: "UserWords") -> "UserLexicon":
        if isinstance(words, UserLexicon):
            return words
        if isinstance(words, str | PathLike):
            return cls(_read(Path(words)))
        if isinstance(words, Mapping):
            words = [(term, tags) if isinstance(tags, str) else (term, *tags) for term, tags in words.items()]
        return cls(("The lexicon", [row] if isinstance(row, str) else row) for row in words)

    def readings(self, token: str) -> list[Reading]:
        form = unicodedata.normalize("NFC", token)
        entries = dict.fromkeys(e._replace(form=form) for e in self._entries.get(fold(form), ()) if _fits(form, e.form))
        return [Reading((entry,), Step.USER) for entry in entries]

    def find_multiwords(self, forms: Sequence[str]) -> list[Multiword]:
        keys = list(map(fold, forms)) if self._phrases else []
        return [
            found
            for found in self._multiwords.find(keys)
            if all(map(_fits, forms[found.start : found.end], self._phrases.get(tuple(keys[found[0] : found[1]]), ())))
        ]


UserWords: TypeAlias = str | PathLike[str] | Mapping[str, str | Sequence[str]] | Iterable[Sequence[str]] | UserLexicon


def _fits(form: str, term: str) -> bool:
    return term == term.lower() or form.isupper() or [*map(str.isupper, form)] == [*map(str.isupper, term)]


def _entry(place: str, cells: list[str]) -> Entry:
    term, *rest = cells
    rest = [cell for cell in rest if cell not in ("", "_")]
    feats = rest.pop() if rest and "=" in rest[-1] else ""
    upos = rest.pop().upper() if rest and rest[-1].upper() in XPOS else ""
    if not term or len(rest) > 1 or (rest and not upos and rest[0].isupper() and rest[0] != term.upper()):
        raise InputError(
            f"{place}: cannot read {' | '.join(cells)[:80]!r}: write a term, then any of its lemma, "
            f"UPOS ({', '.join(XPOS)}) and features, in that order"
        )
    upos = upos or ("NOUN" if term == term.lower() else "PROPN")
    feats = "|".join(sorted(feats.replace(" ", "").split("|"), key=str.lower))
    return Entry(term, rest[0] if rest else term, upos, XPOS[upos], feats)


def _read(path: Path) -> Iterator[tuple[str, list[str]]]:
    try:
        with path.open("rb") as file:
            lines = "".join(decode(file, str(path))).splitlines()
    except OSError as error:
        raise InputError(f"Cannot read the lexicon {path} ({error.strerror}): check its name") from error
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" \t;,") and line[:2] != "# "]
    separator = next((mark for mark in "\t;," if any(mark in line for _, line in rows)), "\t")
    table = [(number, _cells(line, separator)) for number, line in rows]
    headers = [index for index, (_, cells) in enumerate(table[:10]) if _is_header(cells)]
    yield from ((f"{path}, line {number}", cells) for number, cells in table[headers[0] + 1 if headers else 0 :])


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
    words = line.split()
    # With spaces for separators, a part of speech in capitals shows where the term ends.
    if len(cells) == 1 and len(words) > 1 and (tags := [i for i, word in enumerate(words) if i and word in XPOS]):
        before, after = words[: tags[-1]], words[tags[-1] :]
        is_lemma = len(before) == 2 and before[0][:3].lower() == before[1][:3].lower()
        return [*before, *after] if is_lemma else [" ".join(before), *after]
    return cells


def _is_header(cells: list[str]) -> bool:
    names = [cell.strip().lower() for cell in cells]
    return names[0] in _HEADINGS and len(names) > 1 and names[1] in _TAG_HEADINGS
