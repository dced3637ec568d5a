"""The short tags of marked sentences and of the table of shares, such as N for a noun and p1s for 'I do'."""

from parlata.lexicon.reading import Entry

CLASSES = {
    "N": ("NOUN",),
    "NP": ("PROPN",),
    "A": ("ADJ", "DET"),
    "R": ("ADV",),
    "P": ("PRON",),
    "D": ("DET",),
    "E": ("ADP",),
    "C": ("CCONJ", "SCONJ"),
    "I": ("INTJ",),
    "M": ("NUM",),
}
_TENSES = {
    "p": "Mood=Ind Tense=Pres",
    "f": "Mood=Ind Tense=Imp",
    "r": "Mood=Ind Tense=Past",
    "u": "Tense=Fut",
    "c": "Mood=Cnd",
    "s": "Mood=Sub Tense=Pres",
    "t": "Mood=Sub Tense=Imp",
    "i": "Mood=Imp",
}
VERB_FORMS = {"pp": {"VerbForm=Part", "Tense=Past"}, "inf": {"VerbForm=Inf"}, "ger": {"VerbForm=Ger"}} | {
    f"{letter}{person}{number[0].lower()}": {*features.split(), f"Person={person}", f"Number={number}"}
    for letter, features in _TENSES.items()
    for person in "123"
    for number in ("Sing", "Plur")
}


def has_tag(entry: Entry, tag: str) -> bool:
    if tag in VERB_FORMS:
        return VERB_FORMS[tag] <= set(entry.feats.split("|"))
    return entry.upos in CLASSES.get(tag, ())
