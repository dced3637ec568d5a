"""Writing Parquet, with one type for each column that loses no value."""

import json
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from parlata.formats.cells import to_json, to_text
from parlata.formats.readers.parquet import as_rows
from parlata.formats.writers.chunks import Batch, Chunk, spooled

ROW_GROUP_BYTES = 32 << 20
_EVIDENCE = {"word": pa.string(), "start": pa.int64(), "end": pa.int64(), "weight": pa.float64(), "area": pa.string()}
ANSWER_TYPES = {
    **dict.fromkeys(["region", "place", "variety", "family", "family_iso", "reason", "text"], pa.string()),
    **dict.fromkeys(["latitude", "longitude", "confidence", "radius_km"], pa.float64()),
    **dict.fromkeys(["family_confidence", "dialect_share"], pa.float64()),
    "dialect_texts": pa.int64(),
    "evidence": pa.list_(pa.struct(_EVIDENCE)),
    "regions": pa.list_(pa.struct({"region": pa.string(), "probability": pa.float64()})),
}
_SCALARS = {
    bool: pa.bool_(),
    float: pa.float64(),
    datetime: pa.timestamp("us"),
    date: pa.date32(),
    time: pa.time64("us"),
}
_EXACT = "an integer that a float holds exactly"
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"  # Spark would trust it, and see no new column


def encode_parquet(batch: Batch) -> Chunk:
    """Columns that came from Parquet pass through as Arrow arrays."""
    schema = pa.schema([]) if batch.arrow is None else batch.arrow.schema
    columns = {name: batch.arrow[name] for name in schema.names}
    for name in batch.answers:
        columns[name] = pa.array([row[name] for row in batch.rows], ANSWER_TYPES[name.removeprefix(batch.prefix)])
    kinds = {name: {array.type} for name, array in columns.items()}
    for name in set(batch.columns) - set(columns):
        columns[name] = [row.get(name) for row in batch.rows]
        kinds[name] = value_kinds(columns[name])
    return Chunk.of(batch, pickle.dumps(columns), (kinds, schema))


def value_kinds(values: list[Any]) -> set[Any]:
    """The types that values call for. Lists and objects from JSON stay JSON, since their shapes may differ."""
    classes = set(map(type, values)) - {type(None)}
    kinds = {_SCALARS.get(kind, pa.string()) for kind in classes - {int}}
    if int in classes:
        largest = max(abs(value) for value in values if type(value) is int)
        kinds.add(_EXACT if largest <= 2**53 else pa.int64() if largest < 2**63 else pa.string())
    return kinds


def common_type(kinds: set[Any]) -> pa.DataType:
    kinds = kinds - {pa.null()}
    if kinds == {_EXACT, pa.float64()}:
        return pa.float64()
    kinds = {pa.int64() if kind == _EXACT else kind for kind in kinds}
    return kinds.pop() if len(kinds) == 1 else pa.string()


def typed_array(values: list[Any] | pa.Array, kind: pa.DataType) -> pa.Array:
    if isinstance(values, pa.Array):
        if values.type == kind:
            return values
        values = [row["cell"] for row in as_rows(pa.record_batch({"cell": values}), "An input")]
    return pa.array([v if v is None else to_text(v) for v in values] if kind == pa.string() else values, kind)


def write_parquet(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    kinds: dict[str, set[Any]] = defaultdict(set)
    schemas: list[pa.Schema] = []

    def noted() -> Iterator[Chunk]:
        for chunk in chunks:
            found, schema = chunk.notes
            for name in found:
                kinds[name] |= found[name]
            if not (schemas and schema.equals(schemas[-1], check_metadata=True)):
                schemas.append(schema)
            yield chunk

    with spooled(noted()) as (columns, ready):
        schema = pa.schema([_field(name, common_type(kinds[name]), schemas) for name in columns], _metadata(schemas))
        write_row_groups((_table(chunk, schema) for chunk in ready), schema, file)


def _field(name: str, kind: pa.DataType, schemas: list[pa.Schema]) -> pa.Field:
    """A column as the inputs declare it, where they can all fill it."""
    fields = [schema.field(name) for schema in schemas if name in schema.names]
    nullable = len(fields) < len(schemas) or any(field.nullable for field in fields)
    return pa.field(name, kind, nullable, fields[0].metadata if fields and fields[0].type == kind else None)


def _metadata(schemas: list[pa.Schema]) -> dict[bytes, bytes]:
    """What the inputs say of their columns, such as pandas' types. Where they differ, the first has its say."""
    metadata = {key: value for schema in reversed(schemas) for key, value in (schema.metadata or {}).items()}
    if len(schemas) > 1 and b"geo" in metadata:  # one GeoParquet file's extent is not that of all
        geo = json.loads(metadata[b"geo"])
        for column in geo["columns"].values():
            column.pop("bbox", None)
            column["geometry_types"] = []
        metadata[b"geo"] = to_json(geo)
    return {key: value for key, value in metadata.items() if key != _SPARK_SCHEMA}


def _table(chunk: Chunk, schema: pa.Schema) -> pa.Table:
    values = pickle.loads(chunk.data)
    arrays = [typed_array(values.get(field.name, [None] * chunk.count), field.type) for field in schema]
    return pa.table(arrays, schema=schema)


def write_row_groups(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    group, size = [], 0
    with pq.ParquetWriter(file, schema) as writer:
        for table in tables:
            group.append(table)
            size += table.nbytes
            if size > ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))
