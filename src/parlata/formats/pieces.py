"""Cutting running text into pieces that can be tagged apart, by a rule that depends on the text alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from parlata.text.decoding import split_lines

PIECE_LIMIT = 50_000  # characters

_BREAK = r"(?:\r?\n|\r(?=[^\n]))"
_SPACES = r"[^\S\r\n]*+"
_FINAL = r"[.!?…][\"'”’»)]{0,3}"
# Each finds the last place of its kind, the best kind first. Abbreviations are short, as in "dott. Rossi".
_CUTS = [
    re.compile(f"(?s:.*){place}")
    for place in (
        rf"{_BREAK}{_SPACES}{_BREAK}",
        rf"{_FINAL}{_SPACES}{_BREAK}(?={_SPACES}[^\sa-zà-ù])",
        rf"{_FINAL}(?<=[a-zà-ù]{{6}}.) (?=[A-ZÀ-Ù])",
        rf"{_FINAL} (?=[A-ZÀ-Ù])",
        _BREAK,
        r"[^\S\r]",
        "",  # inside an inline image or the like
    )
]


class Piece(NamedTuple):
    text: str
    line: int  # where it starts
    offset: int


def cut_pieces(blocks: Iterable[str]) -> Iterator[Piece]:
    """Yield pieces that join up to the whole text."""
    rest, line, offset = "", 1, 0
    for block in blocks:
        rest, start = rest + block, 0
        while len(rest) - start > PIECE_LIMIT:
            cut = next(filter(None, (place.match(rest, start, start + PIECE_LIMIT) for place in _CUTS)))
            text, start = cut[0], cut.end()
            yield Piece(text, line, offset)
            line += text.count("\n") + text.count("\r") - text.count("\r\n")
            offset += len(text)
        rest = rest[start:]
    yield Piece(rest, line, offset)


def cut_lines(blocks: Iterable[str], name: str) -> Iterator[Piece]:
    offset = 0
    for line, text in enumerate(split_lines(blocks, name), 1):
        yield Piece(text, line, offset)
        offset += len(text)


def without_blanks(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Join each blank piece to the one before or, at the start, to the first that has text, which keeps its line."""
    texts, line, offset = list[str](), 0, 0
    for piece in pieces:
        if not piece.text.isspace() and piece.text:
            if line:
                yield Piece("".join(texts), line, offset)
                texts, offset = [], piece.offset
            line = piece.line
        texts.append(piece.text)
    yield Piece("".join(texts), line or 1, offset)
