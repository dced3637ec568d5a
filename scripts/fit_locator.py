"""Fit the constants of the bundled locator on real texts, and print them. Needs the `train` extra.

A coordinate search lowers the mean log loss of the true region and, where a text has coordinates, of its surroundings.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from parlata import Guess, Locator
from parlata.formats.posts import Post, read_posts
from parlata.locating.gazetteer import italy
from parlata.locating.geometry import distance_table
from parlata.training.locator.bundled import bundled_assembler
from parlata.training.locator.constants import Constants

DATA = Path(__file__).parent.parent / "data"
PER_REGION, NEAR_KM, FLOOR = 300, 40, 0.003
WEIGHTS = {"posts": 1, "balanced": 0.6, "speakers": 0.15}
STEPS, LEAST_GAIN = (1.3, 1.12), 3e-4


def loss(posts: Sequence[Post], guesses: Sequence[Guess]) -> float:
    right = np.array([dict(guess.regions)[str(post.region)] for post, guess in zip(posts, guesses, strict=True)])
    points = np.array([(post.latitude, post.longitude) for post in posts], float)
    if not np.isnan(points).any():
        shares = np.array([list(map(dict(guess.places).get, italy().places)) for guess in guesses])
        right = np.append(right, (shares * np.exp(-distance_table(points, italy().points) / NEAR_KM)).sum(axis=1))
    return float(-np.log(right + FLOOR).mean())


def balanced(posts: Sequence[Post]) -> list[Post]:
    """As many of each region, by their regions alone."""
    taken, sample = Counter[str | None](), []
    for post in map(posts.__getitem__, np.random.default_rng(0).permutation(len(posts))):
        taken[post.region] += 1
        sample += [Post(post.text, post.region)] * (taken[post.region] <= PER_REGION)
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("posts", type=Path, help="posts with regions and coordinates, such as GeoLingIt dev")
    parser.add_argument("balanced", type=Path, help="texts whose regions are to count alike, such as ASIt")
    parser.add_argument("speakers", type=Path, help="texts with a column `speaker`, such as KIPasti")
    arguments = parser.parse_args()
    sets = {"posts": read_posts([arguments.posts]), "balanced": balanced(read_posts([arguments.balanced]))}
    speakers = defaultdict(list)
    for post in read_posts([arguments.speakers]):
        speakers[post.row["speaker"], post.region].append(post.text)
    assembler = bundled_assembler(read_posts([DATA / "dialects"]), DATA, italy())

    def total(constants: Constants) -> float:
        locator = Locator(assembler.model(constants))
        losses = {name: loss(own, list(locator.pipe([p.text for p in own], True))) for name, own in sets.items()}
        pooled = [locator.pool(texts, True) for texts in speakers.values()]
        losses["speakers"] = loss([Post("", region) for _, region in speakers], pooled)
        return sum(WEIGHTS[name] * value for name, value in losses.items())

    best, least = Constants(), total(Constants())
    for step in STEPS:
        for name in Constants._fields:
            for factor in step, 1 / step:
                start = least
                while True:
                    tried = best._replace(**{name: float(f"{getattr(best, name) * factor:.3g}")})
                    if (value := total(tried)) > least - LEAST_GAIN:
                        break
                    best, least = tried, value
                if least < start:
                    break
        print(f"{least:.4f} {best}", flush=True)


if __name__ == "__main__":
    main()
