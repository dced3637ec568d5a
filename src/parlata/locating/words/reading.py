"""The words of a batch of texts, once they have been looked up."""

from typing import NamedTuple

import numpy as np


class Reading(NamedTuple):
    """A row for every word, in order. A set phrase has the row of its first word, and its other words say nothing."""

    keys: np.ndarray
    entries: np.ndarray  # its place in the model's tables; below zero for an unknown word, whose spelling it indexes
    strengths: np.ndarray  # how surely it is dialect
    foreignness: np.ndarray  # above zero if it is likelier abroad, or looks like nothing known
    lasts: np.ndarray  # the last word of its phrase, or itself
    pairs: np.ndarray  # the row of evidence that it has together with the next word, or 0
    spellings: np.ndarray  # for each unknown word, what its letters say of its place
    loose_rows: np.ndarray  # likewise, the row of evidence of its other lay spellings, or 0


class Features(NamedTuple):
    """The distinct words of the texts that are to be answered."""

    words: np.ndarray  # their places in the `Reading`
    owners: np.ndarray  # the number of each one's text
    bounds: np.ndarray  # of each text's words
    strengths: np.ndarray
    rarities: np.ndarray  # how little the training texts have of it
    rows: np.ndarray  # the number of its row of evidence; below zero if it has only its letters, which it indexes
    spellings: np.ndarray
    sums: np.ndarray  # each text's evidence for each place
