"""Reading Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import openpyxl
from openpyxl.utils.escape import unescape

from parlata.errors import InputError
from parlata.formats.readers.grid import Record, grid_table
from parlata.formats.readers.table import ReadOptions, Table

_PADDED = re.compile("00+")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except (BadZipFile, ZlibError, EOFError, OSError, SyntaxError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be read as xlsx ({error!r:.100}): save it again as xlsx") from error


def read_xlsx(file: IO[bytes], name: str, options: ReadOptions) -> list[Table]:
    """A table for each sheet."""
    with _reading(name):
        sheets = openpyxl.load_workbook(file, read_only=True).worksheets
    return [
        replace(
            grid_table(name, _records(file, sheet, name), options, sheet=True),
            sheet=sheet.title,
            hidden=sheet.sheet_state != "visible",
        )
        for sheet in sheets
    ]


def _records(file: IO[bytes], sheet: Any, name: str) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the sheet short
    results = _results(file, sheet.title)
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _reading(name):
            line, cells = next(rows, (0, ()))
            values = [_value(cell) for cell in cells]
            if formulas := [i for i, cell in enumerate(cells) if cell.data_type == "f"]:
                saved = next(row for number, row in results if number == line)
                for i in formulas:
                    # One that was never calculated is a text such as "=) ciao", saved by a script.
                    if saved[i].value is not None or saved[i].data_type == "str":
                        values[i] = _value(saved[i])
        if not line:
            return
        yield line, values


def _results(file: IO[bytes], title: str) -> Iterator[tuple[int, Any]]:
    """The sheet again with each formula's saved result, opened only if a formula is met."""
    sheet = openpyxl.load_workbook(file, read_only=True, data_only=True)[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.iter_rows(), 1)


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _unescape(value) if "_x" in value else value
    if type(value) is int and _PADDED.fullmatch(cell.number_format or ""):  # 7 shown as 007
        return str(value).zfill(len(cell.number_format))
    return value


def _unescape(text: str) -> str:
    """Undo escapes such as _x000D_, of which an emoji takes two."""
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
