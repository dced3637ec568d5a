"""How surely each form betrays dialect, for `parlata.tagging.dialect.finding`."""

import math
from collections import Counter, defaultdict
from functools import cache

import marisa_trie
import numpy as np
import wordfreq

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.steps import ANALYSERS, DICTIONARIES, Step
from parlata.tagging.dialect.finding import ENOUGH, differs_in_accents
from parlata.training.dialect.glossed import Uses, is_italian

# English counts least against dialect, since people mix the two.
LANGUAGES = {"es": -3, "fr": -3, "pt": -3, "ro": -3, "ca": -2, "de": -2, "nl": -2, "en": -1}
_COMMONEST_FOREIGN = 3_000
_ATTESTED = 4  # uses in dialect, from which a foreign word needs twice that margin
_FOREIGN_MARGIN = 1.0  # Zipf units by which a word is commoner there than in Italian, or than in dialect
_LEAST_WORDS = 100_000  # added to a region's, so that one use in a small one makes no common word


@cache
def foreign_strengths() -> dict[str, tuple[int, float]]:
    """Other languages' common words that are not Italian, each with its strength and its Zipf frequency there."""
    dictionary = Lexicon.bundled().dictionary
    found: dict[str, tuple[int, float]] = {}
    for language, strength in LANGUAGES.items():
        for word in wordfreq.top_n_list(language, _COMMONEST_FOREIGN):
            zipf = wordfreq.zipf_frequency(word, language)
            if word.isalpha() and word not in dictionary and zipf - dictionary.zipf(word) >= _FOREIGN_MARGIN:
                found[word] = max((strength, zipf), found.get(word, (0, 0)), key=lambda pair: pair[1])
    return found


def strengths(uses: Uses, italian: Counter[str], forms: marisa_trie.Trie) -> np.ndarray:
    """A form's strength comes from how much commoner it is in dialect than in Italian.

    `italian` counts the forms of standard texts, since novels use words that the dictionary takes for rare.
    """
    lexicon, total, italian_total = Lexicon.bundled(), sum(uses.values()), italian.total() + _LEAST_WORDS
    dialect: dict[str, float] = defaultdict(float)
    standard: dict[str, float] = defaultdict(float)
    for (form, gloss, _), count in uses.items():
        (standard if form == gloss else dialect)[form] += count
    found = np.zeros(len(forms), np.int8)
    for form, count in dialect.items():
        if count <= standard[form] or differs_in_accents(form, lexicon.dictionary):
            continue
        seen = math.log10(max(italian[form] - 1, 1e-9) / italian_total) + 9
        odds = math.log10(count / total) + 9 - max(lexicon.dictionary.zipf(form), seen, 1.5)
        steps = {reading.step for reading in lexicon.readings(form)}
        if steps & {Step.OLD, Step.APOCOPE}:  # poets wrote avea and cuor too
            found[forms[form]] = odds > 1.6
        elif steps & (DICTIONARIES | ANALYSERS):
            found[forms[form]] = (odds > 0.8) + (odds > 1.6) + (odds > 1.6 and count >= 2 and not is_italian(form))
        else:
            found[forms[form]] = ENOUGH - (odds <= 0) - (odds <= 0.7)
    at_home = _highest_zipfs(uses)
    for form, (strength, zipf) in foreign_strengths().items():
        margin = zipf - at_home.get(form, 0)
        if margin > _FOREIGN_MARGIN * (2 if dialect.get(form, 0) >= _ATTESTED else 1):
            found[forms[form]] = strength
        elif margin > -_FOREIGN_MARGIN:  # a word of both, such as el, is never enough alone
            found[forms[form]] = min(found[forms[form]], (margin < 0) + (margin < _FOREIGN_MARGIN))
    return found


def _highest_zipfs(uses: Uses) -> dict[str, float]:
    """Each form's Zipf frequency in the region that uses it most."""
    totals: dict[str, float] = defaultdict(lambda: _LEAST_WORDS)
    zipfs: dict[str, float] = defaultdict(float)
    for (_, _, region), count in uses.items():
        totals[region] += count
    for (form, _, region), count in uses.items():
        zipfs[form] = max(zipfs[form], math.log10(count / totals[region]) + 9)
    return zipfs
