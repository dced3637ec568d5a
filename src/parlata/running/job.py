"""A job reads batches, works on each apart from the others, and writes the results in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from parlata.formats.files import Input, open_input

Progress = Callable[[float], None]  # called with each further number of input bytes read


class Job(NamedTuple):
    """Its parts can be pickled, and only `work` holds a model."""

    read: Callable[[Iterable[Input]], Iterable[Any]]  # small files may share a batch
    work: Callable[[Any], Any]
    write: Callable[[Iterable[Any], BinaryIO], None]
    encoding: str | None = None


def read_batches(job: Job, paths: Sequence[Path], progress: Progress | None = None) -> Iterator[Any]:
    return read_files(job.read, job.encoding, paths, progress)


def read_files(
    read: Callable[[Iterable[Input]], Iterable[Any]],
    encoding: str | None,
    paths: Sequence[Path],
    progress: Progress | None,
) -> Iterator[Any]:
    current: Input | None = None
    finished = reported = 0

    def sources() -> Iterator[Input]:
        nonlocal current, finished
        for path in paths:
            with open_input(path, encoding) as current:
                yield current
                finished, current = finished + current.position, None

    for batch in read(sources()):
        yield batch
        position = max(reported, finished + (current.position if current else 0))
        if progress:
            progress(position - reported)
        reported = position
