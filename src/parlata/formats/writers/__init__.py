"""Writing located rows, in every format."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import BinaryIO, NamedTuple

from parlata.errors import InputError
from parlata.formats.cells import to_json, to_text
from parlata.formats.columns import Row, cell_at
from parlata.formats.readers.table import CsvStyle
from parlata.formats.writers.chunks import Batch, Chunk
from parlata.formats.writers.delimited import encode_delimited, write_delimited

_BREAKS = re.compile(r"\r\n|[\t\r\n]")


class Writer(NamedTuple):
    encode: Callable[[Batch], Chunk]
    write: Callable[[Iterable[Chunk], BinaryIO], None]


def get_writer(form: str, plain: bool = False) -> Writer:
    """`plain` CSV is for programs: it has commas, no byte-order mark and no marks on formulas."""
    match form:
        case "jsonl":
            return Writer(_encode_jsonl, _write_lines)
        case "geojson":
            return Writer(_encode_geojson, _write_geojson)
        case "csv" | "tsv":
            style = CsvStyle("\t") if form == "tsv" else CsvStyle() if plain else None
            return Writer(partial(encode_delimited, style), write_delimited)
        case "geolingit-a" | "geolingit-b":
            labels = ["region"] if form == "geolingit-a" else ["latitude", "longitude"]
            header = "\t".join(["id", "text", *labels]) + "\n"
            return Writer(partial(_encode_geolingit, labels), partial(_write_lines, header=header.encode()))
        case "xlsx":
            from parlata.formats.writers.xlsx import encode_xlsx, write_xlsx

            return Writer(encode_xlsx, write_xlsx)
        case "parquet":
            from parlata.formats.writers.parquet import encode_parquet, write_parquet

            return Writer(encode_parquet, write_parquet)
        case "table":
            from parlata.formats.writers.terminal import encode_table, write_table

            return Writer(encode_table, write_table)
    raise InputError(f"Unknown format {form!r}: use jsonl, csv, tsv, xlsx, parquet, geojson or table")


def _write_lines(chunks: Iterable[Chunk], file: BinaryIO, header: bytes = b"") -> None:
    for chunk in chunks:
        file.write(header + chunk.data)
        header = b""


def _encode_jsonl(batch: Batch) -> Chunk:
    return Chunk(b"\n".join([*map(to_json, batch.rows), b""]))


def _encode_geojson(batch: Batch) -> Chunk:
    def feature(row: Row) -> bytes:
        point = [row[batch.prefix + "longitude"], row[batch.prefix + "latitude"]]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        return to_json({"type": "Feature", "geometry": geometry, "properties": row})

    return Chunk(b",\n".join(map(feature, batch.rows)))


def _write_geojson(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    opening = before = b'{"type":"FeatureCollection","features":[\n'
    for chunk in chunks:
        if chunk.data:
            file.write(before + chunk.data)
            before = b",\n"
    file.write((opening if before == opening else b"\n") + b"]}\n")


def _encode_geolingit(labels: list[str], batch: Batch) -> Chunk:
    """The layout of the task's labelled files, which have no quoting."""
    lines = []
    for number, row, text in zip(batch.numbers, batch.rows, batch.texts, strict=True):
        identifier = number if batch.id_column is None else cell_at(row, batch.id_column)
        cells = [identifier, text, *(row[batch.prefix + label] for label in labels)]
        lines.append("\t".join(_BREAKS.sub(" ", to_text(cell)) for cell in cells) + "\n")
    return Chunk("".join(lines).encode())
