"""Normalising files: plain text line for line, and a table with a new column."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple, cast

from parlata.errors import InputError
from parlata.formats.readers.table import ReadOptions
from parlata.formats.writers import Writer, get_writer
from parlata.formats.writers.chunks import Batch, Chunk
from parlata.running.job import Job
from parlata.running.rows import Lines, file_batches
from parlata.tagging.tagger import Tagger

BATCH_BYTES = 150_000


class Options(NamedTuple):
    """The options of `parlata normalize`."""

    reading: ReadOptions = ReadOptions()
    prefix: str = "pred_"
    plain_csv: bool = False
    name_files: bool = False  # add a column with each row's file
    keep_text: bool = False  # plain text stays plain text, whatever the format of tables


def normalize_job(tagger: Tagger, form: str, options: Options, alone: bool) -> Job:
    """`alone`: the output comes from one file."""
    reading = options.reading._replace(as_arrow=form == "parquet")
    writer = None if form == "text" else get_writer(form, options.plain_csv)
    read = partial(file_batches, reading, BATCH_BYTES, alone, options.name_files, True)
    return Job(read, partial(_normalize, tagger, options, writer), partial(_write, writer), reading.encoding)


def _normalize(tagger: Tagger, options: Options, writer: Writer | None, batch: Batch | Lines) -> Chunk | bytes:
    if isinstance(batch, Lines) and (options.keep_text or not writer):
        return "".join(tagger.normalize_pipe(batch.lines)).encode()
    rows = batch.as_rows() if isinstance(batch, Lines) else batch
    if not writer:
        return "".join(text + "\n" for text in tagger.normalize_pipe(rows.texts)).encode()
    return writer.encode(_with_column(tagger, rows, options.prefix))


def _write(writer: Writer | None, results: Iterable[Chunk | bytes], file: BinaryIO) -> None:
    for number, (kind, run) in enumerate(groupby(results, type)):
        if number:
            raise InputError("The files mix plain text and tables: choose one format for all with --to")
        (writer.write if writer and kind is Chunk else _write_text)(cast(Iterable[Any], run), file)


def _write_text(results: Iterable[bytes], file: BinaryIO) -> None:
    """Each line keeps its own ending. A file's last line may have none, and gets one if another file follows."""
    gap = b""
    for result in filter(None, results):
        file.write(gap + result)
        gap = b"" if result.endswith((b"\n", b"\r")) else b"\n"


def _with_column(tagger: Tagger, batch: Batch, prefix: str) -> Batch:
    name = prefix + "text"
    if name in batch.columns:
        raise InputError(f"{batch.table} already has a column {name!r}: give the new one another --prefix")
    for row, text in zip(batch.rows, tagger.normalize_pipe(batch.texts), strict=True):
        row[name] = text
    return replace(batch, prefix=prefix, answers=[name])
