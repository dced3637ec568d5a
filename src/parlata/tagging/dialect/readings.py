"""A dialect token's reading, made from the readings of its gloss."""

from functools import lru_cache
from itertools import islice, product

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import CLITIC_MARK
from parlata.lexicon.reading import Entry, Reading
from parlata.lexicon.steps import AS_SPELT, Step
from parlata.tagging.candidates import Candidates
from parlata.tagging.dialect.options import STAND_IN_MARK
from parlata.text.spelling import cased_like, fold

SUBJECT_FEATURES = {
    "io": "Number=Sing|Person=1",
    "tu": "Number=Sing|Person=2",
    "egli": "Gender=Masc|Number=Sing|Person=3",
    "ella": "Gender=Fem|Number=Sing|Person=3",
    "noi": "Number=Plur|Person=1",
    "voi": "Number=Plur|Person=2",
    "essi": "Gender=Masc|Number=Plur|Person=3",
    "esse": "Gender=Fem|Number=Plur|Person=3",
}
_MOST_ALONE = 8


def is_subject_clitic(entry: Entry) -> bool:
    return entry.lemma in SUBJECT_FEATURES and entry.feats.startswith("Clitic=Yes")


@lru_cache(30_000)
def italian_tokens(form: str, gloss: str) -> tuple[str, ...]:
    """What the engine reads in a token's place. Italian has no subject clitics, so it does not see those."""
    words = [_named(word) for word in gloss.removeprefix(STAND_IN_MARK).split() if not word.startswith(CLITIC_MARK)]
    return tuple(cased_like(form, " ".join(words)).split())


def _named(word: str) -> str:
    wordlist = Lexicon.bundled().wordlist
    name = wordlist.places.get(word) or wordlist.names.get(word)
    return name if name and not wordlist.is_word(word) else word


def glossed_reading(form: str, gloss: str, parts: tuple[Reading, ...], candidates: Candidates) -> Reading:
    """`parts` are the readings of the gloss's Italian tokens. The words of a split token have their Italian forms."""
    tag = parts[0].tag if parts else ""
    if gloss.startswith(STAND_IN_MARK):
        _, _, upos, xpos, feats = parts[0].words[0]
        return Reading((Entry(form, form if upos == "PROPN" else fold(form), upos, xpos, feats),), Step.DIALECT, tag)
    entries = [entry for part in parts for entry in part.words]
    for place, word in enumerate(gloss.split()) if CLITIC_MARK in gloss else ():
        if word.startswith(CLITIC_MARK):
            like, subject = _clitic(candidates), word.removeprefix(CLITIC_MARK)
            features = f"Clitic=Yes|{SUBJECT_FEATURES[subject]}|PronType=Prs"
            entries.insert(
                place if gloss.split()[-1] != word else len(entries),
                Entry(subject, subject, "PRON", like.words[0].xpos, features),
            )
            tag = tag if place else like.tag
    if len(entries) > 1:
        return Reading(tuple(entries), Step.DIALECT, tag, tuple([entry.form for entry in entries]))
    return Reading((Entry(form, *entries[0][1:]),), Step.DIALECT, tag, (entries[0].form,))


@lru_cache(8)
def _clitic(candidates: Candidates) -> Reading:
    """An Italian clitic, for its tags in the model's own tagset."""
    return next((r for r in candidates("ti") if r.words[0].feats.startswith("Clitic=Yes")), candidates("ti")[0])


def readings_alone(form: str, gloss: str, candidates: Candidates) -> list[Reading]:
    """A token's readings under one gloss, with no context to choose among them."""
    found = [candidates(word) for word in italian_tokens(form, gloss)]
    likely = [[reading for reading in readings if reading.step in AS_SPELT] or readings[:1] for readings in found]
    return [glossed_reading(form, gloss, parts, candidates) for parts in islice(product(*likely), _MOST_ALONE)]
