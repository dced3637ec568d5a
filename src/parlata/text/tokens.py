"""A text's tokens, as columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from parlata.text import patterns

# The gap after a token. No sentence and no context crosses a BOUNDARY.
JOINED, SPACE, BOUNDARY = 0, 1, 2


@dataclass(frozen=True, slots=True)
class Tokens:
    """`forms[i]` is `text[starts[i]:ends[i]]`."""

    text: str
    forms: list[str]
    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray
    initials: np.ndarray  # the code point that each starts with
    boundary: re.Pattern[str] = patterns.BLANK_LINE  # what no rule looks past

    @classmethod
    def at(cls, text: str, forms: list[str], starts: np.ndarray, ends: np.ndarray, lines: bool = False) -> "Tokens":
        """Tokens with no boundary but the last."""
        gaps = np.full(len(forms), BOUNDARY, np.int8)
        gaps[:-1] = starts[1:] > ends[:-1]
        initials = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).take(starts)
        return cls(text, forms, starts, ends, gaps, initials, patterns.LINE_BREAK if lines else patterns.BLANK_LINE)

    @classmethod
    def bare(cls, forms: list[str], gaps: np.ndarray) -> "Tokens":
        """Tokens that stand in no text. An engine reads only their forms and gaps."""
        nowhere = np.zeros(0, np.intp)
        return cls("", forms, nowhere, nowhere, gaps, nowhere)

    def starting(self, characters: np.ndarray) -> np.ndarray:
        """Tell which tokens start with a character of a `character_set`."""
        return characters.take(self.initials, mode="clip")

    def touch(self, left: int) -> bool:
        """Tell whether the next token follows this one with no space."""
        return 0 <= left < len(self.forms) and self.gaps.item(left) == JOINED

    def next_form(self, index: int) -> str:
        """Return the following token, or nothing at a boundary."""
        if index + 1 >= len(self.forms):
            return ""
        if self.boundary.search(self.text, self.ends.item(index), self.starts.item(index + 1)):
            return ""
        return self.forms[index + 1]

    def joined(self, lefts: Collection[int]) -> "Tokens":
        """Join each of the given tokens to the next."""
        if not lefts:
            return self
        order = sorted(lefts)
        forms: list[str] = []
        done = 0
        for left in order:
            forms += self.forms[done : left + 1]
            forms[-1] += self.forms[left + 1]
            done = left + 2
        forms += self.forms[done:]
        kept = np.ones(len(self.forms) + 1, bool)
        kept[1:][order] = False
        firsts, lasts = kept[:-1], kept[1:]
        starts, ends = self.starts[firsts], self.ends[lasts]
        return Tokens(self.text, forms, starts, ends, self.gaps[lasts], self.initials[firsts], self.boundary)


def character_set(characters: str) -> np.ndarray:
    """A table by code point, whose last cell stands for all higher ones."""
    table = np.zeros(max(map(ord, characters)) + 2, bool)
    table[list(map(ord, characters))] = True
    return table
