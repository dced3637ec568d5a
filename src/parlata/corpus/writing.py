"""Writing a corpus's answers."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import BinaryIO

import pyarrow as pa

from parlata.formats.cells import aligned, to_text
from parlata.formats.writers import get_writer
from parlata.formats.writers.chunks import Batch

_ROWS = 10_000  # at a time
_SIDE = 45  # characters of context that people see on each side


def write_results(tables: Iterable[pa.Table], form: str, file: BinaryIO, plain_csv: bool = False) -> None:
    """There is at least one table."""
    writer = get_writer(form, plain_csv)
    writer.write(map(writer.encode, _batches(tables, form)), file)


def show_results(tables: Iterable[pa.Table], file: BinaryIO) -> int:
    """Write a table for people, and return its number of rows."""
    table = pa.concat_tables(tables, promote_options="default")
    columns = {name: list(map(to_text, table[name].to_pylist())) for name in table.column_names}
    to_right = {field.name for field in table.schema if not pa.types.is_string(field.type)} | {"left"}
    columns = _as_lines(columns) if "match" in columns else columns
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    lines = aligned(rows, {number for number, name in enumerate(columns) if name in to_right})
    file.write("".join(line + "\n" for line in lines).encode())
    return len(table)


def _as_lines(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """A concordance with its matches in the middle, and after them the metadata or else their places."""
    files, rows, _ = (columns.pop(name) for name in ("file", "row", "id"))
    columns["left"] = [text[-_SIDE:] for text in columns["left"]]
    columns["right"] = [text[:_SIDE] for text in columns["right"]]
    places = [f"{PurePath(file).name}:{row}" for file, row in zip(files, rows, strict=True)]
    return columns | ({"place": places} if len(columns) == 3 else {})


def _batches(tables: Iterable[pa.Table], form: str) -> Iterator[Batch]:
    """Each writer gets the rows in the shape that is quickest for it."""
    for table in tables:
        for part in table.to_batches(_ROWS) or [pa.RecordBatch.from_pylist([], table.schema)]:
            numbers = list(range(1, len(part) + 1))
            batch = Batch("The answer", table.column_names, [], numbers, [], numbers)
            if form in ("csv", "tsv"):
                batch.cells = {name: part[name].to_numpy(zero_copy_only=False).tolist() for name in batch.columns}
            elif form == "parquet":
                batch.arrow = part
            else:
                batch.rows = part.to_pylist()
            yield batch
