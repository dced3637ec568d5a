"""Rebuild the bundled gazetteer and locator from data/. Needs the `train` extra.

Each argument is a table of posts to score the new model on, for its card, as NAME=PATH.
"""

import sys
from pathlib import Path

from parlata.evaluation.locator import score_guesses
from parlata.formats.posts import read_posts
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.locator import Locator
from parlata.storage import BUNDLED, save_model
from parlata.training.locator.bundled import bundled_assembler
from parlata.training.locator.compression import compressed
from parlata.training.locator.constants import Constants
from parlata.training.locator.gazetteer import build_gazetteer

DATA = Path(__file__).parent.parent / "data"

if __name__ == "__main__":
    gold = {name: read_posts([path]) for name, _, path in (argument.partition("=") for argument in sys.argv[1:])}
    gazetteer = build_gazetteer(DATA / "locating" / "places.tsv")
    save_model(gazetteer, BUNDLED / "gazetteer")
    model = bundled_assembler(read_posts([DATA / "dialects"]), DATA, Gazetteer.from_model(gazetteer)).model(Constants())
    model.arrays = compressed(model.arrays)
    locator = Locator(model)
    model.scores = {
        name: score_guesses(posts, list(locator.pipe([post.text for post in posts], always=True)))
        for name, posts in gold.items()
    }
    save_model(model, BUNDLED / "locator")
