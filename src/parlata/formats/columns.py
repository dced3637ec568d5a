"""A table's columns, under the names that people give them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from parlata.errors import InputError

# For each role, the names that it goes by, the most telling first.
NAMES = {
    "text": (
        *("text", "testo", "full_text", "tweet_text", "testi", "texts", "sentence", "frase", "tweet", "post"),
        *("message", "messaggio", "comment", "commento", "content", "contenuto", "body"),
    ),
    "id": ("id", "id_str", "tweet_id", "post_id", "sent_id", "doc_id", "identificativo"),
    "region": ("region", "regione"),
    "latitude": ("latitude", "latitudine", "lat"),
    "longitude": ("longitude", "longitudine", "lon", "lng", "long"),
    "place": ("place", "comune", "town", "city", "citta", "localita", "luogo"),
}
ROLES = {name: role for role, names in NAMES.items() for name in names}
Row = dict[str, Any]


@lru_cache(4096)
def column_key(name: str) -> str:
    """A name without its case, accents, spacing, or the number that a repeat gets."""
    bare = re.sub(r"[\u0300-\u036f\ufeff]|\.\d+$", "", unicodedata.normalize("NFKD", name.casefold()))
    return "_".join(bare.split())


def find_column(columns: Iterable[str], role: str, wanted: str | None = None) -> str | None:
    """The column that the user named, or else the one that plays a role. Of repeats, the first."""
    columns = list(columns)
    keys = {column_key(column): column for column in reversed(columns)}
    names = NAMES[role] if wanted is None else [column_key(wanted)]
    return wanted if wanted in columns else next((keys[name] for name in names if name in keys), None)


def require_column(columns: Sequence[str], role: str, table: str, wanted: str | None, option: str) -> str:
    """Like find_column, but a missing column is an error that points to an option."""
    if (found := find_column(columns, role, wanted)) is None:
        missing = f"{role} column" if wanted is None else f"column {wanted!r}"
        raise InputError(f"{table} has no {missing}: its columns are {listed(columns)}; name one with {option}")
    return found


def listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20])


def distinct(names: Sequence[str]) -> list[str]:
    """Number repeated names as pandas does, so that no column hides another."""
    taken, repeats, result = set(names), dict[str, int](), []
    for name in names:
        unique = name
        while name in repeats and unique in taken:
            repeats[name] += 1
            unique = f"{name}.{repeats[name]}"
        repeats.setdefault(name, 0)
        taken.add(unique)
        result.append(unique)
    return result


def leaves(row: Row, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A row's cells, with the fields of nested objects under names such as user.id."""
    for name, cell in row.items():
        yield from leaves(cell, f"{prefix}{name}.") if type(cell) is dict else [(prefix + name, cell)]


def cell_at(row: Row, path: str) -> Any:
    """The cell that `leaves` gives under a name, or None."""
    if path in row:
        return row[path]
    outer, _, inner = path.partition(".")
    return cell_at(row[outer], inner) if type(row.get(outer)) is dict else None
