"""A corpus's words from files: what `parlata tag` wrote is read back, and anything else is tagged."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from parlata.corpus.tagged import Columns, read_file, selected
from parlata.corpus.words import Words
from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions
from parlata.running.job import Progress, read_files
from parlata.running.metadata import Keeper
from parlata.running.passages import PassageReader, batched, input_format
from parlata.running.workers import map_batches

if TYPE_CHECKING:
    from parlata.tagging.tagger import Tagger


def read_words(
    paths: list[Path],
    reading: ReadOptions,
    open_tagger: "Callable[[], Tagger]",
    columns: Columns,
    jobs: int | None,
    progress: Progress | None,
) -> Iterator[pa.Table]:
    """`columns` chooses among a table's. No tagger is opened until some text needs one."""
    reader = PassageReader(reading, Keeper(None))

    def items(sources: Iterable[Input]) -> Iterator[Any]:
        for source in sources:
            yield from read_file(source, input_format(source, reading), reader, columns)

    batches = read_files(lambda sources: batched(items(sources)), reading.encoding, paths, progress)
    for is_tagged, run in groupby(batches, lambda item: isinstance(item, pa.Table)):
        yield from (iter if is_tagged else partial(_tagged, open_tagger, reading.format == "lines", jobs, columns))(run)


def _tagged(
    open_tagger: "Callable[[], Tagger]",
    lines: bool,
    jobs: int | None,
    columns: Columns,
    batches: Iterable[Any],
) -> Iterator[pa.Table]:
    from parlata.formats.tagged.arrow import described_words
    from parlata.running.tag import tag_batch

    work = partial(tag_batch, open_tagger(), described_words, lines, False, False)
    with closing(map_batches(work, batches, jobs)) as tables:
        yield from (selected(table, columns) for table in tables)


def whole_texts(tables: Iterable[pa.Table]) -> Iterator[Words]:
    """Tables may be cut anywhere. The text at the edge of two is put together, so that no context is cut short."""
    held: list[pa.Table] = []
    for table in filter(len, tables):
        if held and not _continues(held[-1], table):
            yield _joined(held)
            held = []
        bounds = np.flatnonzero(Words(table).opens_text).tolist()
        first = bounds[1] if held and len(bounds) > 1 else 0
        if first:
            yield _joined([*held, table[:first]])
            held = []
        if first < bounds[-1]:
            yield Words(table[first : bounds[-1]])
        held.append(table[bounds[-1] :])
    if held:
        yield _joined(held)


def _continues(one: pa.Table, other: pa.Table) -> bool:
    return one.schema == other.schema and not _joined([one[-1:], other[:1]]).opens_text[1]


def _joined(tables: list[pa.Table]) -> Words:
    return Words(pa.concat_tables(tables))
