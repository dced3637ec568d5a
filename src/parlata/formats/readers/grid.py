"""From the cells of a CSV file or a sheet to a table: finding its header, and naming each row's cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import Any

from parlata.errors import InputError
from parlata.formats.columns import ROLES, Row, column_key, distinct
from parlata.formats.readers.table import ReadOptions, Table, peek

Record = tuple[int, list[Any]]  # the line where a row starts, and its cells
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_DETAIL = re.compile(r"^\d+$|\d{4}|\d[/:]\d|:$")  # a count, a date or a label


def filled(cells: Iterable[Any]) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def roles(names: Iterable[str], wanted: str | None) -> set[str]:
    """The roles that some names stand for. Where the user named the text column, no other name is the text's."""
    keys = {column_key(name[:500]) for name in names}
    found = {ROLES.get(key.rpartition(".")[2], "") for key in keys} - {"", "text" if wanted else ""}
    return found | {"text"} if wanted and column_key(wanted[:500]) in keys else found


def find_header(grid: Sequence[list[Any]], wanted: str | None) -> int:
    """Which of a table's first rows is its header: the first that is no title, unless another plainly is."""
    rows = {at: cells for at, row in enumerate(grid) if (cells := filled(row))}
    width = max(map(len, rows.values()), default=0)
    body = next((at for at, cells in rows.items() if not _is_title(cells, width)), len(grid))
    above = [at for at in rows if at < body]
    if body == len(grid):
        first = max(above, key=lambda at: len(rows[at]) > 1 or not filled(grid[at][:1]), default=0)
    else:  # a row with a number is data, so the header above it has unnamed columns
        first = above[-1] if above and any(map(_NUMBER.fullmatch, rows[body])) else body
    for at in [first, *rows] if rows else ():
        found = roles(rows[at], wanted)
        # A cell of data may read "post" or "testo" too, so one name counts only above the rows of data.
        plain = at < body and not {"text", "testo"}.isdisjoint(map(column_key, rows[at]))
        if "text" in found and (at == first or wanted or len(found) > 1 or plain):
            return at
    return first


def _is_title(cells: list[str], width: int) -> bool:
    """One cell, at most half of the columns, or a pair such as a label and a date."""
    return len(cells) <= max(1, width / 2) or (len(cells) == 2 and any(map(_DETAIL.search, cells)))


def grid_table(name: str, records: Iterator[Record], options: ReadOptions, sheet: bool = False) -> Table:
    """A sheet's rows may have any length, since its cells cannot slip into the next column."""
    start = options.header_row or 1
    top, records = peek(dropwhile(lambda record: record[0] < start or not filled(record[1]), records))
    if not top:
        if start > 1 and not sheet:
            raise InputError(f"{name} ends before line {start}: give a lower --header-row")
        return Table(name, [], iter([]))
    at = find_header([cells for _, cells in top], options.column) if options.header_row is None else 0
    line, cells = top[at]
    width = max(len(row) for _, row in top[at:]) if sheet else len(cells)
    if options.header_row == 0:
        line, names = 0, [str(number + 1) for number in range(width)]
    else:
        names = ["" if cell is None else str(cell).strip() for cell in cells] + [""] * (width - len(cells))
    used = max(i + 1 for _, row in top[at:] for i, cell in enumerate(row[:width]) if filled([cell]))
    rows = _rows(dropwhile(lambda record: record[0] <= line, records), names, used, name, sheet)
    remark = f"the header is on line {line}; what stands above it is left out" if at else ""
    return Table(name, distinct(names)[:used], rows, sheet or used < width, header_line=line, remark=remark)


def _rows(records: Iterable[Record], names: list[str], used: int, name: str, sheet: bool) -> Iterator[tuple[int, Row]]:
    """The first rows fill `used` columns. An unnamed one beyond those starts where it is first filled."""
    columns, gap = distinct(names)[:used], [None] * used
    named = max((at + 1 for at, title in enumerate(names) if title), default=0)
    for line, cells in records:
        opens = cells and type(cells[0]) is str and cells[0].strip()  # true of most rows, and quick
        if not (opens or filled(cells) or (used == 1 and cells == [""])):
            continue
        late = len(cells) > used and filled(cells[used:])
        if not sheet and (len(cells) < used or (len(cells) > len(names) and filled(cells[named:]))):
            raise InputError(
                f"{name}, line {line}: {len(cells)} cell{'s' * (len(cells) > 1)} where the header has {used}: "
                "give each row every column, and quote a cell that holds the separator or a line break"
            )
        row = dict(zip(columns, chain(cells, gap) if sheet else cells, strict=False))
        if late:
            beyond = zip(distinct(names + [""] * (len(cells) - len(names)))[used:], cells[used:], strict=False)
            row |= {column: cell for column, cell in beyond if filled([cell])}
        yield line, row
