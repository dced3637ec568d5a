"""A model keeps small whole numbers, whose sums are exact in any order. These are their units."""

import numpy as np

ROW_STEP = 1 / 12  # of a word's evidence for a place, in natural logarithms
TRAIT_STEP = 1 / 4  # of how strongly a word is dialect, or foreign
NGRAM_STEP = 1 / 8
BASIS_STEP = 1 / 256
MOST_STEPS = 63
RARITY_STEPS = 32  # of a word that no training text has
# A word has a bit for each of these languages. Each has the foreignness of a word that it is not known to have,
# which is milder if it is close to the dialects and few of its words are known.
LANGUAGES = {
    **dict.fromkeys(["en", "es", "fr", "pt", "ro", "de", "ca", "others"], -3.25),
    **dict.fromkeys(["oc", "rm", "la", "sq", "gl", "mt"], -2.5),
    "co": -0.75,
}


def to_rows(rates: np.ndarray, weight: np.ndarray | float = 1.0) -> np.ndarray:
    """Rows of evidence: the log of each word's rate in each place over its mean rate in all of them."""
    return to_steps(np.log(rates / rates.mean(axis=1, keepdims=True)) * weight, ROW_STEP)


def to_steps(values: np.ndarray, step: float) -> np.ndarray:
    return np.rint(values / step).clip(-MOST_STEPS, MOST_STEPS).astype(np.int8)
