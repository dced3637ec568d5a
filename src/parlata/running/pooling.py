"""Gathering the rows of each author or document, on disk so that the input may be of any size."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, count, groupby
from typing import Any, NamedTuple

from parlata.batching import gather
from parlata.errors import ParlataError
from parlata.formats.cells import to_text
from parlata.formats.columns import cell_at, find_column, leaves, require_column
from parlata.formats.writers.chunks import Batch
from parlata.locating.guess import Guess

BATCH_CHARACTERS = 200_000
Pool = Callable[[Iterable[str]], Guess]


class Group(NamedTuple):
    value: Any
    rows: int
    sample: str  # its longest text, or one of them
    members: list[str] | Guess  # its texts or, if they are more than a batch, their answer


def pool_batches(batches: Iterable[Batch], by: str, pool: Pool) -> Iterator[tuple[Batch, list[list[str] | Guess]]]:
    """A row for each value of a column, in order of first appearance, and the members of each."""
    counted = "row_count" if by == "rows" else "rows"
    batches = iter(batches)
    opening, first = next(batches), 1
    for groups in gather(_groups(chain([opening], batches), by, pool), _size, BATCH_CHARACTERS):
        rows = [{by: group.value, counted: group.rows} for group in groups]
        numbers = list(range(first, first + len(rows)))
        samples = [group.sample for group in groups]
        batch = Batch("The pooled table", [by, counted], rows, numbers, samples, numbers, True, by, opening.style)
        yield batch, [group.members for group in groups]
        first += len(rows)


def _size(group: Group) -> int:
    return sum(map(len, group.members)) + group.rows if isinstance(group.members, list) else len(group.sample)


def _groups(batches: Iterable[Batch], by: str, pool: Pool) -> Iterator[Group]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file
            database.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, key, value, text)")
            numbers = count()
            for batch in batches:
                database.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", _keyed(batch, by, numbers))
            ordered = database.execute(
                "SELECT min(number) OVER (PARTITION BY key) AS first, value, text FROM texts ORDER BY first, number"
            )
            for _, members in groupby(ordered, lambda member: member[0]):
                yield _group(members, pool)
    except sqlite3.OperationalError as error:
        raise ParlataError(f"Cannot pool the rows ({error}): point TMPDIR at a folder with room") from error


def _keyed(batch: Batch, by: str, numbers: Iterator[int]) -> Iterator[tuple[int, str | int, bytes, str]]:
    if not batch.rows:
        return
    names = list(dict.fromkeys([*batch.columns, *(name for row in batch.rows if "." in by for name, _ in leaves(row))]))
    column = require_column(names, "", batch.table, by, "--by") if batch.numbers[0] == 1 else find_column(names, "", by)
    for row, text, number in zip(batch.rows, batch.texts, numbers, strict=False):
        value = cell_at(row, column or by)
        # Rows with no value have nothing in common, so each stays alone.
        yield number, to_text(value).strip() or number, pickle.dumps(value), text


def _group(members: Iterator[tuple[int, bytes, str]], pool: Pool) -> Group:
    _, value, text = next(members)
    others, texts, size = (text for _, _, text in members), [text], len(text)
    while size <= BATCH_CHARACTERS and (following := next(others, None)) is not None:
        texts.append(following)
        size += len(following) + 1
    if size <= BATCH_CHARACTERS:
        return Group(pickle.loads(value), len(texts), max(texts, key=len), texts)
    rows = count()
    guess = pool(text for text, _ in zip(chain(texts, others), rows, strict=False))
    return Group(pickle.loads(value), next(rows), max(texts, key=len), guess)
