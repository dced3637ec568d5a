"""How a reading departs from standard Italian, and the standard spelling of its words."""

from collections.abc import Sequence
from functools import lru_cache

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.reading import VERBS, Reading, Words
from parlata.lexicon.steps import NONSTANDARD, Step
from parlata.text.spelling import cased_like, fold

_KINDS = {Step.DIALECT: "dialect", Step.SPELLING: "spelling", Step.OLD: "old"}


def nonstandard_kind(reading: Reading) -> str:
    """Return dialect, spelling, old, foreign or unknown, or nothing. An unknown name with a capital is standard."""
    word, step = reading.words[0], reading.step
    if step not in NONSTANDARD and word.upos != "X":
        return ""
    if word.upos == "PROPN" and word.form[0].isupper() and step != Step.DIALECT:
        return ""
    return _KINDS.get(step) or ("foreign" if word.feats == "Foreign=Yes" else "unknown")


def written(words: Words, norms: Sequence[str]) -> str:
    """Write one token's words as Italian does: a preposition joins its article, and pronouns join an infinitive."""
    contractions, text = Lexicon.bundled().splitter.joined, norms[0]
    takes_clitics = words[0].upos in VERBS and ("VerbForm=Fin" not in words[0].feats or "Mood=Imp" in words[0].feats)
    for before, word, norm in zip(norms, words[1:], norms[1:], strict=False):
        if word.upos == "DET" and (both := contractions.get((fold(before), fold(norm)))):
            text = text.removesuffix(before) + cased_like(before, both)
        else:
            is_attached = word.feats.startswith("Clitic=Yes") and (takes_clitics or fold(before) in ("glie", "ecco"))
            text += norm if is_attached else f" {norm}"
    return text


@lru_cache(20_000)
def with_norms(reading: Reading) -> Reading:
    """Give a reading that respells its token the standard spelling. The words of a split token have theirs already."""
    word = reading.words[0]
    if len(reading.words) > 1:
        return reading
    spellings = (entry.form for entry in Lexicon.bundled().respellings(fold(word.form)) if entry[1:] == word[1:])
    norm = word.lemma if word.upos == "X" else next(spellings, None)
    return reading._replace(norms=(cased_like(word.form, norm),)) if norm else reading
