"""Reading CSV and TSV."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, repeat, tee
from typing import NamedTuple

from parlata.errors import InputError
from parlata.formats.cells import unmark
from parlata.formats.files import Input
from parlata.formats.readers.grid import Record, filled, find_header, grid_table, roles
from parlata.formats.readers.table import TOP_ROWS, CsvStyle, ReadOptions, Table
from parlata.text.decoding import ROW_LIMIT

_NO_SEPARATOR = "\ud800"  # no decoded text has this character
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_ESCAPED = re.compile(r'"[^"]*+(?:""[^"]*+)++"')


class Layout(NamedTuple):
    """A text's opening, cut at one separator."""

    separator: str
    header: list[str]
    below: list[list[str]]
    roles: set[str]  # that the header names
    line: str  # the header as it is written

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each separator, as in prose."""
        return len(self.header) > 1 and all(name.startswith(" ") for name in self.header[1:])

    @property
    def fit(self) -> float:
        """The share of the rows that have as many cells as the header."""
        return sum(len(row) == len(self.header) for row in self.below) / len(self.below) if self.below else 1


def guess_layout(head: str, options: ReadOptions, usual: str = ",") -> Layout:
    """Take the separator under which a header names the texts and has several columns, and the most rows fit it."""
    lines = filter(str.strip, islice(io.StringIO(head, newline=""), max(0, (options.header_row or 0) - 1), None))
    top, layouts = list(islice(lines, TOP_ROWS)) or ["\n"], []
    for separator in dict.fromkeys(usual + ",;\t|"):
        rows = [next(csv.reader([line], delimiter=separator)) for line in top]
        at = find_header(rows, options.column) if options.header_row is None else 0
        layouts.append(Layout(separator, rows[at], rows[at + 1 :], roles(filled(rows[at]), options.column), top[at]))
    return max(layouts, key=_plausibility)


def _plausibility(layout: Layout) -> tuple[bool, bool, float, int]:
    several = len(layout.header) > 1 and (len(layout.roles) > 1 or (layout.fit > 0.5 and not layout.is_spaced))
    return "text" in layout.roles, several, layout.fit, len(layout.header)


def read_delimited(source: Input, options: ReadOptions, usual: str) -> Table:
    """Read CSV (whose usual separator is a comma) or TSV, whichever separator the file really has."""
    layout = guess_layout(source.head, options, usual)
    skipped = max(0, (options.header_row or 0) - 1)
    lines = chain(repeat("\n", skipped), islice(source.lines(), skipped, None))
    if layout.separator == usual == "\t" and not layout.line.startswith('"') and not _saved_by_excel(source.head):
        records = _tab_records(lines, len(layout.header))
    else:
        separator = layout.separator if len(layout.header) > 1 else _NO_SEPARATOR
        records = _quoted_records(lines, source.name, separator, layout.is_spaced)
    if usual == ",":
        records = ((line, [unmark(cell) if cell[:1] == "'" else cell for cell in cells]) for line, cells in records)
    italian = layout.separator == ";"  # as Excel saves where the decimal mark is a comma
    style = CsvStyle(";" if italian else ",", italian or (usual == "," and source.magic.startswith(BOM_UTF8)))
    return replace(grid_table(source.name, records, options), style=style)


def _saved_by_excel(head: str) -> bool:
    """Excel ends lines with CRLF and quotes every cell that has a comma, even between tabs."""
    cells = [cell for cell in re.split("[\t\r\n]", head)[:-1] if "," in cell or '"' in cell]
    return "\r\n" in head and "," in "".join(cells) and all(map(_QUOTED.fullmatch, cells))


def _next_row(reader: Iterator[list[str]]) -> list[str] | None:
    """The csv module's limit on a cell belongs to the whole process, so it is raised only for a moment."""
    limit = csv.field_size_limit(ROW_LIMIT)
    try:
        return next(reader, None)
    finally:
        csv.field_size_limit(limit)


def _quoted_records(lines: Iterator[str], name: str, separator: str, spaced: bool) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        while (cells := _next_row(reader)) is not None:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quoted cell does not end where it should ({error}): "
            "close its quotation marks and double those inside it"
        ) from error


def _tab_records(lines: Iterator[str], width: int) -> Iterator[Record]:
    """TSV comes quoted and unquoted, so quotation marks are text unless a cell could not be written without them."""
    lines, number = tee(lines, 1)[0], 1
    while line := next(lines, ""):
        cells, span = line.rstrip("\r\n").split("\t"), 1
        if line[0] == '"' or '\t"' in line:
            lines, ahead = tee(lines)
            cells, span = _unquoted(line, cells, ahead, width)
            del ahead  # or it would hold every later line
            for _ in range(span - 1):
                next(lines)
        yield number, cells if line.strip() else []
        number += span


def _unquoted(line: str, cells: list[str], ahead: Iterator[str], width: int) -> tuple[list[str], int]:
    """The cells of a row in which one opens with a quotation mark, and how many lines the row takes."""
    ahead, following = tee(ahead)
    after = next((other for other in islice(following, 1000) if other.strip()), None)
    if len(cells) != width or (after is not None and after.count("\t") != width - 1):
        reader = csv.reader(chain([line], ahead), delimiter="\t", strict=True)
        with suppress(csv.Error):
            quoted = _next_row(reader) or []
            if len(quoted) == width and (reader.line_num > 1 or len(cells) != width):
                return quoted, reader.line_num
    return [cell[1:-1].replace('""', '"') if _ESCAPED.fullmatch(cell) else cell for cell in cells], 1
