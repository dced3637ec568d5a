"""A column of texts in, a frame of results out, for pandas, Polars and Arrow."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa

from parlata.collector import paused
from parlata.errors import InputError
from parlata.formats.tagged import Source
from parlata.formats.tagged.arrow import word_table
from parlata.formats.tagged.words import word_owners
from parlata.formats.writers.parquet import ANSWER_TYPES
from parlata.locating.guess import COLUMNS, Guess
from parlata.locating.locator import Locator
from parlata.running.locate import unless_blank
from parlata.tagging.batch import TokenTable
from parlata.tagging.tagger import Tagger

_BATCH = 4096  # guesses, which hold their probabilities until they are dropped


def locate_column(
    column: Any, locator: Locator | None = None, always: bool = False, prefix: str = "pred_", evidence: bool = True
) -> Any:
    """A frame of the column's own library, with a row for each text. pandas keeps the column's index."""
    series = _series(column)
    texts = _texts(series)
    names = [name for name in COLUMNS if evidence or name != "evidence"]
    answers = unless_blank(texts, (locator or Locator()).pipe(texts, always))
    table = pa.concat_tables(_guess_table(answers, names) for _ in range(len(texts) // _BATCH + 1))
    return _frame(table.rename_columns([prefix + name for name in names]), series, np.arange(len(texts)))


def tag_column(column: Any, tagger: Tagger | None = None, lines: bool = False) -> Any:
    """A frame with a row for each word. `row` is its text's position in the column; pandas also repeats the index."""
    series = _series(column)
    tables, done = [], 0
    for batch in (tagger or Tagger()).batches(_texts(series) or [""], lines):
        tables.append(_word_table(batch, done))
        done += len(batch.texts)
    table = pa.concat_tables(tables)
    return _frame(table, series, table["row"].to_numpy())


def _series(column: Any) -> nw.Series:
    native = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    series = nw.from_native(native, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series):
        raise InputError(f"Expected a column, not a {type(column).__name__}: pass one such as frame['text']")
    return series


def _texts(series: nw.Series) -> list[str]:
    return ["" if missing else text for text, missing in zip(series.to_list(), series.is_null().to_list(), strict=True)]


@paused()
def _frame(table: pa.Table, series: nw.Series, rows: np.ndarray) -> Any:
    if not series.implementation.is_pandas():
        return nw.from_arrow(table, backend=series.implementation).to_native()
    return table.to_pandas().set_axis(series.to_native().index[rows])


@paused()
def _guess_table(answers: Iterator[Guess], names: list[str]) -> pa.Table:
    """The next batch of answers."""
    guesses = list(islice(answers, _BATCH))

    def values(name: str) -> list[Any]:
        return [None if name == "evidence" and guess.reason else getattr(guess, name) for guess in guesses]

    return pa.table({name: pa.array(values(name), ANSWER_TYPES[name]) for name in names})


def _word_table(batch: TokenTable, first_row: int) -> pa.Table:
    """The command's table, with a text's position for its place, and sentences and words numbered from 1."""
    table = word_table(batch, [Source("", first_row + number) for number in range(len(batch.texts))])
    first_sentences = batch.sentence_bounds.searchsorted(batch.text_bounds)[word_owners(batch)]
    places = {"row": table["row"], "sentence": batch.words["sentence"] - first_sentences + 1, "id": table["word"]}
    return pa.table(places | {name: table[name] for name in table.column_names[table.column_names.index("form") :]})
