"""The words of a batch of texts, once they have been looked up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.locating.words.arrays import firsts


class Words(NamedTuple):
    """The distinct words of each text, in order."""

    keys: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    strengths: np.ndarray  # how surely it is dialect
    foreignness: np.ndarray  # above zero if it is likelier abroad, or looks like nothing known
    rows: np.ndarray  # the number of its row of evidence; below zero for an unknown word, whose spelling it indexes


class Lookups(NamedTuple):
    words: Words
    bounds: np.ndarray  # of each text's words
    pairs: np.ndarray  # the rows of the distinct known pairs of words of each text
    pair_bounds: np.ndarray
    spellings: np.ndarray  # what `Speller.judge` made of each unknown word


class Features(NamedTuple):
    """The words of the texts that are to be answered."""

    words: np.ndarray  # their places in `Words`
    bounds: np.ndarray  # of each text's words
    strengths: np.ndarray
    unknown: np.ndarray
    rows: np.ndarray  # the number of each one's row of `table`
    table: np.ndarray  # evidence for each place: only this batch's rows
    peaks: np.ndarray  # the greatest value in each row of `table`
    pair_sums: np.ndarray  # what its pairs of words add to each text


def as_one(readings: Sequence[Lookups]) -> Lookups:
    """The reading of one text that is all of these, in which each word and pair still counts once."""
    words = Words(*map(np.concatenate, zip(*(reading.words for reading in readings), strict=True)))
    kept = firsts(words.keys, np.zeros(len(words.keys), np.intp))
    spellings = np.concatenate([reading.spellings for reading in readings])[kept[words.rows < 0]]
    words = Words(*(column[kept] for column in words))
    words.rows[words.rows < 0] = np.arange(-len(spellings), 0)
    pairs = np.unique(np.concatenate([reading.pairs for reading in readings]))
    return Lookups(words, np.array([0, len(words.keys)]), pairs, np.array([0, len(pairs)]), spellings)
