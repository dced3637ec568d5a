"""The texts that are timed: short ones, and large files of any kind and format."""

import json
import random
import re
from collections.abc import Iterator
from itertools import count, islice, product
from pathlib import Path

import documents

# Each has words that the others lack, so no system answers from a cache of whole sentences.
SENTENCES = [
    f"{subject} {verb} {place}."
    for subject, verb, place in product(
        ("Mia sorella", "Il postino", "Nessuno", "La maestra", "Quel ragazzo"),
        ("è tornato tardi", "ha perso le chiavi", "lavora volentieri", "non dorme mai", "vuole restare"),
        ("in città", "dalla nonna", "sul treno", "a Bologna"),
    )
]
SHORT = {"prose": SENTENCES, "posts": [f"Aò, daje! {sentence}" for sentence in SENTENCES]}
SYLLABLES = [consonant + vowel for consonant, vowel in product("bcdfglmnprstvz", "aeiou")]
LEAST_WORDS = 4  # shorter rows are the entries of word lists
ROWS_A_BATCH, ROWS_AN_AUTHOR = 2000, 20


def endless(kind: str, sources: list[str]) -> Iterator[str]:
    """No text comes twice until all have come once."""
    from parlata.formats.posts import read_posts

    choose = random.Random(0)
    texts = list(dict.fromkeys(" ".join(post.text.split()) for post in read_posts(sources)))
    if not (texts := [text for text in texts if text.count(" ") >= LEAST_WORDS - 1]):
        raise SystemExit(f"{', '.join(sources)}: no text has {LEAST_WORDS} words")
    while True:
        for text in choose.sample(texts, len(texts)):
            if kind == "no-punctuation":
                yield " ".join(re.findall(r"\w+", text.lower()))
            elif kind == "distinct-words":
                yield " ".join("".join(choose.choices(SYLLABLES, k=5)) for _ in range(12)) + "."
            else:
                yield text


def up_to(megabytes: float, texts: Iterator[str]) -> Iterator[str]:
    left = megabytes * 1e6
    while left > 0:
        yield (text := next(texts))
        left -= len(text.encode()) + 1


def write(kind: str, sources: list[str], megabytes: float, path: Path) -> None:
    texts = up_to(megabytes, endless(kind, sources)) if megabytes else iter(SHORT[kind][:1])
    with path.open("wb") as file:
        if path.name.endswith(".chat.txt"):
            file.writelines(f"12/03/24, 18:05 - Mamma: {text}\n".encode() for text in texts)
        elif path.suffix == ".json":
            file.write(json.dumps([{"id": number, "text": text} for number, text in enumerate(texts)]).encode())
        elif path.suffix[1:] in documents.FORMATS:
            documents.write(path.suffix[1:], texts, file)
        elif path.suffix == ".txt":
            file.writelines((text + (" " if kind == "no-line-breaks" else "\n")).encode() for text in texts)
        else:
            from parlata.formats.writers import get_writer

            writer = get_writer(path.suffix[1:])
            writer.write(map(writer.encode, _batches(texts, path.suffix == ".geojson")), file)


def _batches(texts: Iterator[str], placed: bool) -> Iterator:
    from parlata.formats.writers.chunks import Batch

    place = dict.fromkeys(["latitude", "longitude"] if placed else [])
    rows = ({"id": n, "author": f"a{n // ROWS_AN_AUTHOR}", "text": text} | place for n, text in zip(count(), texts))
    while batch := list(islice(rows, ROWS_A_BATCH)):
        yield Batch("input", list(batch[0]), batch, [0] * len(batch), [], [], settled=True)
