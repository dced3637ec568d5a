"""Locating the rows of files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from parlata.errors import InputError
from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions
from parlata.formats.writers import get_writer
from parlata.formats.writers.chunks import Batch, Chunk
from parlata.locating.guess import COLUMNS, Guess, Reason
from parlata.locating.locator import Locator
from parlata.running.job import Job, read_batches
from parlata.running.rows import Lines, file_batches, joined

BATCH_BYTES = 400_000
LEAST_PROBABILITY = 0.01  # of a region that is worth listing


@dataclass(frozen=True)
class Options:
    """The options of `parlata locate`."""

    reading: ReadOptions = ReadOptions()
    always: bool = False
    prefix: str = "pred_"
    explain: bool = False
    plain_csv: bool = False
    name_files: bool = False  # add a column with each row's file


def locate_files(
    locator: Locator,
    paths: Sequence[Path],
    file: BinaryIO,
    form: str,
    options: Options | None = None,
) -> None:
    """Write each row of some files with its answer, in this process."""
    job = locate_job(locator, form, options or Options(), alone=len(paths) == 1)
    job.write(map(job.work, read_batches(job, paths)), file)


def locate_job(locator: Locator, form: str, options: Options, alone: bool, pooled: bool = False) -> Job:
    """`alone`: the output comes from one file. `pooled`: the batches are those of running.pooling."""
    options = replace(
        options,
        reading=options.reading._replace(as_arrow=form == "parquet" and not pooled),
        always=options.always or form.startswith("geolingit"),
        explain=options.explain or form == "table",
    )
    writer = get_writer(form, options.plain_csv)
    work = partial(_pool if pooled else _locate, locator, options, writer.encode)
    return Job(partial(_read, options, alone, pooled), work, writer.write, options.reading.encoding)


def unless_blank(texts: Iterable[str], guesses: Iterable[Guess]) -> Iterator[Guess]:
    """A row with no text gets no answer, even when the locator was told always to give one."""
    for text, guess in zip(texts, guesses, strict=True):
        yield guess if text.strip() else Guess(reason=Reason.NO_WORDS)


def _read(options: Options, alone: bool, pooled: bool, sources: Iterable[Input]) -> Iterator[Batch | Lines]:
    batches = file_batches(options.reading, BATCH_BYTES, alone, options.name_files, not pooled, sources)
    return batches if pooled or alone else joined(batches, BATCH_BYTES)


def _locate(locator: Locator, options: Options, encode: Callable[[Batch], Chunk], read: Batch | Lines) -> Chunk:
    batch = read.as_rows() if isinstance(read, Lines) else read
    return encode(_answered(batch, locator.pipe(batch.texts, options.always), options))


def _pool(
    locator: Locator, options: Options, encode: Callable[[Batch], Chunk], groups: tuple[Batch, list[list[str] | Guess]]
) -> Chunk:
    """A group that was too large to hold comes with its guess."""
    batch, members = groups
    found = iter(locator.engine.pool_each([texts for texts in members if isinstance(texts, list)], options.always))
    guesses = [own if isinstance(own, Guess) else next(found) for own in members]
    return encode(_answered(batch, guesses, options, pooled=True))


def _answered(batch: Batch, guesses: Iterable[Guess], options: Options, pooled: bool = False) -> Batch:
    prefix = options.prefix
    answers = [
        prefix + name for name in (*COLUMNS, *["dialect_texts"] * pooled, *["reason", "regions"] * options.explain)
    ]
    if taken := [name for name in answers if name in batch.columns]:
        raise InputError(f"{batch.table} already has a column {taken[0]!r}: give the answers another --prefix")
    for row, guess in zip(batch.rows, unless_blank(batch.texts, guesses), strict=True):
        row |= guess.to_dict(prefix)
        if pooled:
            row[prefix + "dialect_texts"] = guess.dialect_texts or 0
        if options.explain:
            row |= _explanation(guess, prefix)
    return replace(batch, prefix=prefix, answers=answers)


def _explanation(guess: Guess, prefix: str) -> dict[str, Any]:
    if guess.reason:
        return {prefix + "reason": str(guess.reason), prefix + "regions": None}
    regions = [{"region": name, "probability": round(p, 3)} for name, p in guess.regions if p >= LEAST_PROBABILITY]
    return {prefix + "reason": None, prefix + "regions": regions}
