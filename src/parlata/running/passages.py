"""Reading any input as what the tagger takes: passages of text, or sentences whose words are given."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

from parlata.batching import gather
from parlata.formats.cells import to_text
from parlata.formats.columns import cell_at, leaves
from parlata.formats.conllu import Block, with_metadata
from parlata.formats.documents import read_paragraphs
from parlata.formats.documents.markup import Paragraph
from parlata.formats.files import DOCUMENTS, Input
from parlata.formats.pieces import PIECE_LIMIT, Piece, cut_lines, cut_pieces, without_blanks
from parlata.formats.readers.table import CsvStyle, ReadOptions, Table
from parlata.formats.tables import detect_format, named_format, read_given, tables_in
from parlata.formats.tagged import Source
from parlata.formats.texts import text_paths
from parlata.running.metadata import Keeper
from parlata.running.rows import row_batches

BATCH_CHARACTERS = 150_000
_ALSO_PLAIN = ("text", "conllu", "xml", "html", "subtitles", "vertical")


class Passage(NamedTuple):
    text: str
    source: Source
    line: int


class Sentences(NamedTuple):
    """A batch of CoNLL-U."""

    name: str
    blocks: list[Block]
    sources: list[Source]
    is_conllu: bool = True  # or else it was made from another format


def batched(items: Iterable[Any]) -> Iterator[Any]:
    """Gather the passages into lists. Anything else is a batch already."""
    for is_passage, run in groupby(items, lambda item: type(item) is Passage):
        yield from (_gathered if is_passage else iter)(run)


def _gathered(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    return gather(passages, lambda passage: len(passage.text), BATCH_CHARACTERS)


def input_format(source: Input, options: ReadOptions) -> str:
    """With --from text or lines, a table is still a table if its name or --column says so."""
    if options.format not in (None, "text", "lines"):
        return options.format
    declared = options.column is not None or options.header_row is not None
    if options.format and not declared and named_format(source.path) in _ALSO_PLAIN:
        return "text"
    return detect_format(source, options)


class PassageReader(NamedTuple):
    options: ReadOptions
    keep: Keeper
    alone: bool = False  # the output comes from one file
    keep_markup: bool = False

    def read(self, source: Input, form: str) -> Iterator[Passage | Sentences]:
        if form in ("conllu", "vertical"):
            yield from self.sentences(source.name, read_given(source, form), form == "conllu")
        elif form == "text":
            style = CsvStyle() if self.alone else None
            for (text, line, offset), opens, closes in _with_edges(self._cut(source.blocks(), source.name)):
                yield Passage(text, Source(source.name, line, offset, None, {}, {}, opens, closes, None, style), line)
        elif form == "xml" and self.keep_markup:
            from parlata.formats.documents.xml import read_xml

            yield from self._paragraphs(source.name, read_xml(source, self.options.column, True, self.alone))
        elif form in DOCUMENTS:
            yield from self._paragraphs(source.name, read_paragraphs(source, form, self.options))
        else:
            for table in tables_in(source, form, self.options):
                yield from self.cells(table)

    def cells(self, table: Table) -> Iterator[Passage]:
        """Each row is a document, whose other cells are its metadata."""
        column = self.options.column
        is_nested = table.ragged or list(table.samples) != table.columns
        style = table.style if self.alone and not (is_nested or table.merged) else None
        for batch in row_batches(table, column, BATCH_CHARACTERS):
            taken = {*text_paths(table, column), batch.id_column} if batch.rows else set()
            names = [name for name in table.columns if name not in taken]
            for number, line, row, text in zip(batch.numbers, batch.lines, batch.rows, batch.texts, strict=True):
                row_id = None if batch.id_column is None else to_text(cell_at(row, batch.id_column)) or None
                if is_nested:
                    cells = {name: cell for name, cell in leaves(row) if name not in taken}
                else:
                    cells = {name: row.get(name) for name in names}
                source = Source(table.name, number, 0, row_id, self.keep(cells) if cells else {}, style=style)
                yield from self._passages(text, source, line)

    def _paragraphs(self, name: str, paragraphs: Iterable[Paragraph]) -> Iterator[Passage]:
        for document, numbered in groupby(enumerate(paragraphs, 1), lambda item: item[1].document):
            metadata = self.keep(document.metadata)
            for (number, (text, line, _, details, markup)), opens, closes in _with_edges(numbered):
                details = self.keep(details) if details else {}
                source = Source(name, number, 0, document.id, metadata, details, opens, closes, markup)
                yield from [Passage(text, source, line)] if markup else self._passages(text + "\n\n", source, line)

    def _passages(self, text: str, source: Source, line: int) -> Iterator[Passage]:
        if len(text) <= PIECE_LIMIT:
            yield Passage(text, source, line)
            return
        for piece, is_first, is_last in _with_edges(self._cut([text], source.file)):
            own = source._replace(
                offset=piece.offset, opens=source.opens and is_first, closes=source.closes and is_last
            )
            yield Passage(piece.text, own, line)

    def _cut(self, blocks: Iterable[str], name: str) -> Iterator[Piece]:
        return without_blanks(cut_lines(blocks, name) if self.options.format == "lines" else cut_pieces(blocks))

    def sentences(self, name: str, blocks: Iterable[Block], is_conllu: bool) -> Iterator[Sentences]:
        sourced = self._sourced(name, blocks)
        for batch in gather(sourced, lambda item: sum(map(len, item[0].lines)), 3 * BATCH_CHARACTERS):
            yield Sentences(name, [block for block, _ in batch], [source for _, source in batch], is_conllu)

    def _sourced(self, name: str, blocks: Iterable[Block]) -> Iterator[tuple[Block, Source]]:
        """A document's metadata is its first sentence's comments. Where another's differ, they are its details."""
        for _, document in groupby(with_metadata(blocks), lambda item: item[1]):
            metadata: dict[str, Any] = {}
            for (block, _, comments), opens, closes in _with_edges(document):
                own = self.keep(comments)
                metadata = own if opens else metadata
                details = {key: own.get(key) for key in metadata | own if own.get(key) != metadata.get(key)}
                yield block, Source(name, block.line, 0, block.comment("sent_id"), metadata, details, opens, closes)


def _with_edges(items: Iterable[Any]) -> Iterator[tuple[Any, bool, bool]]:
    """Each item, and whether it is the first and the last."""
    for number, (item, following) in enumerate(pairwise(chain(items, [None]))):
        yield item, not number, following is None
