"""What the network sees of a token's surroundings, in tagging and in training alike."""

import numpy as np

from parlata.text.spelling import unaccented
from parlata.text.tokens import BOUNDARY

LAYOUTS = 9 * 6  # the gaps on both sides of a token, and the ways of typing around it
_STYLE_REACH = 32  # tokens
_ACCENTED, _CAPITALISED = 1, 1 << 7


def typing_style(token: str) -> int:
    """Whether a token shows that its writer types accents, or capitals, as a number that can be summed."""
    return _ACCENTED * (unaccented(token) != token) + _CAPITALISED * token.istitle()


class Context:
    """A run of tokens in paragraphs, whose boundaries no context crosses."""

    def __init__(self, gaps: np.ndarray) -> None:
        self._gaps, self._places = gaps, np.arange(len(gaps))
        stops = np.flatnonzero(gaps == BOUNDARY) + 1
        lengths = stops.copy()
        lengths[1:] -= stops[:-1]
        self._starts, self._stops = (stops - lengths).repeat(lengths), stops.repeat(lengths)

    def neighbours(self, offsets: list[int], tokens: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each token, those at the given distances, or the row past the last where a boundary lies between."""
        places = np.array(offsets)[:, None] + self._places[tokens]
        places[(places < self._starts[tokens]) | (places >= self._stops[tokens])] = len(self._gaps)
        return places.T

    def layouts(self, styles: np.ndarray) -> np.ndarray:
        """Number each token's gaps and its neighbours' typing: among accents, e is seldom meant for è."""
        sums = np.zeros(len(styles) + 1, np.intp)
        styles.cumsum(dtype=np.intp, out=sums[1:])
        near = sums.take(np.minimum(self._places + _STYLE_REACH + 1, self._stops))
        near -= sums.take(np.maximum(self._places - _STYLE_REACH, self._starts))
        style = 2 * np.minimum(near >> 7, 2) + (near & (_CAPITALISED - 1) > 0)
        # The last gap, a boundary, also stands before the first token.
        return 9 * style + 3 * self._gaps.take(self._places - 1) + self._gaps
