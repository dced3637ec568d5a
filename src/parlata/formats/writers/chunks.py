"""What the writers of tables share. Each encodes batches of rows, in any process, and then joins the chunks."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from parlata.formats.columns import Row
from parlata.formats.readers.table import CsvStyle


@dataclass
class Batch:
    """Consecutive rows of one table, or of several small ones."""

    table: str
    columns: list[str]
    rows: list[Row]
    lines: list[int]
    texts: list[str]
    numbers: list[int]  # each row's number in its table
    settled: bool = False  # no other batch has other columns
    id_column: str | None = None
    style: CsvStyle = CsvStyle()
    arrow: Any = None  # the record batch that the rows were read from
    prefix: str = ""  # of the answers' columns
    answers: list[str] = field(default_factory=list)  # their names, once they are in the rows
    cells: dict[str, list[Any]] | None = None  # by column, which CSV and TSV take instead of the rows


@dataclass
class Chunk:
    """A batch in a writer's encoding."""

    data: bytes
    columns: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    settled: bool = False
    count: int = 0
    notes: Any = None  # what else the writer needs to know before it starts

    @classmethod
    def of(cls, batch: Batch, data: bytes, notes: Any = None) -> "Chunk":
        return cls(data, batch.columns, batch.answers, batch.settled, len(batch.numbers), notes)


def with_columns(first: Chunk, rest: Iterable[Chunk]) -> AbstractContextManager[tuple[list[str], Iterable[Chunk]]]:
    """Like `spooled`, but the chunks stream if the first has all the columns."""
    chunks = chain([first], rest)
    return nullcontext((first.columns + first.answers, chunks)) if first.settled else spooled(chunks)


@contextmanager
def spooled(chunks: Iterable[Chunk]) -> Iterator[tuple[list[str], Iterator[Chunk]]]:
    """Keep chunks on disk until the columns of all are known, and give those columns and the chunks again."""
    columns: dict[str, None] = {}
    answers: list[str] = []
    count = 0
    with TemporaryFile() as spool:
        for chunk in chunks:
            columns |= dict.fromkeys(chunk.columns)
            answers = chunk.answers
            pickle.dump(chunk, spool)
            count += 1
        spool.seek(0)
        yield [*columns, *answers], (pickle.load(spool) for _ in range(count))
