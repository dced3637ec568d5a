"""Reading a table's rows in batches, with their texts."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, groupby, islice
from typing import NamedTuple

from parlata.batching import BATCH_ITEMS, gather
from parlata.formats.columns import Row, distinct, find_column
from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.tables import detect_format, tables_in
from parlata.formats.texts import text_columns, with_texts
from parlata.formats.writers.chunks import Batch
from parlata.progress import note


class Lines(NamedTuple):
    """Lines of plain text. They are much cheaper than rows to read and to send to a worker."""

    table: str
    lines: list[str]
    first: int
    alone: bool
    origin: Row

    def as_rows(self) -> Batch:
        texts = [line.rstrip("\r\n") for line in self.lines]
        numbers = list(range(self.first, self.first + len(texts)))
        rows = [{"text": text, **self.origin} for text in texts]
        return Batch(self.table, ["text", *self.origin], rows, numbers, texts, [*numbers], self.alone)


def file_batches(
    reading: ReadOptions, size: int, alone: bool, name_files: bool, as_lines: bool, sources: Iterable[Input]
) -> Iterator[Batch | Lines]:
    """The rows of some files. With `as_lines`, plain text comes as Lines."""
    for source in sources:
        origin = {"source_file": source.name} if name_files else {}
        form = reading.format or detect_format(source, reading)
        if form == "text" and as_lines and not reading.column:
            yield from line_batches(source, size, alone, origin)
            continue
        for table in tables_in(source, form, reading):
            sheet = {"source_sheet": table.sheet} if table.merged else {}
            yield from row_batches(table, reading.column, size, alone, origin | sheet)


def line_batches(source: Input, size: int, alone: bool, origin: Row) -> Iterator[Lines]:
    """Like `row_batches`, for a file with one text a line."""
    first = 1
    for lines in gather(source.lines(), len, size):
        yield Lines(source.name, lines, first, alone, origin)
        first += len(lines)


def row_batches(
    table: Table, column: str | None, size: int, alone: bool = False, origin: Row | None = None
) -> Iterator[Batch]:
    """Batches of about `size` bytes: at least one, so that a table with no rows keeps its header.

    A table is `alone` when the output has the columns of no other. Each row gains the cells of `origin`.
    """
    if not table.columns:
        note(f"{table.name} is empty")
        yield Batch(table.name, [], [], [], [], [])
        return
    origin = origin or {}
    origin = dict(zip(distinct([*table.columns, *origin])[len(table.columns) :], origin.values(), strict=True))
    id_column, read = _id_column(table, column), with_texts(table, column)
    if table.arrow:
        groups = ((list(islice(read, arrow.num_rows or 1)), arrow) for arrow in table.arrow)
    else:
        groups = ((items, None) for items in gather(read, _sizer(), size))
    first, settled = 1, alone and not table.ragged
    for items, arrow in groups:
        lines, rows, texts = map(list, zip(*items, strict=True)) if items else ([], [], [])
        columns = list(dict.fromkeys(chain(table.columns, *(rows if table.ragged else ()), origin)))
        for name, value in origin.items():
            for row in rows:
                row.setdefault(name, value)
        numbers = list(range(first, first + len(rows)))
        yield Batch(table.name, columns, rows, lines, texts, numbers, settled, id_column, table.style, arrow)
        first += len(rows)


def _id_column(table: Table, column: str | None) -> str | None:
    """The id among the columns, or else the one beside a nested text."""
    outer = "".join(text_columns(table, column)[:1]).rpartition(".")[0] + "."
    nested = find_column([name.removeprefix(outer) for name in table.samples if name.startswith(outer)], "id")
    return find_column(table.columns, "id") or (nested and outer + nested)


def joined(batches: Iterable[Batch | Lines], size: int) -> Iterator[Batch | Lines]:
    """Join the small batches of small files, since a batch costs as much as hundreds of rows."""

    def is_small(batch: Batch | Lines) -> bool:
        texts = batch.lines if isinstance(batch, Lines) else batch.texts
        return len(texts) < BATCH_ITEMS / 10 and getattr(batch, "arrow", None) is None

    for small, run in groupby(batches, is_small):
        if not small:
            yield from run
            continue
        as_rows = (batch.as_rows() if isinstance(batch, Lines) else batch for batch in run)
        for _, alike in groupby(as_rows, lambda batch: (batch.columns, batch.id_column)):
            for group in gather(alike, lambda batch: len(pickle.dumps(batch.rows)), size):
                first, *others = group
                for batch in others:
                    first.rows += batch.rows
                    first.texts += batch.texts
                    first.lines += batch.lines
                    first.numbers += batch.numbers
                yield first


def _sizer() -> Callable[[tuple[int, Row, str]], int]:
    """Measure each row's text, and the rest of the row only now and then, since that is slow."""
    rows, rest = count(), 0

    def size(item: tuple[int, Row, str]) -> int:
        nonlocal rest
        if next(rows) % 16 == 0:
            rest = max(0, len(pickle.dumps(item[1])) - len(item[2]))
        return len(item[2]) + rest

    return size
