"""A table with a row for each word. Its columns are coded, so that each distinct value is handled once."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from parlata.formats.tagged.source import Source, token_spans
from parlata.lexicon.reading import Entry
from parlata.tagging.batch import TokenTable
from parlata.tagging.writing import reading_forms

# No metadata may take these names, in any format.
COLUMNS = (
    *("file", "row", "id", "sentence", "word", *Entry._fields, "start", "end", "confidence", "standard"),
    *("reason", "readings", "origin", "nonstandard", "norm", "token", "head", "deprel"),
)


class Coded(NamedTuple):
    """A column of text: `values[codes]`. Values may repeat."""

    values: Sequence[str | None]
    codes: np.ndarray


def coded(values: Iterable[Any]) -> Coded:
    numbers: dict[Any, int] = {}
    codes = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
    return Coded(list(numbers), codes)


def word_owners(batch: TokenTable) -> np.ndarray:
    """The number of each word's text."""
    return batch.tokens["text"][batch.words["token"]]


def word_columns(batch: TokenTable, sources: Sequence[Source], explain: bool = False) -> dict[str, Coded | np.ndarray]:
    """In the order of COLUMNS. `sentence` is the offset at which a sentence starts."""
    tokens, entries = batch.words["token"], batch.words["entry"]
    texts, readings = word_owners(batch), batch.tokens["reading"][tokens]
    starts, ends = token_spans(batch, sources)
    cells = list(zip(*batch.entries, strict=True)) or [()] * len(Entry._fields)
    columns: dict[str, Coded | np.ndarray] = {
        "file": Coded([source.file for source in sources], texts),
        "row": np.array([source.row for source in sources], np.intp)[texts],
        "id": Coded([source.id for source in sources], texts),
        "sentence": starts[batch.sentence_bounds[batch.words["sentence"]]],
        "word": batch.words["id"],
        **{name: Coded(values, entries) for name, values in zip(Entry._fields, cells, strict=True)},
        "start": starts[tokens],
        "end": ends[tokens],
        "confidence": batch.tokens["confidence"][tokens],
        "standard": batch.standard[tokens],
    }
    if explain:
        notes = batch.tokens.get("note", ())
        columns["reason"] = Coded([note.reason for note in notes], tokens)
        columns["readings"] = Coded(["; ".join(note.listed()) for note in notes], tokens)
    if "origin" in batch.tokens:
        columns["origin"] = coded(batch.tokens["origin"][tokens].tolist())
    columns["nonstandard"] = Coded([kind or None for kind in batch.kinds], readings)
    columns |= {"norm": Coded(batch.norms, entries), "token": Coded(reading_forms(batch), readings)}
    if batch.trees:
        columns |= {"head": batch.trees["head"], "deprel": coded(batch.trees["deprel"].tolist())}
    return columns
