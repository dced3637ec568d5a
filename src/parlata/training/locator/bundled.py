"""Rebuild the bundled gazetteer and locator from the project's data."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from parlata.formats.files import expand
from parlata.formats.posts import Post
from parlata.formats.tables import read_rows
from parlata.locating import gazetteer as istat
from parlata.locating.batching import batches
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.words.scanning import Scan
from parlata.storage import Model
from parlata.training.locator import wordlists
from parlata.training.locator.counts import Counts
from parlata.training.locator.labels import label_posts
from parlata.training.locator.train import assemble

POSTS = {"name": "Parlata's model-written dialect posts, word lists and posts with no dialect", "licence": "MIT"}
# Our posts say nothing of where people write, so the prior is an estimate. It weighs as much as this many real posts.
PRIOR_POSTS = 2000


def build_locator(posts: Sequence[Post], data: Path, gazetteer: Gazetteer) -> Model:
    gazetteer, targets = label_posts(posts, gazetteer)
    counts = Counts.of(map(Scan, batches(post.text for post in posts)), targets)
    negatives = defaultdict(list)
    for path in expand([data / "negatives"]):
        for row in read_rows(path):
            negatives[row["language"]].append(row["text"])
    background = wordlists.build_background(negatives, counts.spellings, gazetteer)
    writers = gazetteer.weights * [float(row["posts_per_head"]) for row in read_rows(data / "locating/places.tsv")]
    sources = [POSTS, istat.SOURCE, *wordlists.SOURCES]
    return assemble(counts, background, gazetteer, PRIOR_POSTS * writers / writers.sum(), sources)
