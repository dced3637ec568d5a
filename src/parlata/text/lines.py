"""Which line breaks end a sentence, and which only wrap it.

The next line continues a sentence if it starts in lower case, or follows a comma, an article or a preposition, or
follows a line as full as its wrapped neighbours.
"""

import re

import numpy as np

from parlata.text import patterns
from parlata.text.sentences import CLOSERS, SOCIAL, STOP
from parlata.text.spelling import WordList, fold
from parlata.text.tokens import BOUNDARY, SPACE, Tokens

_LIST_MARK = re.compile(r"[-–—*•·]\s|\d{1,2}[.)]\s|[a-z]\)\s")
_WRAPPED_WIDTHS = range(30, 130)


def mark_boundaries(tokens: Tokens, words: WordList, lines: bool) -> None:
    """Make each line break a boundary, unless the next line continues the sentence."""
    if breaks := [match.start() for match in patterns.LINE_BREAK.finditer(tokens.text)]:
        before = dict.fromkeys((tokens.ends.searchsorted(breaks, "right") - 1).tolist())
        lasts = [last for last in before if 0 <= last < len(tokens.forms) - 1]
        tokens.gaps[lasts] = BOUNDARY
        if lasts and not lines:
            tokens.gaps[_wrapped(tokens, lasts, words)] = SPACE


def _wrapped(tokens: Tokens, lasts: list[int], words: WordList) -> list[int]:
    """Return those last tokens of lines that the next line continues."""
    verdicts = [_continues(tokens, last, words) for last in lasts]
    if not any(verdicts):
        return []
    edges = np.array([-1, *lasts, len(tokens.forms) - 1])
    widths = (tokens.ends[edges[1:]] - tokens.starts[edges[:-1] + 1]).tolist()
    # Where the words do not tell, a line is wrapped if it is as full as a neighbour that plainly is.
    return [
        last
        for line, (last, verdict) in enumerate(zip(lasts, verdicts, strict=True))
        if verdict
        or (
            verdict is None
            and any(
                0 <= near < len(lasts)
                and verdicts[near]
                and widths[near] in _WRAPPED_WIDTHS
                and widths[line] + len(tokens.forms[last + 1]) >= 0.9 * widths[near]
                for near in (line - 1, line + 1)
            )
        )
    ]


def _continues(tokens: Tokens, last: int, words: WordList) -> bool | None:
    form, following = tokens.forms[last], tokens.next_form(last)
    if not following or STOP.fullmatch(form) or _LIST_MARK.match(tokens.text, tokens.starts[last + 1]):
        return False
    if SOCIAL.fullmatch(form) or (form in CLOSERS and tokens.touch(last - 1) and STOP.match(tokens.forms[last - 1])):
        return False
    key = fold(form)
    if form in (",", "(", "«", "“") or following[0].islower() or following in (",", ".", ";", ":", ")", "»", "”"):
        return True
    if words.is_dangling(key) and (form == key or following.isupper()):
        return True
    if words.is_abbreviation(key) and not words.is_opener(following):
        return True
    return None
