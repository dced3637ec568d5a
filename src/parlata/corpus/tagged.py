"""Reading tagged files back as tables of words."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

import pyarrow as pa

from parlata.batching import gather
from parlata.corpus.sentences import conllu_table, is_json_sentences, is_tagged, json_table
from parlata.errors import InputError
from parlata.formats.cells import to_text, unmark
from parlata.formats.files import Input
from parlata.formats.readers.table import Table
from parlata.formats.tables import read_given, tables_in
from parlata.running.passages import PassageReader

Columns = Callable[[list[str]], Collection[str]]
_NEEDED = {"form", "lemma", "upos"}
_NUMBERS = ("row", "word", "start", "end")
_HEADER = re.compile(r"file([,;\t])row\1id\1sentence\1word\1form\1lemma\1upos\1[^\r\n]*+")
_ROWS, _CHARACTERS = 250_000, 8_000_000  # in one table


def read_file(source: Input, form: str, reader: PassageReader, columns: Columns) -> Iterator[Any]:
    """Yield tables of words where a file has them, and otherwise its passages or sentences, which need tagging."""
    if form in ("conllu", "vertical"):
        for sentences in reader.sentences(source.name, read_given(source, form), False):
            yield selected(conllu_table(sentences), columns) if is_tagged(sentences) else sentences
    elif form == "parquet":
        yield from _from_parquet(source, reader, columns)
    elif form in ("csv", "tsv", "text") and (header := _HEADER.match(source.head)):
        yield from _from_delimited(source, header[0], header[1], columns)
    elif form in ("csv", "tsv", "xlsx", "json", "jsonl"):
        for table in tables_in(source, form, reader.options):
            yield from _from_rows(table, reader, columns)
    else:
        yield from map(_from_its_own_file, reader.read(source, form))


def _from_its_own_file(passage: Any) -> Any:
    """Parlata's XML says where each of its documents is from."""
    metadata = dict(passage.source.metadata)
    if not (metadata.pop("source_row", None) and "source_file" in metadata):
        return passage
    return passage._replace(source=passage.source._replace(file=metadata.pop("source_file"), metadata=metadata))


def selected(table: pa.Table, columns: Columns) -> pa.Table:
    return table.select(list(columns(table.column_names)))


def _from_parquet(source: Input, reader: PassageReader, columns: Columns) -> Iterator[Any]:
    import pyarrow.parquet as pq

    from parlata.formats.readers.parquet import read_parquet, reading_parquet

    with source.seekable() as file:
        with reading_parquet(source.name):
            names = (metadata := pq.read_metadata(file)).schema.to_arrow_schema().names
        if not _NEEDED.issubset(names):
            yield from reader.cells(read_parquet(file, source.name, source.path, reader.options))
            return
        wanted = list(columns(names))
        with reading_parquet(source.name):
            parquet = pq.ParquetFile(file, metadata=metadata, read_dictionary=wanted, pre_buffer=False)
            for group in range(metadata.num_row_groups):
                for batch in parquet.iter_batches(_ROWS, [group], wanted, use_threads=False):
                    yield pa.table(batch)


def _from_delimited(source: Input, header: str, separator: str, columns: Columns) -> Iterator[pa.Table]:
    """No cell of a table of words holds a line break, so it can be cut at any."""
    from pyarrow import csv

    parsing, rest = csv.ParseOptions(delimiter=separator), ""
    names = csv.read_csv(pa.py_buffer(header.encode() + b"\n"), parse_options=parsing).column_names
    types = {name: pa.int64() if name in _NUMBERS else pa.dictionary(pa.int32(), pa.string()) for name in names}
    converting = csv.ConvertOptions(column_types=types, include_columns=list(columns(names)))
    for number, blocks in enumerate(gather(_ended(source.blocks()), len, _CHARACTERS)):
        lines, _, rest = (rest + "".join(blocks)).replace("\r\n", "\n").replace("\r", "\n").rpartition("\n")
        data = (lines + "\n").encode()
        options = csv.ReadOptions(
            use_threads=False, block_size=len(data) + 1, skip_rows=int(not number), column_names=names
        )
        try:
            table = csv.read_csv(
                pa.py_buffer(data), read_options=options, parse_options=parsing, convert_options=converting
            )
        except pa.ArrowInvalid as error:
            cause = str(error).partition("\n")[0][:200]
            raise InputError(f"{source.name} is a damaged table of words ({cause}): tag its texts again") from error
        yield table if separator == "\t" else pa.table(list(map(_unmarked, table.columns)), table.column_names)


def _ended(blocks: Iterable[str]) -> Iterator[str]:
    yield from blocks
    yield "\n"


def _unmarked(column: pa.ChunkedArray) -> pa.Array:
    if not pa.types.is_dictionary((array := column.combine_chunks()).type):
        return array
    values = pa.array(list(map(unmark, array.dictionary.to_pylist())), pa.string())
    return pa.DictionaryArray.from_arrays(array.indices, values)


def _from_rows(table: Table, reader: PassageReader, columns: Columns) -> Iterator[Any]:
    if is_json_sentences(table):
        for sentences in gather(table, lambda sentence: len(sentence.get("words") or ()), _ROWS // 10):
            yield selected(json_table(sentences, table.name), columns)
    elif _NEEDED.issubset(table.columns):
        wanted = columns(table.columns)
        for rows in gather(table, bool, _ROWS // 10, _ROWS):
            yield pa.table({name: pa.array([to_text(row.get(name)) for row in rows], pa.string()) for name in wanted})
    else:
        yield from reader.cells(table)
