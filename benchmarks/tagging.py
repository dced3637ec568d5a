"""Parlata's taggers beside spaCy: its small pipeline for speed, and its released one for accuracy."""

import io
import re
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness import HERE, PARLATA, Run, print_table, run, work
from worker import ENGINES

MEASURES = {"Words": "Words", "Sentences": "Sentences", "UPOS": "UPOS", "Features": "UFeats", "Lemmas": "Lemmas"}
WORD_ROW = re.compile(r"^(\d+)((?:\t[^\t\n]*){5})\t.*$", re.MULTILINE)
REPEATS = 3  # of Parlata's runs, which are short
PEER_MINUTES = 0.5  # of training, which does not change its speed


def _small_pipeline(treebanks: Path) -> Path:
    """The folder of the peer's model, which is trained unless the cache has it."""
    folder = HERE / ".cache" / "spacy"
    if not folder.exists():
        unfinished = folder.with_suffix(".partial")
        unfinished.mkdir(parents=True, exist_ok=True)
        work("train_peer", unfinished, treebanks / "train", PEER_MINUTES)
        unfinished.rename(folder)
    return folder


def print_speed(texts: list[Path], treebanks: Path) -> None:
    print_table(
        ["Words", "System", "CPU seconds", "Words/s", "× spaCy", "Memory, MB"],
        (row for text in texts for row in _speed_rows(text, _small_pipeline(treebanks))),
    )


def _speed_rows(text: Path, peer: Path) -> Iterator[list[Any]]:
    """Each run is a whole process. Every system is credited with the words of Parlata's default."""
    command = [*PARLATA, "tag", text, "--jobs", "1", "--to", "conllu", "--engine"]
    words = work("read_lemmas", ENGINES[0], text).output
    systems: dict[str, Callable[[], Run]] = {}
    for engine in ENGINES:
        systems[f"`{engine}`, the command"] = lambda engine=engine: run([*command, engine])
        systems[f"`{engine}`, Python"] = lambda engine=engine: work("read_lemmas", engine, text)
    spacy = work("write_with_peer", peer, text)
    yield [words, "spaCy", spacy.cpu_seconds, words / spacy.cpu_seconds, 1, spacy.peak_mb]
    for name, start in systems.items():
        runs = [start() for _ in range(REPEATS)]
        seconds = statistics.median(own.cpu_seconds for own in runs)
        yield ["", name, seconds, words / seconds, spacy.cpu_seconds / seconds, runs[0].peak_mb]


def print_parsing(text: Path, released: str) -> None:
    """Whole processes that tag, parse and write CoNLL-U. spaCy's has no entity recogniser."""
    words, spacy = work("read_lemmas", ENGINES[0], text).output, work("write_with_released", released, text)
    runs = [run([*PARLATA, "tag", text, "--jobs", "1", "--to", "conllu", "--parse"]) for _ in range(REPEATS)]
    systems = {"spaCy": spacy, "`--parse`": sorted(runs, key=lambda own: own.cpu_seconds)[REPEATS // 2]}
    print_table(
        ["Words", "System", "CPU seconds", "Words/s", "× spaCy", "Memory, MB"],
        (
            [words, name, own.cpu_seconds, words / own.cpu_seconds, spacy.cpu_seconds / own.cpu_seconds, own.peak_mb]
            for name, own in systems.items()
        ),
    )


def print_accuracy(folder: Path, released: str) -> None:
    print_table(["Treebank", "System", *MEASURES], _accuracy_rows(sorted(folder.glob("*.conllu")), released))


def _accuracy_rows(paths: list[Path], released: str) -> Iterator[list[str]]:
    from udtools import udeval

    def flat(conllu: str) -> Any:
        """The official scorer insists on trees, so every word hangs from the first."""
        rows = WORD_ROW.sub(lambda row: f"{row[1]}{row[2]}\t{int(row[1] != '1')}\tdep\t_\t_", conllu)
        return udeval.load_conllu(io.StringIO(rows), "", {})

    systems = {f"`{engine}`": engine for engine in ENGINES} | {"spaCy": released}
    outputs = {name: work("predict", system, paths).output for name, system in systems.items()}
    for place, path in enumerate(paths):
        gold = flat(path.read_text(encoding="utf-8"))
        for name, output in outputs.items():
            scores = udeval.evaluate(gold, flat(output[place]))
            yield [path.stem, name, *(f"{100 * scores[measure].f1:.2f}" for measure in MEASURES.values())]
