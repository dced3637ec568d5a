"""Writing tagged text, in every format. A batch is encoded in any process, and the results are joined in one."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from parlata.errors import InputError
from parlata.formats.readers.table import CsvStyle
from parlata.formats.tagged.sentences import write_jsonl, write_sourced_conllu
from parlata.formats.tagged.source import Source
from parlata.formats.tagged.terminal import write_table
from parlata.formats.tagged.text import TextLayout, write_text
from parlata.tagging.batch import TokenTable

__all__ = ["BatchWriter", "Source", "TextLayout", "get_writer"]


class BatchWriter(NamedTuple):
    encode: Callable[[TokenTable, Sequence[Source]], Any]  # there is a source for each of the batch's texts
    write: Callable[[Iterable[Any], BinaryIO], None]


def get_writer(
    form: str, explain: bool = False, plain_csv: bool = False, layout: TextLayout | None = None
) -> BatchWriter:
    match form:
        case "conllu":
            return BatchWriter(write_sourced_conllu, _write_bytes)
        case "jsonl":
            return BatchWriter(write_jsonl, _write_bytes)
        case "table":
            return BatchWriter(write_table, _write_bytes)
        case "text":
            return BatchWriter(partial(write_text, (layout or TextLayout()).checked()), _write_bytes)
        case "vertical":
            from parlata.formats.tagged.vertical import write_vertical

            return BatchWriter(write_vertical, _write_bytes)
        case "xml":
            from parlata.formats.tagged.xml import encode_xml, write_xml

            return BatchWriter(encode_xml, write_xml)
        case "csv" | "tsv":
            from parlata.formats.tagged.delimited import encode_words, write_words

            style = CsvStyle("\t") if form == "tsv" else CsvStyle() if plain_csv else None
            return BatchWriter(partial(encode_words, style, explain), write_words)
        case "parquet":
            from parlata.formats.tagged.arrow import encode_parquet, write_parquet

            return BatchWriter(partial(encode_parquet, explain), write_parquet)
        case "xlsx":
            from parlata.formats.writers.xlsx import write_xlsx

            return BatchWriter(partial(_encode_xlsx, explain), write_xlsx)
    raise InputError(f"Unknown format {form!r}: use conllu, jsonl, tsv, csv, xlsx, parquet, vertical, xml or text")


def _encode_xlsx(explain: bool, batch: TokenTable, sources: Sequence[Source]) -> Any:
    from parlata.formats.tagged.arrow import word_rows
    from parlata.formats.writers.xlsx import encode_xlsx

    return encode_xlsx(word_rows(explain, batch, sources))


def _write_bytes(results: Iterable[bytes], file: BinaryIO) -> None:
    for result in results:
        file.write(result)
