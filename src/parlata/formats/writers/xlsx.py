"""Writing Excel workbooks, in which a text is always a text."""

import math
import pickle
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from parlata.errors import InputError
from parlata.formats.cells import to_text
from parlata.formats.writers.chunks import Batch, Chunk, spooled

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1_048_576, 16_384, 32_767
_REMEDY = "write CSV, JSON Lines or Parquet instead"
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}


def encode_xlsx(batch: Batch) -> Chunk:
    rows = [
        {name: _cell(value, where) for name, value in row.items() if value is not None}
        for line, row in zip(batch.lines, batch.rows, strict=True)
        for where in [f"{row.get('source_file', batch.table)}, line {line}"]
    ]
    return Chunk.of(batch, pickle.dumps(rows))


def _cell(value: Any, where: str) -> Any:
    """The value if Excel can hold it as it is, or else its text."""
    kind = type(value)
    if kind is bool or (kind is int and abs(value) < 10**15) or (kind is float and math.isfinite(value)):
        return value
    if kind in _TIME_FORMATS and getattr(value, "tzinfo", None) is None and getattr(value, "year", 1901) > 1900:
        return value
    text = to_text(value)
    if len(text) > MAX_CELL // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CELL:
        raise InputError(f"{where}: a cell is longer than xlsx's limit of {MAX_CELL:,} characters: {_REMEDY}")
    return text


def write_xlsx(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    with spooled(_within_limit(chunks)) as (columns, ready), TemporaryDirectory() as scratch:
        if len(columns) > MAX_COLUMNS:
            raise InputError(f"The output has more than xlsx's limit of {MAX_COLUMNS:,} columns: {_REMEDY}")
        path = Path(scratch, "book.xlsx")  # a zip file is written by seeking, which the output may not allow
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        styles = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 18)
        for at, name in enumerate(columns):
            _write_text(sheet, 0, at, _cell(name, "The header"))
        positions = {name: at for at, name in enumerate(columns)}
        for number, row in enumerate((row for chunk in ready for row in pickle.loads(chunk.data)), 1):
            for name, value in row.items():
                if isinstance(value, str):
                    _write_text(sheet, number, positions[name], value)
                else:
                    sheet.write(number, positions[name], value, styles.get(type(value)))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with path.open("rb") as finished:
            copyfileobj(finished, file)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>"):  # the library would take it for its own markup
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)


def _within_limit(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    rows = 1
    for chunk in chunks:
        rows += chunk.count
        if rows > MAX_ROWS:
            raise InputError(f"The output has more than xlsx's limit of {MAX_ROWS:,} rows: {_REMEDY}")
        yield chunk
