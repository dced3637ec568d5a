"""Tokens read by their shape alone: numbers, formulas, punctuation and the symbols of posts."""

import re

from parlata.lexicon.reading import Entry, Words, word
from parlata.text import patterns

_CARDINAL = "NumType=Card"
_ORDINAL = "Number=Sing|NumType=Ord"
# Pattern, UPOS, XPOS, features. A token takes every row that matches it whole.
_FORMULAS = [
    (re.compile(pattern), tags)
    for pattern, *tags in [
        (r"[-+'’]?\d+(?:[-.,:/x'’]+\d+)*(?:[%'’.]|''|mila)?", "NUM", "N", _CARDINAL),  # amounts, dates, times
        (r"\d+(?:[°ºª^]|\.?m[oa]|esim[oaie])", "ADJ", "NO", "Gender=Masc|" + _ORDINAL),
        (r"\d+enn[ei]", "ADJ", "A", "Number=Sing"),
        (r"\d+enn[ei]", "NOUN", "S", "Number=Sing"),
        (r"(?=[IVX]|[MDCL]{1,4}[IVX])M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})°?", "ADJ", "NO", _ORDINAL),
        (r"\d*[¼-¾⅐-⅞]|\d+⁄\d+|[⁰¹²³⁴-⁹]+", "NUM", "N", _CARDINAL),
        (r"°[CF]|[kcdm]?m[²³]", "NOUN", "S", "Gender=Masc"),
        (r"['’]s", "PART", "PART", ""),
    ]
]
_LINK = re.compile(patterns.LINK)
_ENCODED = re.compile(patterns.ENCODED)
LONGEST_TOKEN = 10_000  # characters; a longer one is data, not a word
_SYMBOL = re.compile(
    f"{patterns.MASK}|{patterns.FOOTNOTE}|{patterns.TAG}|{patterns.EMOTICON}|(?:{patterns.EMOJI})+|RT|[xX]D+"
)


def integer(form: str) -> list[Words]:
    return [word(form, form, "NUM", _CARDINAL)] if form.isdecimal() else []


def formulas(form: str) -> list[Words]:
    if form.isalpha() and not form.isupper():
        return []
    return [(Entry(form, form, *tags),) for pattern, tags in _FORMULAS if pattern.fullmatch(form)]


def punctuation(form: str, key: str, table: list[list[str]]) -> list[Words]:
    if len(form) > LONGEST_TOKEN or _ENCODED.fullmatch(form):
        return [(Entry(form, form, "SYM", "X", ""),)]
    if form.isalpha() and len(form) > 3:
        return []
    if ("." in form or ":" in form) and _LINK.fullmatch(form):
        return [(Entry(form, form, "SYM", "X", ""),)]
    if _SYMBOL.fullmatch(form):
        return [word(form, form, "SYM")]
    if any(map(str.isalnum, key)):
        return []
    key = {"<<": "«", ">>": "»"}.get(key, key)
    lemma = "!" if set(form) == {"!"} else form
    marks: list[Words] = [(Entry(form, lemma, upos, xpos, ""),) for marks, upos, xpos in table if key[:1] in marks]
    return marks or [word(form, form, "SYM")]
