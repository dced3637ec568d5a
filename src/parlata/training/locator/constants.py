"""The locator's formula and its constants. For a text's words w and each area a:

    rate(w, a)  = sum_b share(b, a) * [count(w, b)^count_power + lay * others(w, b)]
                  + standard * sqrt(italian(w)) + guess * letters(w, a)
    share(b, a) ~ exp(likeness * alike(b, a) - distance(b, a) / reach_km) + own * [b = a]
    score(a)    = sharpness / (1 + sum_w strength(w) / saturation) * sum_w log(rate(w, a) / mean rate(w)) + log prior(a)

`others` is the damped count of the word's other lay spellings, and `italian` its rate in standard Italian. `letters` is
a linear model over runs of up to four letters, and is all that an unknown word has. `alike` is the correlation of two
areas' runs of letters. The rarer a text's words, the more the prior fades to one in which all regions are alike.

scripts/fit_locator.py fitted the constants on GeoLingIt dev, 300 of ASIt's sentences from each region, and KIPasti's
speakers: python scripts/fit_locator.py dev.tsv asit.tsv kipasti.tsv
"""

from typing import NamedTuple


class Constants(NamedTuple):
    likeness: float = 2.06  # how much more a place learns from those that speak alike
    reach_km: float = 870
    own: float = 32  # the weight of a place's own counts, beside those of an unrelated one
    size_power: float = 0.13  # small places have mostly their commonest words, which would look commoner there
    count_power: float = 0.72  # a word's further uses in a place tell less than its first
    lay: float = 0.3  # the weight of a word's other lay spellings
    standard: float = 26  # of its rate in standard Italian
    guess: float = 4.8  # of what its letters suggest
    letters: float = 0.3  # how far a guess from letters is trusted
    bare: float = 3.3  # how much a spelling with accents leans on the one without
    pair: float = 0.125  # the weight of a pair of words
    sharpness: float = 2.6
    saturation: float = 230  # the strength of a text at which each of its words counts half
    prior_power: float = 0.65
    fading: float = 4.3  # of the prior, with the rarity of a text's words
