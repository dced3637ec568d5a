"""Compare the locator's accuracy and speed with fastText, an n-gram SVM and, if one is given, an encoder model.

    python benchmarks/locating.py GOLD.tsv --speed POSTS.tsv [--encoder DIR]

The baselines learn regions from the same data, and answer with the town nearest to most of the region's people.
Speed is posts for each second of CPU, the best of five passes over distinct texts. It needs the `benchmarks` extra.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import fasttext
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from parlata import Guess, Locator
from parlata.evaluation.locator import score_guesses
from parlata.formats.posts import read_posts
from parlata.locating.choice import Chooser
from parlata.locating.gazetteer import italy
from parlata.locating.regions import REGIONS

DIALECTS = Path(__file__).parent.parent / "data" / "dialects"
PASSES = 5
NOT_WORDS = re.compile(r"\[\w+\]|@\w+|https?://\S+|[\W\d_]")


class System(NamedTuple):
    name: str
    guess: Callable[[list[str]], list[Guess]]
    timed: Callable[[list[str]], object]
    prepare: Callable[[str], str] = str  # applied to each text outside the timing
    most_texts: int | None = None


def clean(text: str) -> str:
    return " ".join(NOT_WORDS.sub(" ", text).lower().split())


def in_regions(regions: Sequence[str]) -> list[Guess]:
    """The best point for someone known only to be in each region."""
    weights = np.array([[place.region == region for place in italy().places] for region in REGIONS]) * italy().weights
    by_region = dict(zip(REGIONS, Chooser(italy()).answers(weights).guesses(), strict=True))
    return [by_region[region] for region in regions]


def fasttext_system(texts: list[str], regions: list[str]) -> System:
    lines = [f"__label__{REGIONS.index(region)} {text}\n" for text, region in zip(texts, regions, strict=True)]
    random.Random(0).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        path.write_text("".join(lines), encoding="utf-8")
        settings = {"dim": 32, "minn": 2, "maxn": 5, "wordNgrams": 2, "epoch": 10, "lr": 0.5}
        model = fasttext.train_supervised(str(path), thread=1, verbose=0, **settings)

    def guess(batch: list[str]) -> list[Guess]:
        return in_regions([REGIONS[int(labels[0].removeprefix("__label__"))] for labels in model.predict(batch)[0]])

    return System("fastText", guess, model.predict, clean)


def svm_system(texts: list[str], regions: list[str]) -> System:
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True)
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+", sublinear_tf=True)
    model = make_pipeline(make_union(letters, words), LinearSVC(C=0.3, tol=0.1, random_state=0)).fit(texts, regions)
    return System("n-gram SVM", lambda batch: in_regions(model.predict(batch)), model.predict, clean, 2000)


def locator_systems(encoder: Path | None) -> list[System]:
    def located(locator: Locator) -> Callable[[list[str]], list[Guess]]:
        return lambda batch: list(locator.pipe(batch, always=True))

    words = Locator()
    systems = [
        System("words", located(words), lambda batch: list(words.pipe(batch))),
        System("words, with evidence", located(words), lambda batch: [guess.to_dict() for guess in words.pipe(batch)]),
    ]
    if encoder:
        locate = located(Locator.load(encoder))
        systems.append(System("encoder", locate, locate, most_texts=100))
    return systems


def distinct_posts(path: Path) -> list[str]:
    """Without the entries of word lists, which `data/dialects` keeps among its posts."""
    return list(dict.fromkeys(post.text for post in read_posts([path]) if post.row.get("kind") != "word"))


def speeds(systems: list[System], texts: list[str]) -> np.ndarray:
    """The systems take turns, so that a busy spell of the machine falls on all of them."""
    samples = [[system.prepare(text) for text in texts[: system.most_texts]] for system in systems]
    best = np.zeros(len(systems))
    for _ in range(PASSES):
        for row, (system, sample) in enumerate(zip(systems, samples, strict=True)):
            start = time.process_time()
            system.timed(sample)
            best[row] = max(best[row], len(sample) / (time.process_time() - start))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path, help="posts with regions and coordinates")
    parser.add_argument("--speed", type=Path, nargs="+", required=True, help="texts to time, a column for each file")
    parser.add_argument("--encoder", type=Path, help="a model folder of the encoder engine")
    arguments = parser.parse_args()
    gold, training = read_posts([arguments.gold]), read_posts([DIALECTS])
    samples = [distinct_posts(path) for path in arguments.speed]
    texts, regions = [clean(post.text) for post in training], [str(post.region) for post in training]
    systems = [*locator_systems(arguments.encoder), fasttext_system(texts, regions), svm_system(texts, regions)]
    print("| System | Mean km | Median km | Macro F1 |", *(f"Posts/s, {path.stem} |" for path in arguments.speed))
    print("|---" * (4 + len(samples)) + "|")
    for system, rates in zip(systems, np.transpose([speeds(systems, texts) for texts in samples]), strict=True):
        scores = score_guesses(gold, system.guess([system.prepare(post.text) for post in gold]))
        cells = [system.name, *(scores[name] for name in ("mean_km", "median_km", "macro_f1"))]
        print("|", *(f"{cell} |" for cell in cells), *(f"{rate:,.0f} |" for rate in rates))


if __name__ == "__main__":
    main()
