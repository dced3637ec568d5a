"""Reading an author or a document of any size: its sums, and a batch of the parts that have most dialect."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from parlata.batching import gather, text_length
from parlata.locating.batching import BATCH_CHARACTERS, BATCH_TEXTS
from parlata.locating.words.doubt import Tally
from parlata.locating.words.sifting import sift
from parlata.locating.words.table import WordTable

PIECE_CHARACTERS = 20_000


class Piece(NamedTuple):
    start: int  # in the texts joined by line feeds
    text: str
    number: int  # of the text that it is part of
    margin: float = 0


def sample(table: WordTable, texts: Iterable[str]) -> tuple[list[Piece], Tally]:
    """The pieces are in their order, and there is at least one."""
    best: list[Piece] = []
    sums, dialect_texts, last = np.zeros((len(Tally._fields), 1)), 0, -1
    for batch in gather(_pieces(texts), _size, BATCH_CHARACTERS, BATCH_TEXTS):
        batch = batch or [Piece(0, "", 0)]
        tally = sift(table, [piece.text for piece in batch]).tally
        sums += tally.summed(np.array([0, len(batch)]))
        numbers = {last, *(batch[row].number for row in np.flatnonzero(tally.dialect_texts).tolist())}
        dialect_texts, last = dialect_texts + len(numbers) - 1, max(numbers)
        best += (Piece(*piece[:3], margin) for piece, margin in zip(batch, tally.margins.tolist(), strict=True))
        best.sort(key=lambda piece: -piece.margin)
        del best[sum(size <= BATCH_CHARACTERS for size in accumulate(map(_size, best))) :]
    return sorted(best), Tally(*sums)._replace(dialect_texts=np.array([dialect_texts]))


def _size(piece: Piece) -> int:
    return len(piece.text) + 1


def _pieces(texts: Iterable[str]) -> Iterator[Piece]:
    """A long text is cut after a sentence or else at a space, if either is near."""
    offset = 0
    for number, text in enumerate(texts):
        start, size = 0, text_length(text)
        while (limit := start + PIECE_CHARACTERS) < size:
            found = (text.rfind(mark, limit - PIECE_CHARACTERS // 2, limit) for mark in (".\n", ". ", "\n", " "))
            cut = next((place + 1 for place in found if place >= 0), limit)
            yield Piece(offset + start, text[start:cut], number)
            start = cut
        yield Piece(offset + start, text[start:], number)
        offset += size + 1
