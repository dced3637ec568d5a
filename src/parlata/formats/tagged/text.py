"""Plain text made of chosen fields: lemmas for a topic model, word_TAG for a concordancer, or one unit a line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parlata.errors import InputError
from parlata.formats.tagged.source import Source
from parlata.formats.tagged.tokens import reading_values
from parlata.lexicon.reading import Entry
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.spacing import spacing
from parlata.tagging.writing import encoded, joined, reading_forms

FIELDS = ("token", *Entry._fields, "norm")


class TextLayout(NamedTuple):
    """With `token` among the fields, an item is a token as written. Otherwise it is a word."""

    fields: tuple[str, ...] = ("lemma",)
    line: str = "sentence"
    separator: str | None = None  # between an item's fields: by default _, or a tab if each item has its line

    def checked(self) -> "TextLayout":
        if unknown := [field for field in self.fields if field not in FIELDS]:
            raise InputError(f"Unknown field {unknown[0]!r}: choose among {', '.join(FIELDS)}")
        return self


def write_text(layout: TextLayout, batch: TokenTable, sources: Sequence[Source]) -> bytes:
    separator = ("\t" if layout.line == "word" else "_") if layout.separator is None else layout.separator
    if "token" in layout.fields:
        items, tokens = _units(batch, layout.fields, separator)
    else:
        cells = dict(zip(Entry._fields, zip(*batch.entries, strict=True), strict=False), norm=batch.norms)
        rows = zip(*([cell or "_" for cell in cells.get(field, ())] for field in layout.fields), strict=True)
        items, tokens = encoded(map(separator.join, rows))[batch.words["entry"]], batch.words["token"]
    gaps = np.full(len(items) + 1, b"\n" if layout.line == "word" else b" ", object)  # before each, and after the last
    gaps[0] = b""
    if layout.line == "document":  # even one with no words has its line, so that lines match a table's rows
        stops = tokens.searchsorted(batch.text_bounds[1:])[[source.closes for source in sources]]
        for stop, count in zip(*np.unique(stops, return_counts=True), strict=True):
            gaps[stop] = b"\n" * count
    else:
        is_end = np.roll(spacing(batch).opens_paragraph, -1) if layout.line == "paragraph" else batch.tokens["last"]
        gaps[tokens.searchsorted(np.flatnonzero(is_end), "right")] = b"\n\n" if layout.line == "word" else b"\n"
    return joined(gaps[:-1], items) + gaps[-1]


def _units(batch: TokenTable, fields: Sequence[str], separator: str) -> tuple[np.ndarray, np.ndarray]:
    """The items, and the last token of each. In `eagles` and `distrib`, a multiword is one item with one XPOS."""
    continues, readings = batch.tokens.get("continues"), batch.tokens["reading"]
    columns = [reading_forms(batch) if field == "token" else reading_values(batch, field, "+") for field in fields]
    if continues is not None and "xpos" in fields:
        columns[fields.index("xpos")] = [reading.words[0].xpos for reading in batch.readings]
    items = encoded(map(separator.join, zip(*columns, strict=True)))[readings]
    if continues is None:
        return items, np.arange(len(items))
    firsts, lasts = np.flatnonzero(~continues), np.flatnonzero(~np.roll(continues, -1))
    table = [objects(column) for column in columns]
    for first, last in zip(firsts[lasts > firsts], lasts[lasts > firsts], strict=True):
        own = (
            column[readings[first : first + 1 if f == "xpos" else last + 1]]
            for f, column in zip(fields, table, strict=True)
        )
        items[last] = separator.join(map("_".join, own)).encode()
    return items[lasts], lasts
