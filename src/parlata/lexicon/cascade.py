"""VEST's lookup cascade: each step adds the readings that it can find for a token."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from parlata.caching import lazy
from parlata.lexicon import shapes
from parlata.lexicon.derivation import Deriver
from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.literary import Modernizer
from parlata.lexicon.multiwords import Multiwords
from parlata.lexicon.reading import GRAMMATICAL, VERBS, Entry, Reading, Words, word
from parlata.lexicon.respelling import Respeller
from parlata.lexicon.splitting import Splitter
from parlata.lexicon.steps import FINAL, Step
from parlata.lexicon.wordlist import Wordlist
from parlata.text.spelling import fold

_LONGEST_WORD = 60
_DEFAULT_FEATS = {"NOUN": "Gender=Masc", "NUM": "NumType=Card"}


class Lookup:
    """One token on its way down the cascade."""

    __slots__ = ("entries", "form", "is_explained", "key", "readings")

    def __init__(self, token: str, dictionary: Dictionary) -> None:
        self.form = unicodedata.normalize("NFC", token)
        self.key = fold(self.form) or self.form
        self.entries = dictionary.entries(self.key)
        self.readings: list[Reading] = []
        self.is_explained = False  # whether a step has read the token as something other than a name

    def spelt(self, entries: Iterable[Entry]) -> list[Words]:
        """Return each entry as a one-word reading of this token."""
        return [(entry if entry.form == self.form else Entry(self.form, *entry[1:]),) for entry in entries]


class Lexicon:
    """Gives every reading of a token."""

    def __init__(self, dictionary: Dictionary | None = None) -> None:
        self.dictionary = dictionary = dictionary or Dictionary.bundled()
        self.splitter = Splitter(dictionary)
        self.respeller = Respeller(dictionary)
        self._modernizer = Modernizer(dictionary)
        self.wordlist = Wordlist(dictionary)
        self._times = _entries_by_form(dictionary.tables["times"])
        self._abbreviations = _entries_by_form(dictionary.tables["abbreviations"])
        self.prepositions = {form: words[0].form for form, words in self.splitter.contractions.items()}
        self._steps: dict[Step, Callable[[Lookup], Iterable[Words]]] = {
            Step.INTEGER: lambda token: shapes.integer(token.form),
            Step.ONE_TAG: self._one_tag,
            Step.PUNCTUATION: lambda token: shapes.punctuation(token.form, token.key, dictionary.tables["punctuation"]),
            Step.MULTIWORD: self._joined_multiword,
            Step.PLACE: self._place,
            Step.TIME: self._time,
            Step.LEMMA: self._lemma,
            Step.VERB: lambda token: token.spelt([e for e in token.entries if e.upos in VERBS]),
            Step.ABBREVIATION: self._abbreviation,
            Step.FORMULA: lambda token: shapes.formulas(token.form),
            Step.CLITICS: lambda token: self.splitter.clitics(token.form, token.key),
            Step.APOCOPE: self._cut_short,
            Step.SPELLING: self._respelt,
            Step.OLD: self._old,
            Step.DERIVATION: self._derived,
            Step.CONVERSION: lambda token: _converted(token) if token.is_explained else (),
            Step.GUESSER: self._guessed,
            Step.UNKNOWN: self._unknown,
        }

    @staticmethod
    @cache
    def bundled() -> "Lexicon":
        return Lexicon()

    @lazy
    def multiwords(self) -> Multiwords:
        rows = self.dictionary.tables["multiwords"]
        return Multiwords(((expression.split(), upos) for expression, upos in rows), self.prepositions)

    @lazy
    def _deriver(self) -> Deriver:
        return Deriver(self.dictionary)

    def readings(self, token: str) -> tuple[Reading, ...]:
        """Return a token's readings in the order of the steps, each under the first step that finds it."""
        lookup = Lookup(token, self.dictionary)
        seen: set[Words] = set()
        for name, step in self._steps.items():
            is_final = False
            for words in step(lookup):
                if words not in seen:
                    seen.add(words)
                    lookup.readings.append(Reading(words, name))
                    lookup.is_explained |= words[0].upos != "PROPN"
                    is_final |= name in FINAL or (len(words) > 2 and "=Part" not in words[0].feats)
            if is_final:  # no word ends in two pronouns by chance
                break
        return tuple(lookup.readings)

    def respellings(self, key: str) -> Iterator[Entry]:
        """The dictionary's entries that the steps for spelling and old Italian may find for a folded form."""
        for standard in chain(self.respeller.slips(key), self._modernizer.listed(key), self.respeller.repairs(key)):
            yield from self.dictionary.entries(standard)
        yield from self._modernizer.respelt(key, only_endings=False)

    def _one_tag(self, token: Lookup) -> list[Words]:
        if not token.entries:
            return self.splitter.contraction(token.form, token.key)
        alone = len(token.entries) == 1 and token.key not in self.prepositions
        return token.spelt(token.entries) if alone and token.entries[0].upos in GRAMMATICAL else []

    def _joined_multiword(self, token: Lookup) -> list[Words]:
        """A multiword that arrives as one token, as anche_se does in EVALITA's files."""
        if "_" not in token.key and " " not in token.key:
            return []
        keys = tuple(token.key.replace("_", " ").split())
        upos = self.multiwords.upos.get(keys)
        return [word(token.form, " ".join(keys), upos)] if upos else []

    def _place(self, token: Lookup) -> list[Words]:
        name = self.wordlist.places.get(token.key)
        return [_name(token.form, name)] if name and token.form[0].isupper() else []

    def _time(self, token: Lookup) -> list[Words]:
        return token.spelt(self._times[token.key]) if token.key in self._times and token.form[0].isupper() else []

    def _lemma(self, token: Lookup) -> list[Words]:
        found = self.splitter.contraction(token.form, token.key)
        found += token.spelt(entry for entry in token.entries if entry.upos not in VERBS) if token.entries else ()
        name = self.wordlist.names.get(token.key)
        return [*found, _name(token.form, name)] if name and token.form[0].isupper() else found

    def _abbreviation(self, token: Lookup) -> list[Words]:
        listed = self._abbreviations.get(token.key)
        if not listed and not token.entries and len(token.key) > 2:
            listed = self._abbreviations.get(token.key + ".")
        if listed:
            return token.spelt(listed)
        if token.key.endswith(".") and token.key[:-1].replace(".", "").isalpha() and not token.key.endswith(".."):
            kinds = ("NOUN", "ADJ") if token.form.islower() and len(token.key) > 3 else ("NOUN",)
            return [word(token.form, token.form, "PROPN"), *(word(token.form, token.key, upos) for upos in kinds)]
        return []

    def _cut_short(self, token: Lookup) -> list[Words]:
        if token.key[-1] not in "lmnr" or any(entry.upos not in VERBS for entry in token.entries):
            return []
        return [] if token.key in self.prepositions else token.spelt(self._modernizer.restored(token.key))

    def _old(self, token: Lookup) -> list[Words]:
        found: list[Words] = []
        for standard in self._modernizer.listed(token.key):
            if " " in standard:
                found.append(self.splitter.pronouns(token.form, standard.split()))
            else:
                found += self._standard(token.form, standard)
        if found or token.is_explained or len(token.key) > _LONGEST_WORD:
            return found
        found += self.splitter.clitics(token.form, token.key, self.splitter.old_hosts)
        return found + token.spelt(self._modernizer.respelt(token.key, only_endings=token.form.istitle()))

    def _respelt(self, token: Lookup) -> list[Words]:
        if len(token.key) > _LONGEST_WORD and len(set(token.key)) > 12:
            return []
        found = [words for key in self.respeller.slips(token.key) for words in self._standard(token.form, key)]
        if not found and not token.is_explained:
            keys = dict.fromkeys(self.respeller.repairs(token.key))
            found = [words for key in keys if key != token.key for words in self._standard(token.form, key)]
        return found

    def _standard(self, form: str, key: str) -> Iterator[Words]:
        """Yield the readings of a standard spelling, for a token that is typed otherwise."""
        entries = self.dictionary.entries(key)
        yield from ((Entry(form, *entry[1:]),) for entry in entries)
        if " " in key or "'" in key[1:-1]:  # one token for a phrase, such as tvb
            yield word(form, key, "X")
        elif key:
            yield from self.splitter.contraction(form, key)
            yield from () if entries else self.splitter.clitics(key, key)

    def _derived(self, token: Lookup) -> list[Words]:
        # odorino is a diminutive, though it is also a subjunctive of odorare.
        is_listed = any(not (token.key.endswith("ino") and "Mood=Sub" in entry.feats) for entry in token.entries)
        if is_listed or len(token.key) > _LONGEST_WORD:
            return []
        deriver, key = self._deriver, token.key
        entries = [*deriver.superlative(key)] or [*deriver.prefixed(key), *deriver.suffixed(key)]
        return token.spelt(entries)

    def _guessed(self, token: Lookup) -> Iterator[Words]:
        """Try a verb with clitics (spoilerarlo), then the endings."""
        key = token.key
        if token.entries or len(key) > _LONGEST_WORD or not key[-3:].isalpha():
            return
        if not token.is_explained:
            yield from self.splitter.clitics(token.form, key, self._deriver.guessed_hosts)
        taken = {reading.words[0].upos for reading in token.readings}
        guesses: dict[tuple[str, str], Entry] = {}
        for entry in self._deriver.guessed(key):
            # An explained word, such as eccomi, is no sign of a lemma that nobody has seen.
            is_known = entry.upos != "VERB" if entry.lemma == key else self.dictionary.zipf(entry.lemma)
            if entry.upos not in taken and (is_known or not token.is_explained):
                guesses.setdefault((entry.upos, entry.feats), entry)
        yield from token.spelt(guesses.values())

    def _unknown(self, token: Lookup) -> Iterator[Words]:
        """The paper's default, a proper noun if capitalised and a common noun if not, and what else a stranger is."""
        form, key = token.form, token.key
        taken = {reading.words[0].upos for reading in token.readings if len(reading.words) == 1}
        is_grammatical = key in self.prepositions or any(entry.upos in GRAMMATICAL for entry in token.entries)
        kinds = ["PROPN"] if form[0].isupper() else []
        if not token.entries and not is_grammatical:
            kinds += ["NOUN", "PROPN", "ADJ", "INTJ", "NUM" if form[0].isdigit() else "ADV"]
        elif len(key) == 1:
            kinds += ["NOUN"]
        elif not is_grammatical:
            kinds += ["PROPN"]
        for upos in kinds:
            if upos == "PROPN" and upos not in taken:
                yield _name(form, self.wordlist.places.get(key) or self.wordlist.names.get(key) or form)
            elif upos not in taken:
                yield word(form, key, upos, _DEFAULT_FEATS.get(upos, ""))
        if not is_grammatical or len(key) <= 2:
            yield (Entry(form, form, "X", "SW", "Foreign=Yes"),)
        if not token.entries and not is_grammatical:
            yield word(form, form, "X")


def _name(form: str, listed: str) -> Words:
    """A name's lemma is spelt as listed, but a short one in capitals may be an acronym and stays as it is."""
    return word(form, form if form.isupper() and len(form) <= 4 else listed, "PROPN")


def _converted(token: Lookup) -> Iterator[Words]:
    """Words used outside their class: an adjective or infinitive as a noun, a participle or noun as an adjective."""
    entries = [reading.words[0] for reading in token.readings if len(reading.words) == 1]
    taken = {entry.upos for entry in entries}
    for entry in entries:
        agreement = "|".join(pair for pair in entry.feats.split("|") if pair.startswith(("Gender", "Number")))
        lemma = entry.lemma
        targets: tuple[str, ...] = ()
        if entry.upos == "ADJ":
            targets = ("NOUN",)
        elif entry.upos == "NOUN":
            targets = ("ADJ",)
        elif "VerbForm=Part" in entry.feats:
            lemma, targets = token.key[:-1] + ("o" if "Tense=Past" in entry.feats else "e"), ("ADJ", "NOUN")
        elif "VerbForm=Inf" in entry.feats:
            agreement, targets = "Gender=Masc|Number=Sing", ("NOUN",)
        for upos in targets:
            if upos not in taken:
                feminine = upos == "NOUN" and "Gender=Fem" in agreement and lemma.endswith("o")
                yield word(token.form, lemma[:-1] + "a" if feminine else lemma, upos, agreement)


def _entries_by_form(rows: list[list[str]]) -> dict[str, list[Entry]]:
    entries: dict[str, list[Entry]] = {}
    for row in rows:
        entries.setdefault(row[0], []).append(Entry(*row[:5]))
    return entries
