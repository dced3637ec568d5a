"""What a token's spelling and readings suggest, as the names of features that both engines weigh.

A saved model knows features by these names, so give a new name to one whose meaning changes.
"""

import re

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import VERBS, Reading
from parlata.lexicon.steps import ANALYSERS, DICTIONARIES, FALLBACKS, RESPELT, Step
from parlata.text.spelling import fold, unaccented

_DIGIT = re.compile(r"\d")
_CLASSES = re.compile(r"([A-ZÀ-Þ])|([^\W\d_])|(\d)|([^\x00-\x7f])")
_REPEATS = re.compile(r"(.)\1\1+")
_TYPED_MARKS = {"<<": "«", ">>": "»", "--": "—", "―": "—"}
_LIKELY_LEVEL = 3  # about 3% of a form's uses


def class_name(reading: Reading, is_rival: bool = False) -> str:
    """Name what the network tells apart. The rest of a reading follows from this and the token.

    A rival is a form's less usual lemma with the same tags, as principe is for principi. It has a class of its own.
    """
    _, lemma, upos, xpos, feats = reading.words[0]
    return f"{upos} {xpos} {'split' if len(reading.words) > 1 else 'whole'} {feats}" + is_rival * f"|Lemma={lemma}"


def shape(token: str) -> str:
    """Abstract a token's characters: Xx for Roma, dd.dd for 10.000."""
    if token.isalpha() and len(token) > 1:
        return "x" if token.islower() else "X" if token.isupper() else "Xx" if token.istitle() else "xX"
    classes = _CLASSES.sub(lambda match: "-Xxdu"[match.lastindex or 0], token[:4] + token[4:][-3:])
    return _REPEATS.sub(r"\1\1", classes)


def word_key(token: str) -> str:
    """The name under which a token's frequencies are kept. Mentions, hashtags and links each share one."""
    key = fold(token)
    if key.isalpha():
        return key
    if key[:1] in "@#" or key.startswith("http"):
        return key[:1] + "…"
    return _DIGIT.sub("0", _TYPED_MARKS.get(key, key)) if len(key) > 1 else _TYPED_MARKS.get(key, key)


def share_levels(token: str, readings: list[Reading], dictionary: Dictionary) -> list[int | None]:
    """How much of an ambiguous form's use each reading has, where the dictionary says."""
    if not (shares := dictionary.shares(fold(token))):
        return [None] * len(readings)
    return [shares.get(r.words[0][1:]) if r.step in DICTIONARIES and len(r.words) == 1 else None for r in readings]


def token_features(
    token: str, readings: list[Reading], levels: list[int | None], dictionary: Dictionary
) -> dict[str, str]:
    key, form = word_key(token), shape(token)
    sure = [reading for reading in readings if reading.step not in FALLBACKS]
    content = [reading.words[0] for reading in sure if reading.step != Step.SPELLING and reading.tag != "npro"]
    lemmas = {entry.lemma: entry.upos for entry in content}
    lemma = max(lemmas, key=lambda lemma: (lemmas[lemma] in VERBS, dictionary.zipf(lemma)), default="")
    bare = unaccented(key).rstrip("'")
    ranked = [(-level, r.words[0].xpos + r.words[0].feats) for r, level in zip(readings, levels, strict=True) if level]
    return {
        "word": key,
        "lemma": lemma if lemma.isalpha() else "",
        "shape": form,
        "frequency": f"{form[:2]} {int(dictionary.zipf(key) * 1.5)} {bool(content)}",
        "start": bare[:3],
        "end1": key[-1:],
        "end2": key[-2:],
        "end3": bare[-3:],
        "end5": bare[-5:],
        "classes": f"{form[:2]} {' '.join(sorted(set(map(_mark, sure))))}",
        "tags": " ".join(sorted({reading.tag for reading in sure})),
        "agreement": " ".join(sorted({entry.xpos + entry.feats for entry in content})),
        "likely": " ".join([tags for level, tags in sorted(ranked)[:3] if -level >= _LIKELY_LEVEL]),
    }


def _mark(reading: Reading) -> str:
    return reading.words[0].upos + ("+" if len(reading.words) > 1 else "") + ("?" if reading.step in ANALYSERS else "")


def reading_features(
    token: str, readings: list[Reading], levels: list[int | None], dictionary: Dictionary
) -> list[tuple[str, str]]:
    """Name each reading twice: by its step, UPOS and how rare its lemma is beside the token; and by its share."""
    key = fold(token)
    zipf, is_word = dictionary.zipf(key), key in dictionary
    rarities = {token: 0, token.lower(): 0}
    features = []
    for (words, step, _, _), level in zip(readings, levels, strict=True):
        lemma, upos = words[0].lemma, words[0].upos
        if lemma not in rarities:
            rarities[lemma] = max(-1, min(3, round(zipf - dictionary.zipf(lemma.lower()))))
        if level is not None:
            share = f"share {level}"
        else:  # an unknown word is more often respelt, or a name, than a word that is right as it stands
            share = f"{'word' if is_word else 'unknown'} {'respelt' if step in RESPELT else upos + step[:2]}"
        features.append((f"{step!s} {upos} {rarities[lemma]}", share))
    return features
