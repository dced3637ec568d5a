"""The white space between a batch's tokens, and the paragraphs that it makes."""

from typing import NamedTuple

import numpy as np

from parlata.tagging.batch import TokenTable
from parlata.text.cleaning import clean
from parlata.text.patterns import BLANK_LINE, LINE_BREAK


class Spacing(NamedTuple):
    before: dict[int, str]  # for a text's first token, the space that the text opens with, if any
    after: dict[int, str]  # for a token, what follows it, unless that is one space or nothing
    opens_paragraph: np.ndarray  # for each token


def spacing(batch: TokenTable) -> Spacing:
    """Markup and invisible characters, which are in no token, are in no space either."""
    owners, sizes = batch.tokens["text"], np.fromiter(map(len, batch.texts), np.intp)
    text, text_ends = "".join(batch.texts) + " ", sizes.cumsum()[owners]
    text_starts = text_ends - sizes[owners]
    starts, ends = batch.tokens["start"] + text_starts, batch.tokens["end"] + text_starts
    stops = np.minimum(np.append(starts[1:], len(text)), text_ends)
    is_space = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)[ends] == ord(" ")
    is_first = np.diff(owners, prepend=-1) > 0
    before = _spaces(text, is_first & (starts > text_starts), text_starts, starts, ("",))
    after = _spaces(text, stops - ends > is_space, ends, stops, ("", " "))
    return Spacing(before, after, is_first | np.roll(_ends_paragraph(batch, after), 1))


def _spaces(
    text: str, is_wanted: np.ndarray, starts: np.ndarray, stops: np.ndarray, usual: tuple[str, ...]
) -> dict[int, str]:
    tokens = np.flatnonzero(is_wanted)
    gaps = map(text.__getitem__, map(slice, starts[tokens].tolist(), stops[tokens].tolist()))
    spaces = (gap if gap.isspace() else clean(gap).text for gap in gaps)
    return {token: space for token, space in zip(tokens.tolist(), spaces, strict=True) if space not in usual}


def _ends_paragraph(batch: TokenTable, after: dict[int, str]) -> np.ndarray:
    """A blank line does. So does a line break after a sentence, unless most of its text's breaks wrap sentences."""
    breaks = {space: bool(LINE_BREAK.search(space)) + bool(BLANK_LINE.search(space)) for space in set(after.values())}
    lines, lasts, owners = np.zeros(len(batch.tokens["last"]), np.int8), batch.tokens["last"], batch.tokens["text"]
    lines[list(after)] = list(map(breaks.__getitem__, after.values()))
    is_wrapped = np.bincount(owners, (lines == 1) * np.where(lasts, -1, 1)) > 0
    return lasts & (lines > is_wrapped[owners])
