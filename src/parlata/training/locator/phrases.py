"""Set phrases, which take the place of their words: regional ones such as solo più, and the names of dishes."""

import numpy as np

from parlata.errors import InputError
from parlata.locating.words.scanning import LONGEST_PHRASE, Scan, extended, pair_keys


def phrase_keys(phrases: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The key of each phrase, and that of its first two words."""
    scan = Scan(phrases)
    words, sizes = scan.word_keys()[0], scan.sizes
    if (wrong := np.flatnonzero((sizes < 2) | (sizes > LONGEST_PHRASE))).size:
        raise InputError(f"{phrases[wrong[0]]!r} is no phrase of 2 to {LONGEST_PHRASE} words: shorten or remove it")
    starts = sizes.cumsum() - sizes
    keys = words[starts]
    for place in range(1, LONGEST_PHRASE):
        keys = np.where(place < sizes, extended(keys, words.take(starts + place, mode="clip")), keys)
    return keys, pair_keys(words)[starts]
