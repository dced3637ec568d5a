"""Reading JSON Lines, and JSON documents: arrays, GeoJSON and the exports of social networks."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from parlata.errors import InputError
from parlata.formats.columns import Row, find_column
from parlata.formats.files import Input
from parlata.formats.readers.table import Table, peek

DOCUMENT_LIMIT = 200_000_000  # characters
DEPTH_LIMIT = 100
ASSIGNMENT = r"(?:window\.[\w.]++\s*+=)?+\s*+"  # Twitter's archive makes a script of each file
# orjson would round integers of more than 64 bits. NaN and Infinity are not JSON, and could not be written again.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# Half of an emoji, as exports leave when they cut a post short, is no character and cannot be written again.
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_HALVES = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_BEFORE_VALUE = re.compile(rf"[\s;]*+{ASSIGNMENT}")


def read_jsonl(source: Input) -> Table:
    values = ((n, value) for n, line in enumerate(source.lines(), 1) for value in _parse(line, source.name, n))
    return _table(source.name, values)


def read_json(source: Input) -> list[Table]:
    """A table for each list of rows in a document, which is read whole."""
    text = ""
    for block in source.blocks():
        text += block
        if len(text) > DOCUMENT_LIMIT:
            raise InputError(f"{source.name} has over {DOCUMENT_LIMIT:,} characters: use JSON Lines at this size")
    lists: dict[str, list[Any]] = {}
    for value in _parse(text, source.name, 1):
        for path, rows in list(_lists(value, "")) or [("", [value])]:
            lists.setdefault(path, []).extend(rows)
    chats = {path: rows for path, rows in lists.items() if path.rpartition(".")[2] == "messages"}
    return [_table(source.name, enumerate(rows, 1), path) for path, rows in (chats or lists).items()]


def _parse(text: str, name: str, line: int) -> list[Any]:
    """The values in a text, one after another."""
    if _SURROGATE.search(text):
        text = _HALVES.sub(lambda match: match[1] or "\ufffd", text)
    values, at = [], 0
    try:
        while (at := _BEFORE_VALUE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = _DECODER.raw_decode(text, at)
            values.append(value)
        level = values if text.count("[") + text.count("{") > DEPTH_LIMIT else []
        for _ in range(DEPTH_LIMIT if level else 0):
            level = [x for v in level if type(v) in (list, dict) for x in (v.values() if type(v) is dict else v)]
        if level:
            raise RecursionError
    except RecursionError as error:
        raise InputError(f"{name}, line {line}: JSON nested over {DEPTH_LIMIT} deep: flatten it") from error
    except ValueError as error:
        line += text.rstrip().count("\n", 0, getattr(error, "pos", 0))
        raise InputError(f"{name}, line {line}: not JSON ({getattr(error, 'msg', error)}): export it again") from error
    return values


def _lists(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """The lists of rows in a value, under the keys that lead to them."""
    if type(value) is list and any(type(item) is dict and type(item.get("messages")) is list for item in value):
        for chat in value:
            for inner, rows in _lists(chat, path):
                yield inner, [{"chat": chat.get("name")} | row if type(row) is dict else row for row in rows]
    elif type(value) is list and (not path or all(type(item) in (dict, str) for item in value[:1])):
        yield path, list(map(_message, value)) if path.endswith("messages") else value
    elif (
        type(value) is dict
        and value.get("type") != "Feature"
        and type(value.get(find_column(value, "text"))) is not str
    ):
        for key, inner in value.items():
            yield from _lists(inner, f"{path}.{key}" if path else key)


def _message(row: Any) -> Any:
    if type(row) is dict and type(parts := row.get("text")) is list:  # Telegram cuts a text at each link or style
        text = "".join(str(part.get("text", "") if type(part) is dict else part) for part in parts)
        return row | {"text": text, "text_entities": row.get("text_entities", parts)}
    if type(row) is dict and "sender_name" in row:  # Meta's exports escape each byte of UTF-8 as a character
        with suppress(ValueError):
            return json.loads(json.dumps(row, ensure_ascii=False).encode("latin-1"))
    return row


def _table(name: str, values: Iterator[tuple[int, Any]], path: str | None = None) -> Table:
    top, rows = peek((number, _row(value, f"{name}, line {number}")) for number, value in values)
    return Table(name, list(dict.fromkeys(chain(*(row for _, row in top)))), rows, ragged=True, sheet=path)


def _row(value: Any, where: str) -> Row:
    if type(value) is dict:
        return (
            _feature(value, where)
            if "geometry" in value and ("properties" in value or value.get("type") == "Feature")
            else value
        )
    if value is None or type(value) is str:
        return {"text": value}
    raise InputError(f"{where}: a row is neither an object nor a text: export the rows as objects")


def _feature(feature: Row, where: str) -> Row:
    """A GeoJSON feature's properties, with its id and its geometry."""
    try:
        row, geometry = dict(feature.get("properties") or {}), feature["geometry"] or {}
        point = list(geometry["coordinates"]) if geometry.get("type") == "Point" else None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{where}: not a GeoJSON feature ({error!r}): export it again") from error
    if "id" in feature and feature["id"] != row.get(own := find_column(row, "id") or ""):
        row["feature_id" if own else "id"] = feature["id"]
    held = [[row[key], row.get(key.removesuffix("longitude") + "latitude")] for key in row if key.endswith("longitude")]
    if point and point not in held and not (find_column(row, "latitude") or find_column(row, "longitude")):
        held = [point[:2]]
        row |= zip(["longitude", "latitude"], point, strict=False)
    if geometry and point != [] and point not in held:
        row["source_geometry"] = geometry
    return row
