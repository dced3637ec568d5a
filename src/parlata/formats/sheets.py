"""Which sheets of a workbook, or lists of a JSON document, hold the texts."""

import re
from dataclasses import replace
from itertools import combinations

from parlata.errors import InputError
from parlata.formats.columns import ROLES, column_key, listed
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.texts import text_columns
from parlata.progress import note

_NOTES = re.compile(r"legend|leggimi|readme|note|info|istruzioni|codebook|riepilogo|riassunto|sintesi|summary|statist")


def choose_sheets(name: str, sheets: list[Table], options: ReadOptions) -> list[Table]:
    """The sheets that were asked for, or else the visible ones that have texts, if they are laid out alike."""
    if sheets and sheets[0].sheet is None:  # a format with no sheets
        return sheets
    filled = [sheet for sheet in sheets if sheet.columns]
    if options.sheets:
        chosen = [_named(name, sheets, title) for title in dict.fromkeys(options.sheets)]
    else:
        visible = [sheet for sheet in filled if not sheet.hidden]
        chosen = [sheet for sheet in visible if text_columns(sheet, options.column)] or visible[:1]
        chosen = [sheet for sheet in chosen if not _NOTES.match(column_key(sheet.sheet or ""))] or chosen
        if not all(_are_alike(*pair) for pair in combinations(chosen, 2)):
            raise InputError(
                f"{name} has texts in {_titles(chosen)}, with different columns: name those to read with --sheet"
            )
        if left := [sheet for sheet in filled if all(sheet is not other for other in chosen)]:
            hidden = f" (hidden: {_titles([sheet for sheet in left if sheet.hidden])})" * any(s.hidden for s in left)
            note(f"{name}: left out {_titles(left)}{hidden}; --sheet names what to read")
    if len(chosen) > 1:
        return [replace(sheet, name=f"{name}[{sheet.sheet}]", merged=True) for sheet in chosen]
    return chosen or [Table(name, [], iter([]))]


def _named(name: str, sheets: list[Table], title: str) -> Table:
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    found = (numbered | {(sheet.sheet or "").strip().casefold(): sheet for sheet in sheets}).get(
        title.strip().casefold()
    )
    if found is None:
        raise InputError(f"{name} has no sheet {title!r}: give --sheet one of {_titles(sheets)}")
    return found


def _are_alike(*pair: Table) -> bool:
    """Whether most of the narrower table's columns are in the other."""
    one, other = ({ROLES.get(key, key) for key in map(column_key, table.columns)} for table in pair)
    return 2 * len(one & other) > min(len(one), len(other))


def _titles(sheets: list[Table]) -> str:
    return listed([sheet.sheet or "" for sheet in sheets])
