"""Tagging files."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from parlata.batching import gather
from parlata.errors import InputError
from parlata.formats.cells import to_text
from parlata.formats.columns import cell_at
from parlata.formats.conllu import Block, parse, read_blocks
from parlata.formats.files import Input
from parlata.formats.pieces import PIECE_LIMIT, Piece, cut_lines, cut_pieces
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.retagged import given_tokens, rewrite
from parlata.formats.tables import detect_format, named_format, tables_in
from parlata.formats.tagged import Source, header, render
from parlata.running.job import Job
from parlata.running.rows import row_batches
from parlata.tagging.batch import TokenTable
from parlata.tagging.tagger import Tagger

BATCH_CHARACTERS = 150_000


class Passage(NamedTuple):
    text: str
    source: Source
    line: int


class Sentences(NamedTuple):
    """A batch of CoNLL-U."""

    name: str
    blocks: list[Block]


def tag_job(tagger: Tagger, form: str, options: ReadOptions, origins: bool = False) -> Job:
    opening = header(form, tagger.explain, origins, tagger.parses).encode()
    work = partial(_tag, tagger, form, options.format == "lines", origins)
    return Job(partial(_read, options), work, partial(_write, opening), options.encoding)


def typed_batches(texts: list[str], options: ReadOptions) -> Iterator[list[Passage]]:
    """The batches for texts given with -t, which are read like the rows of a table."""
    return _gathered(_cells(Table.of_texts("-t", texts), ReadOptions(format=options.format)))


def _read(options: ReadOptions, sources: Iterable[Input]) -> Iterator[list[Passage] | Sentences]:
    items: Iterator[Any] = (item for source in sources for item in _read_file(options, source))
    sent = False
    for kind, run in groupby(items, type):
        sent = True
        yield from (_gathered if kind is Passage else iter)(run)
    if not sent:  # so that the output gets its header
        yield []


def _read_file(options: ReadOptions, source: Input) -> Iterator[Passage | Sentences]:
    form = _format(source, options)
    if form == "conllu":
        blocks = read_blocks(source.lines(), source.name)
        for batch in gather(blocks, lambda block: sum(map(len, block.lines)), 3 * BATCH_CHARACTERS):
            yield Sentences(source.name, batch)
    elif form == "text":
        pieces = _cut(source.blocks(), source.name, options)
        yield from (Passage(text, Source(source.name, line, offset), line) for text, line, offset in pieces)
    else:
        for table in tables_in(source, form, options):
            yield from _cells(table, options)


def _cut(blocks: Iterable[str], name: str, options: ReadOptions) -> Iterator[Piece]:
    return cut_lines(blocks, name) if options.format == "lines" else cut_pieces(blocks)


def _format(source: Input, options: ReadOptions) -> str:
    """With --from text or lines, a table is still a table if its name or --column says so."""
    if options.format not in (None, "text", "lines"):
        return options.format
    declared = options.column is not None or options.header_row is not None
    if options.format and not declared and named_format(source.path) in ("text", "conllu"):
        return "text"
    return detect_format(source, options)


def _cells(table: Table, options: ReadOptions) -> Iterator[Passage]:
    for batch in row_batches(table, options.column, BATCH_CHARACTERS):
        for number, line, row, text in zip(batch.numbers, batch.lines, batch.rows, batch.texts, strict=True):
            row_id = None if batch.id_column is None else to_text(cell_at(row, batch.id_column)) or None
            if len(text) <= PIECE_LIMIT:
                yield Passage(text, Source(table.name, number, 0, row_id), line)
                continue
            for piece in _cut([text], table.name, options):
                yield Passage(piece.text, Source(table.name, number, piece.offset, row_id), line)


def _gathered(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    return gather(passages, lambda passage: len(passage.text), BATCH_CHARACTERS)


def _tag(tagger: Tagger, form: str, lines: bool, origins: bool, work: list[Passage] | Sentences) -> bytes:
    if isinstance(work, Sentences):
        sentences = [parse(block, work.name) for block in work.blocks]
        batch = tagger.tag_given(list(map(given_tokens, sentences)))
        sources = [Source(work.name, block.line, id=block.comment("sent_id")) for block in work.blocks]
    else:
        batch, sources = _tag_passages(tagger, work, lines), [passage.source for passage in work]
    if origins:
        batch.tokens["origin"] = batch.tokens.get("region", np.empty(len(batch.tokens["form"]), object))
    if isinstance(work, Sentences) and form == "conllu":
        return rewrite(work.blocks, sentences, batch)
    return render(batch, sources, form)


def _tag_passages(tagger: Tagger, passages: list[Passage], lines: bool) -> TokenTable:
    try:
        return tagger.tag_texts([passage.text for passage in passages], lines)
    except InputError as error:
        if len(passages) == 1:
            place = f"{passages[0].source.file}, in the text that starts on line {passages[0].line}"
            raise InputError(f"{place}: {error}") from error
        for passage in passages:  # to say where the refusal comes from
            _tag_passages(tagger, [passage], lines)
        raise


def _write(opening: bytes, results: Iterable[bytes], file: BinaryIO) -> None:
    for result in results:
        file.write(opening + result)
        opening = b""
