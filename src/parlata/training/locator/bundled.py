"""Rebuild the bundled locator from the project's data."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from parlata.formats.files import expand
from parlata.formats.posts import Post, read_posts
from parlata.formats.tables import read_rows
from parlata.locating import gazetteer as istat
from parlata.locating.batching import batches
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.words.scanning import LONGEST_PHRASE, Scan
from parlata.training.locator import wordlists
from parlata.training.locator.atlas import Atlas
from parlata.training.locator.counts import count, incidence
from parlata.training.locator.gazetteer import province_codes
from parlata.training.locator.labels import label_posts
from parlata.training.locator.phrases import phrase_keys
from parlata.training.locator.train import Assembler

POSTS = {"name": "Parlata's model-written dialect posts, word lists, atlas and posts with no dialect", "licence": "MIT"}
# Our posts say nothing of where people write, so the prior is an estimate. It weighs as much as this many real posts.
PRIOR_POSTS = 2000
LISTED_POWER = -0.5  # of the number of towns that list a word, in the weight of each listing


def bundled_assembler(posts: Sequence[Post], data: Path, gazetteer: Gazetteer) -> Assembler:
    gazetteer, targets = label_posts(posts, gazetteer)
    listings = Counter(post.text for post in posts if post.row["kind"] == "word")
    targets *= np.array([[listings[post.text] if post.row["kind"] == "word" else 1] for post in posts]) ** LISTED_POWER
    counts = count(map(Scan, batches(post.text for post in posts)), targets)
    negatives = defaultdict(list)
    for path in expand([data / "negatives"]):
        for row in read_rows(path):
            negatives[row["language"]].append(row["text"])
    glosses = [post.row["gloss"].replace("_", " ") for post in posts if post.row["kind"] != "word"]
    atlas = Atlas(data / "locating/atlas.txt")
    borrowed = [row["text"] for row in read_rows(data / "locating/borrowed.tsv")]
    # Shorter names of towns are left to `Background`, since they may be ordinary words too.
    single, several = _of_size(borrowed, 1, 1), _of_size(borrowed, 2) + _of_size(gazetteer.town_names, 3)
    spellings, phrases = _phrases(read_posts([data / "locating/phrases.tsv"]), several, gazetteer)
    background = wordlists.build_background(negatives, counts.spellings, glosses, gazetteer, atlas.nationwide, single)
    writers = gazetteer.weights * [float(row["posts_per_head"]) for row in read_rows(data / "locating/places.tsv")]
    return Assembler(
        replace(counts, phrase_spellings=spellings, phrases=phrases),
        background,
        gazetteer,
        PRIOR_POSTS * writers / writers.sum(),
        [POSTS, istat.SOURCE, *wordlists.SOURCES],
        atlas.arrays(gazetteer, province_codes(), writers),
    )


def _of_size(texts: list[str], least: int, most: int = LONGEST_PHRASE) -> list[str]:
    return [text for text, size in zip(texts, Scan(texts).sizes, strict=True) if least <= size <= most]


def _phrases(regional: list[Post], names: list[str], gazetteer: Gazetteer) -> tuple[list[str], sparse.csr_array]:
    """The distinct phrases, and their counts. A name has none."""
    texts = [post.text for post in regional] + names
    _, firsts, rows = np.unique(phrase_keys(texts)[0], return_index=True, return_inverse=True)
    listed = incidence(rows[: len(regional)], np.arange(len(regional)), (len(firsts), len(regional)))
    return [texts[first] for first in firsts], listed @ sparse.csr_array(label_posts(regional, gazetteer)[1])
