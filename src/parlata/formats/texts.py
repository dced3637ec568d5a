"""Which of a table's columns holds the texts, and each row's text."""

import math
import re
from collections.abc import Iterator
from typing import Any

from parlata.errors import InputError
from parlata.formats.cells import to_text
from parlata.formats.columns import NAMES, Row, cell_at, column_key, find_column, listed
from parlata.formats.readers.table import Table
from parlata.progress import note
from parlata.text.decoding import ROW_LIMIT

_WORDLESS = re.compile(r"\s*+(?:(?:https?://|www\.)\S++|[-+.,:/_%\d\s]*+|true|false|nan)\s*+", re.IGNORECASE)
_TWEET = ("extended_tweet.full_text", "full_text", "text")  # where a tweet may have its text, the uncut ones first


def _named_as_texts(table: Table) -> list[str]:
    """The outermost columns that have a text's name, the most telling first, less a `text` beside a `full_text`."""
    paths = {name: column_key(name).split(".") for name in table.samples}
    paths = {name: path for name, path in paths.items() if path[-1] in NAMES["text"]}
    depth = min(map(len, paths.values()), default=0)
    cut = [[*path[:-1], "text"] for path in paths.values() if path[-1] == "full_text"]
    named = [name for name, path in paths.items() if len(path) == depth and path not in cut]
    return sorted(named, key=lambda name: NAMES["text"].index(paths[name][-1]))


def text_columns(table: Table, wanted: str | None = None) -> list[str]:
    """The columns that could hold the texts. Links and numbers do not, and columns that are alike count once."""
    if wanted is not None:
        return [found] if (found := find_column(table.samples, "text", wanted)) is not None else []
    named = {tuple(map(to_text, table.samples[name])): name for name in reversed(_named_as_texts(table))}
    worded = [name for cells, name in reversed(named.items()) if not all(map(_WORDLESS.fullmatch, cells))]
    plain = [name for cells, name in named.items() if not any(cells) or column_key(name) in ("text", "testo")]
    return worded or plain[-1:]


def with_texts(table: Table, wanted: str | None = None) -> Iterator[tuple[int, Row, str]]:
    """Each row with its line and its text, which is empty where it is missing."""
    column = _text_column(table, wanted)
    dot, tweet = "." in column, _tweet_paths(table, column, wanted)
    for line, row in table.numbered:
        cell = row.get(column)
        if len(tweet) > 1:
            cell = next(filter(None, (cell_at(row, path) for path in tweet)), cell)
        if cell is None and column not in row:  # it is nested, or this row has another name for it
            cell = cell_at(row, column if dot else find_column(row, "text", wanted) or column)
        text = cell if type(cell) is str else _as_text(cell, f"{table.name}, line {line}")
        if len(text) > ROW_LIMIT:
            raise InputError(f"{table.name}, line {line}: a text of over {ROW_LIMIT:,} characters: split it up")
        yield line, row, text


def text_paths(table: Table, wanted: str | None = None) -> list[str]:
    """The columns that `with_texts` reads."""
    return [path for column in text_columns(table, wanted) for path in (column, *_tweet_paths(table, column, wanted))]


def _tweet_paths(table: Table, column: str, wanted: str | None) -> list[str]:
    outer, dot, last = column.rpartition(".")
    paths = [outer + dot + name for name in _TWEET] if wanted is None and last in _TWEET else []
    return [path for path in paths if table.ragged or path in table.samples]


def _text_column(table: Table, wanted: str | None) -> str:
    found = text_columns(table, wanted)
    if len(found) > 1:
        raise InputError(f"{table.name} has several columns of texts, {listed(found)}: name one with --column")
    if not found:
        missing = "text column" if wanted is None else f"column {wanted!r}"
        header = f", or use --header-row if line {table.header_line} is not the header" if table.header_line else ""
        columns = listed(list(table.samples))
        raise InputError(f"{table.name} has no {missing}: its columns are {columns}; name one with --column{header}")
    if wanted is None and len(_named_as_texts(table)) > 1:
        note(f"{table.name}: the texts are read from {found[0]!r}; --column names another column")
    return found[0]


def _as_text(cell: Any, where: str) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict):
        raise InputError(f"{where}: the text is a list or an object: name another --column")
    try:
        return cell.decode() if isinstance(cell, bytes) else str(cell)
    except UnicodeDecodeError as error:
        raise InputError(f"{where}: the text is not UTF-8: export it as a string") from error
