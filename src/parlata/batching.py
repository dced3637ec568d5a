"""Grouping a stream into batches of bounded size."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import TypeVar

from parlata.errors import InputError

T = TypeVar("T")
BATCH_ITEMS = 2000


def gather(items: Iterable[T], size: Callable[[T], int], limit: int, most: int = BATCH_ITEMS) -> Iterator[list[T]]:
    """Group items into lists of about `limit` in size. The last list may be empty only if it is the first."""
    batch: list[T] = []
    total, sent = 0, False
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit or len(batch) == most:
            yield batch
            batch, total, sent = [], 0, True
    if batch or not sent:
        yield batch


def text_batches(texts: Iterable[str], characters: int, most: int = BATCH_ITEMS) -> Iterator[list[str]]:
    if isinstance(texts, str):
        raise InputError("Expected several texts but got one string: put it in a list")
    if isinstance(texts, list) and set(map(type, texts)) == {str}:
        return _sliced(texts, characters, most)
    return filter(None, gather(texts, text_length, characters, most))


def _sliced(texts: list[str], characters: int, most: int) -> Iterator[list[str]]:
    """What `gather` gives, several times as fast."""
    start = 0
    while batch := texts[start : start + most]:
        del batch[bisect_left(list(accumulate(map(len, batch))), characters) + 1 :]
        start += len(batch)
        yield batch


def text_length(text: str) -> int:
    if not isinstance(text, str):
        raise InputError(f"A text must be a string, not {type(text).__name__}: convert it, or pass '' for none")
    return len(text)
