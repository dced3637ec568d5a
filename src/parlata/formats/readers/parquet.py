"""Reading Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import tee
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from parlata.errors import InputError
from parlata.formats.columns import Row, distinct
from parlata.formats.readers.table import ReadOptions, Table

_BATCH_BYTES = 2_000_000


@contextmanager
def reading_parquet(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read as Parquet ({cause}): copy or export it again") from error


def read_parquet(file: IO[bytes], name: str, path: Path, options: ReadOptions) -> Table:
    with reading_parquet(name):
        # A small buffer keeps a large row group from being loaded whole.
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        stored = parquet.schema_arrow
    schema = pa.schema(map(pa.Field.with_name, stored, distinct(stored.names)), stored.metadata)
    shared = {key: value for key, value in _partitions(path, options) if key not in schema.names}
    batches, arrow = _batches(parquet, schema, name), None
    read = schema.names
    if options.as_arrow:
        batches, arrow = tee(batches)
        read = [field.name for field in schema if not pa.types.is_temporal(field.type)]
    rows = (row | shared for batch in batches for row in as_rows(batch.select(read), name))
    return Table(name, [*schema.names, *shared], enumerate(rows, 1), arrow=arrow)


def _partitions(path: Path, options: ReadOptions) -> Iterator[tuple[str, str | None]]:
    """Spark, pandas and Arrow move a partitioning column out of the files and into folders such as region=Lazio."""
    root = next((folder for folder in options.folders if path.is_relative_to(folder)), path.parent)
    for key, is_partition, value in (part.partition("=") for part in path.parent.relative_to(root).parts):
        if is_partition:
            yield unquote(key), None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)


def _batches(parquet: pq.ParquetFile, schema: pa.Schema, name: str) -> Iterator[pa.RecordBatch]:
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    row_bytes = max((group.total_byte_size // (group.num_rows or 1) for group in groups), default=0)
    with reading_parquet(name):
        for batch in parquet.iter_batches(batch_size=1 + _BATCH_BYTES // (row_bytes + 1000), use_threads=False):
            yield pa.record_batch(batch.columns, schema=schema)
        if not parquet.metadata.num_rows:
            yield pa.RecordBatch.from_pylist([], schema)


def as_rows(batch: pa.RecordBatch, name: str) -> list[Row]:
    """Python's datetime has no nanoseconds, so such times become text."""
    with reading_parquet(name):
        fine = [pa.types.is_timestamp(column.type) and column.type.unit == "ns" for column in batch.columns]
        columns = [
            column.cast(pa.string()) if cast else column for column, cast in zip(batch.columns, fine, strict=True)
        ]
        return (pa.record_batch(columns, batch.schema.names) if any(fine) else batch).to_pylist()
