"""Marked sentences: plain text in which some words carry a lemma and a tag, as in `Abito{abitare p1s} a Roma`."""

import re
from typing import NamedTuple

_MARK = re.compile(r"\{(\S+) (\w+)(\+?)\}")


class Mark(NamedTuple):
    offset: int  # of the word's last character
    lemma: str
    tag: str
    has_pronouns: bool


def parse_marked(line: str) -> tuple[str, list[Mark]]:
    """Return a line's plain text and its marks. What stands before a tab is a comment."""
    parts = _MARK.split(line.rpartition("\t")[2])
    text, marks = parts[0], []
    for at in range(1, len(parts), 4):
        lemma, tag, plus, following = parts[at : at + 4]
        marks.append(Mark(len(text) - 1, lemma, tag, bool(plus)))
        text += following
    return text, marks
