"""Writing CSV and TSV."""

import pickle
from codecs import BOM_UTF8
from collections.abc import Iterable
from operator import ne
from typing import Any, BinaryIO

from parlata.formats.cells import mark, may_be_formula, to_text
from parlata.formats.readers.table import CsvStyle
from parlata.formats.writers.chunks import Batch, Chunk, with_columns
from parlata.progress import note


def encode_delimited(style: CsvStyle | None, batch: Batch) -> Chunk:
    """With no style, the CSV is for a spreadsheet: in the input's style, and with formulas marked."""
    columns = batch.cells or {name: [row.get(name) for row in batch.rows] for name in batch.columns + batch.answers}
    marking, style = style is None, style or batch.style
    data, marked = _delimit(columns.values(), style, marking) if batch.settled else (pickle.dumps(columns), 0)
    return Chunk.of(batch, data, (style, marking, marked))


def as_cells(values: list[Any], style: CsvStyle) -> list[str]:
    if style.separator == ";":  # that Excel would read 0.987 as 987
        values = [str(value).replace(".", ",") if type(value) is float else value for value in values]
    return [value if type(value) is str else to_text(value) for value in values]


def _delimit(columns: Iterable[list[Any]], style: CsvStyle, marking: bool) -> tuple[bytes, int]:
    """Lines of CSV or TSV from columns of values, and how many cells were marked as not being formulas."""
    marked, written, separator = 0, [], style.separator
    for values in columns:
        cells = as_cells(values, style)
        if marking and any(may_be_formula(first) for first in {cell[:1] for cell in cells}):
            plain, cells = cells, [mark(cell) for cell in cells]
            marked += sum(map(ne, plain, cells))
        written.append(_quoted(cells, separator))
    return "\n".join([*map(separator.join, zip(*written, strict=True)), ""]).encode(), marked


def _quoted(cells: list[str], separator: str) -> list[str]:
    """Quote only what must be. In TSV a quotation mark is plain text unless it opens the cell."""
    reach, whole = 1 if separator == "\t" else None, "".join(cells)
    if not any(character in whole for character in ('"', separator, "\n", "\r")):
        return cells
    return [
        '"' + cell.replace('"', '""') + '"'
        if '"' in cell[:reach] or separator in cell or "\n" in cell or "\r" in cell
        else cell
        for cell in cells
    ]


def write_delimited(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    chunks = iter(chunks)
    first = next(chunks)
    style, marking, _ = first.notes
    with with_columns(first, chunks) as (columns, ready):
        header, marked = _delimit([[name] for name in columns], style, marking)
        file.write(BOM_UTF8 * style.byte_order_mark + header)
        for chunk in ready:
            data, count = chunk.data, chunk.notes[2]
            if not chunk.settled:
                values = pickle.loads(data)
                data, count = _delimit((values.get(name, [None] * chunk.count) for name in columns), style, marking)
            file.write(data)
            marked += count
    if marked:
        note(f"Marked {marked:,} CSV cell{'s' * (marked > 1)} with a leading ' so that no spreadsheet runs a formula")
