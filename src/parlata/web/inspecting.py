"""A first look at an upload: its sheets, header, columns and rows, for the visitor to check."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count
from typing import Any, BinaryIO

from parlata.errors import InputError
from parlata.formats.cells import to_text
from parlata.formats.files import DOCUMENTS, Input
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.sheets import choose_sheets
from parlata.formats.tables import detect_format, open_sheets
from parlata.formats.texts import text_columns
from parlata.locating.guess import COLUMNS
from parlata.web.worker import report

PREVIEW_ROWS, SAMPLE_CHARACTERS = 3, 280


def inspect(source: Input, reading: ReadOptions, _: BinaryIO) -> None:
    """Each report comes as soon as it is known, so that a wrong sheet or header can be corrected after an error."""
    form = detect_format(source, reading)
    with open_sheets(source, form, reading) as sheets:
        tables = _likeliest(source.name, sheets, reading)
        report(
            sheets=[sheet.sheet for sheet in sheets if sheet.sheet and sheet.columns],
            chosen=[table.sheet for table in tables],
            header=tables[0].header_line,
        )
        columns = _columns(tables, is_document=form in DOCUMENTS or form == "conllu")
        rows = enumerate((row for table in tables for row in table), 1)
        if not (first := next((number for number, row in rows if _has_text(row.values())), 0)):
            raise InputError(f"{source.name} is empty")
        report(**columns)
        report(total=first + sum(1 for _ in rows))


def _likeliest(name: str, sheets: list[Table], reading: ReadOptions) -> list[Table]:
    """The sheets that the command would read. Where it would ask, or finds no texts, the one with most words."""
    if reading.sheets or len(sheets) < 2:
        return choose_sheets(name, sheets, reading)
    with suppress(InputError):
        if all(map(text_columns, chosen := choose_sheets(name, sheets, reading))):
            return chosen
    return [max(sheets, key=lambda sheet: (not sheet.hidden, max(map(_words, sheet.samples.values()), default=0)))]


def _columns(tables: list[Table], is_document: bool) -> dict[str, Any]:
    """The columns of all the tables. `named` says that each table's texts are found without naming their column."""
    samples: dict[str, list[Any]] = {}
    for table in tables:
        for name, cells in table.samples.items():
            samples.setdefault(name, []).extend(cells)
    named = all(len(text_columns(table)) == 1 for table in tables)
    wordiest = max(samples, key=lambda name: _words(samples[name]), default=None)
    offered = text_columns(tables[0]) if is_document and named else samples  # the rest is a document's metadata
    return {
        "columns": [(name, _preview(samples[name])) for name in offered],
        "column": text_columns(tables[0])[0] if named else wordiest,
        "named": named,
        "prefixes": {"locate": _free_prefix(samples, COLUMNS), "normalize": _free_prefix(samples, ["text"])},
    }


def _has_text(cells: Iterable[Any]) -> bool:
    return any(to_text(cell).strip() for cell in cells)


def _words(cells: list[Any]) -> int:
    return sum(len(cell.split()) for cell in cells if isinstance(cell, str))


def _preview(cells: list[Any]) -> list[str]:
    return [to_text(cell)[:SAMPLE_CHARACTERS] for cell in cells[:PREVIEW_ROWS]]


def _free_prefix(columns: Collection[str], added: Collection[str]) -> str:
    prefixes = (f"pred{number}_" if number > 1 else "pred_" for number in count(1))
    return next(prefix for prefix in prefixes if not any(prefix + name in columns for name in added))
