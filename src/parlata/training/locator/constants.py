"""The constants of the formula in docs/locating.md. scripts/fit_locator.py fits them."""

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
