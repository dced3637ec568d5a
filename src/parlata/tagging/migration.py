"""Opening the taggers that earlier releases saved."""

from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from parlata.storage import FORMAT_VERSION, Model
from parlata.tagging.context import LAYOUTS
from parlata.tagging.stored import Edit, Pattern, pattern_arrays
from parlata.tagging.vest.trigrams import bigram_rows


def upgraded(model: Model) -> Model:
    """Return a tagger in today's format."""
    if model.format == FORMAT_VERSION:
        return model
    tables, arrays = dict(model.tables), dict(model.arrays)
    arrays |= pattern_arrays(_pattern(*orjson.loads(text)) for text in tables.pop("patterns"))
    if model.engine == "network":
        tables |= {"features": tables.pop("clues"), "respelling_penalty": 0}
        gaps = arrays.pop("gaps")  # its layouts did not tell one way of typing from another
        arrays["layouts"] = np.tile(gaps, (LAYOUTS // len(gaps), 1))
    else:
        table = arrays.pop("trigrams")
        arrays["trigram_changes"] = table - bigram_rows(arrays["trigram_rows"], table)
    return replace(model, tables=tables, arrays=arrays, format=FORMAT_VERSION)


def _pattern(words: list[list[Any]], step: Any, tag: str) -> Pattern:
    """Format 1 had a word's tags as CoNLL-U cells."""
    rows = ((*_edit(*form), *_edit(*lemma), *tags.removesuffix("_").split("\t")) for form, lemma, tags in words)
    return tuple(rows), step, tag


def _edit(lower: bool, letters: int | None, add: str) -> Edit:
    """Format 1 counted the letters to cut, with None for all."""
    return lower, 0 if letters is None else -letters or None, add
