"""Texts with the places that they come from, for training, scoring and maps."""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from parlata.errors import InputError
from parlata.formats.cells import to_text
from parlata.formats.columns import Row, column_key, find_column
from parlata.formats.files import PathName, expand
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.tables import read_tables
from parlata.formats.texts import text_columns, with_texts
from parlata.locating.regions import canonical_region

_ABSENT = {"", "-", "na", "n/a", "#n/a", "#n/d", "nan", "nd", "n.d.", "n/d", "null", "none", "\\n"}
_ITALY_LATITUDES, _ITALY_LONGITUDES = (35.0, 47.5), (6.0, 19.0)
_italian_region = lru_cache(maxsize=4096)(canonical_region)


@dataclass(slots=True)
class Post:
    text: str
    region: str | None = None  # an Italian region by its usual name, any other as it is written
    latitude: float | None = None
    longitude: float | None = None
    place: str | None = None
    row: Row = field(default_factory=dict)


def read_posts(paths: Iterable[PathName], options: ReadOptions | None = None, prefix: str | None = "") -> list[Post]:
    """Read every row of some files or folders.

    With a prefix such as "pred_", the places are those that `parlata locate` answered, and the text may be missing.
    With None, they are the answers where a table has any, under any prefix, and else its own.
    A table with places but no regions takes its region from its file's name, if that is one.
    """
    named = list(map(Path, paths))
    options = (options or ReadOptions())._replace(folders=tuple(filter(Path.is_dir, named)))
    return [
        post
        for path in expand(named)
        for table in read_tables(path, options)
        if table.columns
        for post in _posts(table, options.column, prefix, _italian_region(path.name.partition(".")[0]))
    ]


def _posts(table: Table, column: str | None, prefix: str | None, file_region: str | None) -> Iterator[Post]:
    textless = prefix != "" and column is None and len(text_columns(table)) != 1
    rows = ((line, row, "") for line, row in table.numbered) if textless else with_texts(table, column)
    prefix = _answers_prefix(table.columns) if prefix is None else prefix

    @lru_cache(maxsize=256)
    def labels(columns: tuple[str, ...]) -> list[list[str]]:
        """Each label's column, with its repeats."""
        roles = ("region", "latitude", "longitude", "place")
        found = [find_column(columns, role, prefix + role if prefix else None) for role in roles]
        return [[other for other in columns if name and column_key(other) == column_key(name)] for name in found]

    for line, row, text in rows:
        names = labels(tuple(row))
        try:
            region, latitude, longitude, place = (_label(row, repeats) for repeats in names)
            region = file_region if place and not names[0] else region
            italian = region and _italian_region(region)
            point = parse_point(latitude, longitude, abroad=bool(prefix or (region and not italian)))
        except ValueError as error:
            raise InputError(f"{table.name}, line {line}: {error}") from None
        yield Post(text, italian or region, *point, place, row)


def _answers_prefix(columns: list[str]) -> str:
    prefixes = [name.removesuffix("radius_km") for name in columns if name.endswith("radius_km")]
    return next((prefix for prefix in reversed(prefixes) if prefix + "latitude" in columns), "")


def _label(row: Row, columns: list[str]) -> str | None:
    texts = {unicodedata.normalize("NFKC", to_text(row[column])).strip() for column in columns}
    if len(given := [text for text in texts if text.lower() not in _ABSENT]) > 1:
        raise ValueError(f"the columns named {columns[0]!r} disagree: rename all but one")
    return given[0] if given else None


def parse_point(latitude: str | None, longitude: str | None, abroad: bool) -> tuple[float | None, float | None]:
    """Read a pair of coordinates, or raise ValueError. Unless `abroad`, a pair that looks swapped is refused."""
    if latitude is None and longitude is None:
        return None, None
    if latitude is None or longitude is None:
        raise ValueError(f"the {'latitude' if latitude is None else 'longitude'} is missing: give both or neither")
    north, east = _degrees(latitude, "latitude", 90), _degrees(longitude, "longitude", 180)
    if north == east == 0:  # what geocoders and exports write for no place
        return None, None
    if not abroad and _in_italy(east, north):
        raise ValueError(
            f"latitude {latitude} and longitude {longitude} look swapped: "
            "exchange them or, if the place really is abroad, name its region"
        )
    return north, east


def _degrees(text: str, role: str, limit: int) -> float:
    try:
        value = float(text.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        value = math.nan
    if not abs(value) <= limit:
        cause = "is not a number" if math.isnan(value) else "is out of range"
        raise ValueError(f"{role} {text[:40]!r} {cause}: give decimal degrees from -{limit} to {limit}")
    return value


def _in_italy(north: float, east: float) -> bool:
    return _ITALY_LATITUDES[0] <= north <= _ITALY_LATITUDES[1] and _ITALY_LONGITUDES[0] <= east <= _ITALY_LONGITUDES[1]
