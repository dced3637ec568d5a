"""The table of words in Arrow, and from there in Parquet and xlsx."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from parlata.formats.tagged.source import Source
from parlata.formats.tagged.words import Coded, word_columns, word_owners
from parlata.formats.writers.chunks import Batch, Chunk, spooled
from parlata.formats.writers.parquet import common_type, typed_array, value_kinds, write_row_groups
from parlata.tagging.batch import TokenTable


def arrow_column(column: Coded | np.ndarray) -> pa.Array:
    if isinstance(column, Coded):
        return pa.array(column.values, pa.string()).take(column.codes)
    return pa.array(column)


def word_table(batch: TokenTable, sources: Sequence[Source], explain: bool = False) -> pa.Table:
    return pa.table({name: arrow_column(own) for name, own in word_columns(batch, sources, explain).items()})


def metadata_columns(sources: Sequence[Source]) -> dict[str, list[Any]]:
    """Each has a cell for each text."""
    fields = [source.fields for source in sources]
    return {name: [own.get(name) for own in fields] for name in dict.fromkeys(name for own in fields for name in own)}


def described_words(batch: TokenTable, sources: Sequence[Source]) -> pa.Table:
    """With the metadata as text."""
    table, owners = word_table(batch, sources), word_owners(batch)
    for name, cells in metadata_columns(sources).items():
        table = table.append_column(name, typed_array(cells, pa.string()).take(owners))
    return table


def encode_parquet(explain: bool, batch: TokenTable, sources: Sequence[Source]) -> Chunk:
    metadata = metadata_columns(sources)
    data = pickle.dumps((word_columns(batch, sources, explain), metadata, len(sources), word_owners(batch)))
    return Chunk(data, list(metadata), notes={name: value_kinds(cells) for name, cells in metadata.items()})


def write_parquet(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    kinds: dict[str, set[Any]] = defaultdict(set)

    def noted() -> Iterator[Chunk]:
        for chunk in chunks:
            for name, found in chunk.notes.items():
                kinds[name] |= found
            yield chunk

    with spooled(noted()) as (names, ready):
        types = {name: common_type(kinds[name]) for name in names}
        tables = (_with_metadata(chunk, types) for chunk in ready)
        first = next(tables)
        write_row_groups(chain([first], tables), first.schema, file)


def _with_metadata(chunk: Chunk, types: Mapping[str, pa.DataType]) -> pa.Table:
    columns, metadata, count, owners = pickle.loads(chunk.data)
    added = {name: typed_array(metadata.get(name, [None] * count), kind).take(owners) for name, kind in types.items()}
    return pa.table({name: arrow_column(column) for name, column in columns.items()} | added)


def word_rows(explain: bool, batch: TokenTable, sources: Sequence[Source]) -> Batch:
    """The words as the writers of any table's rows take them."""
    table, fields = word_table(batch, sources, explain), [source.fields for source in sources]
    rows = [row | fields[owner] for row, owner in zip(table.to_pylist(), word_owners(batch).tolist(), strict=True)]
    columns, lines = table.column_names + list(metadata_columns(sources)), table["row"].to_pylist()
    return Batch(sources[0].file if sources else "", columns, rows, lines, [], lines)
