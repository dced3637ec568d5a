"""Batches of texts, bounded in size."""

from collections.abc import Iterable, Iterator

from parlata.batching import text_batches

BATCH_TEXTS, BATCH_CHARACTERS = 6144, 480_000


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    return text_batches(texts, BATCH_CHARACTERS, BATCH_TEXTS)


def pieces(text: str) -> Iterator[str]:
    """A text in pieces that each fit a batch. Each cut takes one character, which is a space if any is near."""
    start = 0
    while (limit := start + BATCH_CHARACTERS) < len(text):
        cut = max(text.rfind(space, limit - BATCH_CHARACTERS // 2, limit) for space in " \n")
        yield text[start : (cut := limit if cut < 0 else cut)]
        start = cut + 1
    yield text[start:]
