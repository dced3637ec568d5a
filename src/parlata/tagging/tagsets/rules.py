"""The tables that map a UD word to a tag: data/lexicon/tagset_NAME.tsv."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.reading import Entry


class TagRule(NamedTuple):
    tag: str
    upos: list[str]
    xpos: list[str]
    features: set[str]
    words: Callable[[str], object] | None


@lru_cache(maxsize=1 << 16)
def rule_tag(tagset: str, entry: Entry, extra_feature: str = "") -> str:
    """The tag of the first row that fits. Each table ends with a row that fits any word."""
    features = {*entry.feats.split("|"), extra_feature}
    return next(
        rule.tag
        for rule in _rules_for(tagset, entry.upos, entry.xpos)
        if rule.features <= features and (not rule.words or rule.words(entry.lemma) or rule.words(entry.form.lower()))
    )


@cache
def _rules_for(tagset: str, upos: str, xpos: str) -> list[TagRule]:
    return [rule for rule in rules(tagset) if upos in (rule.upos or [upos]) and xpos in (rule.xpos or [xpos])]


@cache
def rules(tagset: str) -> list[TagRule]:
    return [
        TagRule(tag, upos.split(), xpos.split(), set(features.split("|")) - {""}, _word_test(words) if words else None)
        for tag, upos, xpos, features, words in Dictionary.bundled().tables[f"tagset_{tagset}"]
    ]


def _word_test(words: str) -> Callable[[str], object]:
    if words.startswith("@"):
        return {row[0].lower() for row in Dictionary.bundled().tables[words[1:]]}.__contains__
    return re.compile(words).fullmatch
