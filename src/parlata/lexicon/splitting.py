"""Tokens that hold several words: articulated prepositions, and verbs with clitic pronouns."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry, Words

_LINKED_SLOT = 7
_ALWAYS_JOINED = ("di", "a", "da", "in", "su")
_OLD_HOST = re.compile(r"Mood=(?:Ind|Cnd|Sub).*Person=3|Mood=Ind.*Person=1")
_FAMILIAR_ZIPF = 2.0


class Splitter:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self.contractions = {
            form: (self._entry(preposition, "E"), self._entry(article, "RD"))
            for form, preposition, article in dictionary.tables["contractions"]
        }
        # The table lists today's form first, and con, per, tra and fra no longer need to join.
        rows = reversed(dictionary.tables["contractions"])
        self.joined = {(first, second): form for form, first, second in rows if first in _ALWAYS_JOINED}
        self._clusters = {"".join(forms): self._pronouns(forms) for forms in _clusters(dictionary.tables["clitics"])}
        self._last_letters = {cluster[-2:] for cluster in self._clusters}

    def _entry(self, form: str, xpos: str) -> Entry:
        return next(entry for entry in self._dictionary.entries(form) if entry.xpos == xpos)

    def _pronouns(self, forms: list[str]) -> Words:
        return tuple(self._entry(form, "PC") for form in forms)

    def contraction(self, form: str, key: str) -> list[Words]:
        """Read della as di + la, keeping the token's capitals and apostrophe."""
        if key not in self.contractions:
            return []
        preposition, article = self.contractions[key]
        first, second = preposition.form, article.form
        if second.endswith("'") and not form[-1].isalpha():
            second = second[:-1] + form[-1]
        if form.isupper():
            first, second = first.upper(), second.upper()
        elif form[0].isupper():
            first = first.capitalize()
        return [(preposition._replace(form=first), article._replace(form=second))]

    def clitics(self, form: str, key: str, guess: Callable[[str], Iterable[Entry]] | None = None) -> Iterator[Words]:
        """Read portamelo as porta + me + lo, and a lone glielo or gliel' as two pronouns.

        The host is a dictionary word, or what `guess` makes of it.
        """
        spelt = form if len(form) == len(key) else key
        if key.startswith("glie") and (key in self._clusters or key in ("gliel'", "glien'")):
            yield _spelt_as(self._pronouns(["glie", key[4:]]), spelt)
        if key[-2:] not in self._last_letters:
            return
        for cut in range(max(2, len(key) - 10), len(key) - 1):
            if pronouns := self._clusters.get(key[cut:]):
                for host in guess(key[:cut]) if guess else self._hosts(key[:cut], key[cut:]):
                    yield host._replace(form=spelt[:cut]), *_spelt_as(pronouns, spelt[cut:])

    def old_hosts(self, stem: str) -> list[Entry]:
        """Until about 1900 any finite verb took pronouns: vedeva-si, disse-mi, and with a doubling fermòs-si."""
        spellings = [stem, stem + "o", stem + "no"] if stem[-1] in "nm" else [stem]
        if stem[-1] not in "aeiou" and stem[-2] in "aeiou":
            spellings += self._dictionary.accented(stem[:-1]) or [stem[:-1]] * (len(stem) <= 4)
        entries = (entry for spelling in spellings for entry in self._dictionary.entries(spelling))
        return [e for e in entries if _OLD_HOST.search(e.feats) and self._dictionary.zipf(e.form) >= _FAMILIAR_ZIPF]

    def pronouns(self, form: str, standard: list[str]) -> Words:
        """The words that an old contraction stands for, such as non lo for nol or con me for meco."""
        wanted = ["E", "PE"] if standard[0] == "con" else ["BN" if standard[0] == "non" else "PC", "PC"]
        first, *others = map(self._entry, standard, wanted)
        return first._replace(form=first.form.capitalize() if form.istitle() else first.form), *others

    def _hosts(self, stem: str, cluster: str) -> Iterator[Entry]:
        """Yield the entries of a stem that can carry a cluster."""
        doubled = stem[-1] == cluster[0]  # di' + mi is dim + mi, but di' + gli is digli
        if len(stem) <= 4 and (doubled or cluster[0] == "g"):
            entries = self._dictionary.entries((stem[:-1] if doubled else stem) + "'")
            yield from (entry for entry in entries if "Mood=Imp" in entry.feats)
        for entry in self._dictionary.entries(stem):
            if _takes_clitics(entry, cluster):
                yield entry


def _takes_clitics(entry: Entry, cluster: str) -> bool:
    feats = entry.feats
    if "VerbForm=Inf" in feats:
        return entry.form.endswith("r")
    if "VerbForm=Fin" not in feats:
        return "VerbForm=" in feats or (entry.lemma, entry.upos) == ("ecco", "ADV")
    if entry.form in ("da", "di", "fa", "sta", "va"):  # these double the pronoun's consonant instead
        return False
    # Notices and legal prose also put si after the third person: vendesi, vedasi.
    return "Mood=Imp" in feats or (cluster == "si" and "Person=3|Tense=Pres" in feats)


def _spelt_as(words: Words, text: str) -> Words:
    spelt, start = [], 0
    for entry in words:
        spelt.append(entry._replace(form=text[start : start + len(entry.form)]))
        start += len(entry.form)
    return tuple(spelt)


def _clusters(table: list[list[str]]) -> Iterator[list[str]]:
    """Yield every legal run of one to three pronouns."""
    for size in (1, 2, 3):
        for rows in combinations(table, size):
            slots = [int(slot) for _, slot, _ in rows]
            if len(set(slots)) == size:
                following = [*slots[1:], 0]
                yield [row[2] if slot >= _LINKED_SLOT else row[0] for row, slot in zip(rows, following, strict=True)]
