"""What every reader of tables takes and returns."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from parlata.formats.columns import Row, leaves

TOP_ROWS, _TOP_BYTES = 50, 2_000_000
T = TypeVar("T")


class ReadOptions(NamedTuple):
    """How to read files. Most of these are the command's options of the same name."""

    column: str | None = None
    encoding: str | None = None
    format: str | None = None
    sheets: tuple[str, ...] = ()
    header_row: int | None = None
    folders: tuple[Path, ...] = ()  # the folders that were named, below which Parquet may be partitioned
    as_arrow: bool = False  # Parquet's rows need hold only their texts, since its Arrow batches go to the writer


class CsvStyle(NamedTuple):
    separator: str = ","
    byte_order_mark: bool = False


def peek(rows: Iterator[T]) -> tuple[list[T], Iterator[T]]:
    """The first rows, from which a table's layout is learnt (fewer if they are large), and all the rows again."""
    top, size = [], 0
    for row in rows:
        top.append(row)
        size += len(pickle.dumps(row))
        if len(top) == TOP_ROWS or size > _TOP_BYTES:
            break
    return top, chain(top, rows)


@dataclass
class Table:
    """Rows that are read once, in order. Cells are strings in CSV and TSV, and keep their types elsewhere."""

    name: str
    columns: list[str]
    numbered: Iterator[tuple[int, Row]]  # each row with the line where it starts, or else its position
    ragged: bool = False  # later rows may bring more columns, as in JSON Lines
    sheet: str | None = None  # in a workbook its title, and in a JSON document the name of its list
    hidden: bool = False
    merged: bool = False  # other sheets of its file are read with it
    header_line: int | None = None
    remark: str = ""  # for the user, if the table is read
    style: CsvStyle = CsvStyle()
    arrow: Iterator[Any] | None = None  # the same rows as record batches

    @classmethod
    def of_texts(cls, name: str, texts: Iterable[str]) -> "Table":
        return cls(name, ["text"], enumerate(({"text": text} for text in texts), 1))

    def __iter__(self) -> Iterator[Row]:
        return (row for _, row in self.numbered)

    @cached_property
    def samples(self) -> dict[str, list[Any]]:
        """The first cells of each column. An object counts as a column for each of its fields."""
        top, self.numbered = peek(self.numbered)
        objects = {name for _, row in top for name, cell in row.items() if type(cell) is dict}
        rows = [dict(leaves(row)) for _, row in top]
        names = dict.fromkeys(chain(self.columns, *rows))
        return {name: [row.get(name) for row in rows] for name in names if name not in objects}
