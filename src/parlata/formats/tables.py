"""One way in to every kind of table."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from parlata.errors import InputError
from parlata.formats.columns import NAMES, Row
from parlata.formats.conllu import Block, read_blocks
from parlata.formats.documents import paragraph_table
from parlata.formats.files import CORPUS_EXTENSIONS, DOCUMENTS, EXTENSIONS, Input, PathName, extension, open_input
from parlata.formats.readers.delimited import guess_layout, read_delimited
from parlata.formats.readers.json import ASSIGNMENT, read_json, read_jsonl
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.readers.vertical import read_vertical
from parlata.formats.readers.whatsapp import MESSAGE, read_whatsapp
from parlata.formats.sheets import choose_sheets
from parlata.formats.texts import text_columns
from parlata.progress import note

_STRING = r'"(?:[^"\\\r\n]|\\.)*+"'
_OPENINGS = {
    "conllu": re.compile(r"# global\.columns|\s*+(?:#[^\r\n]*+\s++)*+1(?:-\d+)?(?:\t[^\t\r\n]*+){9}(?:[\r\n]|\Z)"),
    "vertical": re.compile(r"\s*+(?:<[^\r\n>]*+>\r?\n)++[^\s<]++\t\S"),
    "html": re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?+<(?:!doctype\s++)?html\b", re.IGNORECASE),
    "xml": re.compile(r"\s*+<(?:\?xml|(?:TEI|teiCorpus|corpus|doc|documento?|text|testo)(?=>|\s++[\w:]++=))"),
    "subtitles": re.compile(r"WEBVTT|\s*+\d++\s++\d++:\d\d:\d\d[,.]\d++ -->"),
    "jsonl": re.compile(r'\s*+\{[^\S\r\n]*+"[^\r\n]*\}\s*?[\r\n]\s*+\{'),
    "json": re.compile(rf'\s*+{ASSIGNMENT}(?:(?:\[\s*+)?\{{\s*+"|\[\s*+(?:{_STRING}\s*+[,\]]|\]\s*+\Z))'),
    "whatsapp": re.compile(rf"\s*+(?={MESSAGE.pattern})(?s:.*?)^{MESSAGE.pattern}(?<=: )", re.MULTILINE),
}
_PACKAGES = {"epub": b"application/epub+zip", "odt": b"opendocument.text", "docx": b"word/"}  # in their first bytes
_NAME = re.compile(rf"(?:{'|'.join(NAMES['text'] + NAMES['id'])})\W*[,;|\t\r\n]", re.IGNORECASE)


def named_format(path: PathName) -> str:
    return (EXTENSIONS | CORPUS_EXTENSIONS).get(extension(path), "text")


def detect_format(source: Input, options: ReadOptions) -> str:
    """Go by the extension. JSON, pipes and .txt files, which is how Excel saves TSV, go by how they open."""
    named = named_format(source.path)
    if source.magic.startswith(b"PAR1\x15"):
        return "parquet"
    if source.magic.startswith(b"%PDF-"):
        return "pdf"
    if (
        source.magic.startswith(b"PK\x03\x04")
        and named not in DOCUMENTS
        and (named != "text" or not extension(source.path))
    ):
        return next((form for form, sign in _PACKAGES.items() if sign in source.stream.peek(4096)[:4096]), "xlsx")
    if named == "xml":
        return next((form for form in ("vertical", "html") if _OPENINGS[form].match(source.head)), named)
    if named not in ("text", "json") and not (named == "jsonl" and source.head.lstrip().startswith("[")):
        return named
    if opened := next((form for form, opening in _OPENINGS.items() if opening.match(source.head)), None):
        return opened
    declared = options.column is not None or options.header_row is not None
    if named != "text" or not (declared or _NAME.search(source.head)):
        return named
    layout = guess_layout(source.head, options)
    # A header names a text or an id among several columns. Prose has a space after its commas.
    names = len(layout.roles & {"text", "id"}) > any(cell.startswith(" ") for cell in layout.header)
    placed = source.head.startswith(layout.line) or any(len(row) > 1 for row in layout.below[:1])
    is_table = declared or (len(layout.header) > 1 and names and placed)
    return "text" if not is_table else "tsv" if layout.separator == "\t" else "csv"


@contextmanager
def open_sheets(source: Input, form: str, options: ReadOptions) -> Iterator[list[Table]]:
    """A file's table, or one for each of its sheets. Plain text is a table with one text a line."""
    with ExitStack() as stack:
        if form in ("csv", "tsv"):
            yield [read_delimited(source, options, "," if form == "csv" else "\t")]
        elif form in ("json", "geojson"):
            yield read_json(source)
        elif form in ("jsonl", "whatsapp"):
            yield [(read_jsonl if form == "jsonl" else read_whatsapp)(source)]
        elif form == "xlsx":
            from parlata.formats.readers.xlsx import read_xlsx

            yield read_xlsx(stack.enter_context(source.seekable()), source.name, options)
        elif form == "parquet":
            from parlata.formats.readers.parquet import read_parquet

            yield [read_parquet(stack.enter_context(source.seekable()), source.name, source.path, options)]
        elif form in DOCUMENTS:
            yield [paragraph_table(source, form, options)]
        elif form == "vertical":
            raise InputError(f"{source.name} is a tagged corpus, with a token on each line: give the texts instead")
        elif form == "conllu":
            yield [Table(source.name, ["id", "text"], _sentences(source))]
        else:
            yield [Table.of_texts(source.name, (line.rstrip("\r\n") for line in source.lines()))]


def tables_in(source: Input, form: str, options: ReadOptions) -> Iterator[Table]:
    """The tables to read in a file, each before the next is asked for."""
    with open_sheets(source, form, options) as sheets:
        for table in choose_sheets(source.name, sheets, options):
            unnamed = any(map(source.path.is_relative_to, options.folders)) and extension(source.path) == ".json"
            if unnamed and not text_columns(table, options.column):  # folders of data often hold settings in JSON
                note(f"{table.name}: left out, as it has no column of texts")
                continue
            if table.remark:
                note(f"{table.name}: {table.remark}")
            yield table


def _sentences(source: Input) -> Iterator[tuple[int, Row]]:
    """The sent_id and text comments of each sentence in CoNLL-U."""
    for block in read_blocks(source.lines(), source.name):
        if (text := block.comment("text")) is not None:
            yield block.line, {"id": block.comment("sent_id"), "text": text}
        elif not block.lines[-1].startswith("#"):
            raise InputError(f"{source.name}, line {block.line}: the sentence has no '# text =' comment: add one")


def read_given(source: Input, form: str) -> Iterator[Block]:
    """The sentences of a file whose words are given: in CoNLL-U or the vertical format."""
    return read_vertical(source.lines()) if form == "vertical" else read_blocks(source.lines(), source.name)


def read_tables(path: PathName, options: ReadOptions | None = None) -> Iterator[Table]:
    options = options or ReadOptions()
    with open_input(path, options.encoding) as source:
        yield from tables_in(source, options.format or detect_format(source, options), options)


def read_rows(path: PathName, options: ReadOptions | None = None) -> Iterator[Row]:
    return (row for table in read_tables(path, options) for row in table)
