"""The forms that Italian words take from their neighbours: agreement, articles, elision and linked pronouns."""

import re
from functools import lru_cache

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry, split_feats
from parlata.text.spelling import cased_like, fold

_VOWEL = re.compile(r"h?(?:[aeouàèéìòù]|i(?![aeou]))")
_CLUSTER = re.compile(r"s[^aeiouàèéìòù]|gn|p[sn]|[zxy]|i[aeou]")
# By lemma, gender and number: the form before most consonants, before a cluster such as st, and before a vowel.
_BY_SOUND = {
    ("il", "Masc", "Sing"): ("il", "lo", "l'"),
    ("il", "Fem", "Sing"): ("la", "la", "l'"),
    ("il", "Masc", "Plur"): ("i", "gli", "gli"),
    ("il", "Fem", "Plur"): ("le", "le", "le"),
    ("uno", "Masc", "Sing"): ("un", "uno", "un"),
    ("uno", "Fem", "Sing"): ("una", "una", "un'"),
    ("quello", "Masc", "Sing"): ("quel", "quello", "quell'"),
    ("quello", "Fem", "Sing"): ("quella", "quella", "quell'"),
    ("quello", "Masc", "Plur"): ("quei", "quegli", "quegli"),
}
_ENDINGS = ("o", "a", "i", "e", "hi", "he", "")
_IRREGULAR = ("il", "la", "i", "le", "miei", "tuoi", "suoi", "uomini")
_LINKED = {"mi": "me", "ti": "te", "ci": "ce", "vi": "ve", "si": "se", "gli": "glie", "le": "glie"}
_IN_FULL = {word[:-1] + "'": word for word in ("di", "ci", "mi", "ti", "si", "vi", "ne", "lo", "che")}


@lru_cache(20_000)
def agreeing(word: Entry, gender: str, number: str) -> Entry | None:
    """The form of a determiner, adjective or noun that has a gender and a number, if the word has others."""
    wanted = {name: value for name, value in (("Gender", gender), ("Number", number)) if value}

    def fits(entry: Entry) -> bool:
        features = split_feats(entry.feats)
        return all(features.get(name, value) == value for name, value in wanted.items())

    if fits(word) and (word.lemma != "il" or "Gender" in word.feats):
        return None
    features = split_feats(word.feats)
    wanted = {name: features[name] for name in ("Gender", "Number") if name in features} | wanted
    for form in *(word.lemma[:-1] + ending for ending in _ENDINGS), *_IRREGULAR:
        for entry in Dictionary.bundled().entries(form):
            if entry[1:3] == word[1:3] and "Number" in entry.feats and "Degree" not in word.feats and fits(entry):
                return entry._replace(form=cased_like(word.form, form))
    return None


@lru_cache(50_000)
def form_before(word: Entry, following: Entry) -> str:
    """A word's folded form when another follows it."""
    key, next_key = fold(word.form), fold(following.form)
    has_vowel = _VOWEL.match(next_key)
    if word.upos == "DET" and next_key.isalpha():
        features = split_feats(word.feats)
        if forms := _BY_SOUND.get((word.lemma, features.get("Gender", "Masc"), features.get("Number", ""))):
            return forms[2 if has_vowel else 1 if _CLUSTER.match(next_key) else 0]
    if "Clitic=Yes" in word.feats:
        if key in _LINKED and "Clitic=Yes" in following.feats and next_key in ("lo", "la", "li", "le", "ne", "l'"):
            return _LINKED[key]
        is_before_is = key in ("ci", "c'") and following.lemma == "essere" and next_key[0] in "eè"
        if is_before_is or (key in ("lo", "la") and following.lemma == "avere") or (key == "l'" and has_vowel):
            return key[0] + "'"
    if key in ("dove", "come", "cosa") and word.upos != "NOUN" and next_key in ("è", "era"):
        return key[:-1] + "'"
    is_set_phrase = key == "d'" and following.upos in ("NOUN", "PROPN", "ADJ")
    stays_elided = is_set_phrase or key + next_key[0] in ("n'è", "c'e")  # d'oro, ce n'è, c'entra
    return key if has_vowel and stays_elided else _IN_FULL.get(key, key)
