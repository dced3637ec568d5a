"""Single cells: as text, as JSON, and marked so that a spreadsheet does not run them."""

import json
import re
from base64 import b64encode
from collections.abc import Container, Sequence
from typing import Any

import orjson

_AS_JSON, _AS_PRINTED = {bool, list, tuple, dict}, {str, int, float}
# A text that already opens with apostrophes gets one more, so that taking one off always restores it.
_FORMULA = re.compile(r"'*+\s*+(?![+-](?:\d[\d.,]*+|[.,]\d++)(?:[eE][+-]?\d++)?\Z)[=+\-@]", re.ASCII)
_WIDEST = 80  # characters, past which a cell does not widen its column
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def escaped(text: str) -> str:
    """Keep a name on one line and in one cell, and a text from driving the terminal."""
    return text if text.isprintable() else _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def aligned(rows: Sequence[Sequence[str]], to_right: Container[int] = ()) -> list[str]:
    """Lines for people to read, with the columns set to the left but for those `to_right`."""
    columns = []
    for number, column in enumerate(zip(*rows, strict=True)):
        cells = list(map(escaped, column))
        width = min(_WIDEST, max(map(len, cells)))
        columns.append([cell.rjust(width) if number in to_right else cell.ljust(width) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def may_be_formula(first: str) -> bool:
    """Whether a cell that opens with this character could need a mark."""
    return _FORMULA.match(first + "=") is not None and first != ""


def mark(cell: str) -> str:
    """Put an apostrophe before a CSV cell that would be taken for a formula. A number is left as it is."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unmark(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def to_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, default=_plain)
    except TypeError:  # an integer of more than 64 bits, or very deep nesting
        return json.dumps(value, default=_plain, ensure_ascii=False, separators=(",", ":")).encode()


def to_text(value: Any) -> str:
    """A cell for a format that has only text: lists and objects as JSON, dates in ISO form."""
    if value is None:
        return ""
    if type(value) in _AS_JSON:
        return to_json(value).decode()
    return str(value) if type(value) in _AS_PRINTED else _plain(value)


def _plain(value: Any) -> str:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
