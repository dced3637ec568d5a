"""Batches of texts, bounded in size."""

from collections.abc import Iterable, Iterator

from parlata.batching import text_batches

BATCH_TEXTS, BATCH_CHARACTERS = 6144, 480_000


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    return text_batches(texts, BATCH_CHARACTERS, BATCH_TEXTS)
