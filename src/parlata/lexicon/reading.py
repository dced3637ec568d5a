"""What the lexicon says about a token."""

from typing import NamedTuple

from parlata.lexicon.steps import Step

# The usual ISDT tag of each part of speech.
XPOS = {
    "ADJ": "A",
    "ADP": "E",
    "ADV": "B",
    "AUX": "VA",
    "CCONJ": "CC",
    "DET": "DI",
    "INTJ": "I",
    "NOUN": "S",
    "NUM": "N",
    "PART": "PART",
    "PRON": "PI",
    "PROPN": "SP",
    "PUNCT": "FF",
    "SCONJ": "CS",
    "SYM": "SYM",
    "VERB": "V",
    "X": "X",
}
VERBS = ("VERB", "AUX")
GRAMMATICAL = frozenset({"ADP", "CCONJ", "DET", "PRON", "SCONJ"})


class Entry(NamedTuple):
    """One syntactic word, in the conventions of UD Italian ISDT."""

    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str  # as in CoNLL-U, such as "Gender=Fem|Number=Sing"; empty for none


Words = tuple[Entry, ...]


class Reading(NamedTuple):
    """One way to read a token, as one word or several, and the step of the cascade that found it."""

    words: Words
    step: Step
    tag: str = ""  # the first word's internal VEST tag, which a tagger's model adds
    norms: tuple[str, ...] = ()  # its words in standard Italian, where their forms may not be


def word(form: str, lemma: str, upos: str, feats: str = "") -> Words:
    """Return a reading's words when there is only one, with its part of speech's usual ISDT tag."""
    return (Entry(form, lemma, upos, XPOS[upos], feats),)


def split_feats(feats: str) -> dict[str, str]:
    return {name: value for name, _, value in (pair.partition("=") for pair in feats.split("|") if pair)}


def describe(reading: Reading) -> str:
    """Return a reading's lemmas and tags on one line."""
    return " + ".join([f"{lemma} {upos} {feats}".strip(" ") for _, lemma, upos, _, feats in reading.words])
