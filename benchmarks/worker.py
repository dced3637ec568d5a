"""The jobs that run in a process of their own. A job takes its arguments and prints its result as JSON.

The imports stand inside the functions so that a system's start-up and memory count only what it needs.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

ENGINES = ("network", "vest")

Tag = Callable[[Iterable[str], bool], Iterator[str]]


def _load(system: str) -> Tag:
    """A function from texts to CoNLL-U. A system is one of Parlata's engines, or a released spaCy pipeline."""
    if system not in ENGINES:
        return import_module("peer_released").load(system)

    from parlata import Tagger
    from parlata.formats.tagged import Source, get_writer

    def tag(texts: Iterable[str], lines: bool) -> Iterator[str]:
        for batch in Tagger(system).batches(texts, lines):
            yield get_writer("conllu").encode(batch, [Source("text", 1)] * len(batch.texts)).decode()

    return tag


def _seconds(function: Callable[[Any], object], argument: Any) -> float:
    start = time.process_time()
    function(argument)
    return time.process_time() - start


def _time(prepare: Callable[[list[str]], Any], run: Callable[[Any], object], large: list[str], kind: str) -> dict:
    """The large input meets cold caches, and the short ones meet them as it leaves them."""
    first, *others = import_module("texts").SHORT[kind]
    run(prepare([first]))
    start_up = time.process_time()
    seconds = _seconds(run, prepare(large))
    latency = statistics.median(_seconds(run, prepare([text])) for text in others)
    return {"start_up": start_up, "seconds": seconds, "ms": 1000 * latency}


def time_layer(job: str, options: dict[str, Any], kind: str, path: str) -> dict[str, float]:
    layer = getattr(import_module("layers"), job)(**options)
    return _time(*layer, Path(path).read_text(encoding="utf-8").splitlines(), kind)


def _paragraphs(path: str) -> Iterator[str]:
    with Path(path).open(encoding="utf-8") as file:
        yield from filter(None, map(str.strip, file))


def read_lemmas(engine: str, path: str) -> int:
    from parlata import Tagger

    return sum(len([word.lemma for word in document.words]) for document in Tagger(engine).pipe(_paragraphs(path)))


def write_with_peer(model: str, path: str) -> int:
    return sum(map(len, import_module("peer_spacy").load(Path(model))(_paragraphs(path))))


def write_with_released(model: str, path: str) -> int:
    return sum(map(len, _load(model)(_paragraphs(path), False)))


def train_peer(model: str, treebanks: str, minutes: float) -> None:
    from treebanks import read_treebanks

    import_module("peer_spacy").train(read_treebanks(Path(treebanks)), Path(model), minutes)


def predict(system: str, treebanks: list[str]) -> list[str]:
    """CoNLL-U for each treebank's raw text: its sentences joined by spaces, or one post a line for PoSTWITA."""
    tag = _load(system)
    outputs = []
    for path in map(Path, treebanks):
        rows = path.read_text(encoding="utf-8").split("\n")
        sentences = [row.removeprefix("# text = ") for row in rows if row.startswith("# text = ")]
        lines = path.stem == "postwita"
        outputs.append("".join(tag(sentences if lines else [" ".join(sentences)], lines)))
    return outputs


def make_input(kind: str, sources: list[str], megabytes: float, path: str) -> None:
    import_module("texts").write(kind, sources, megabytes, Path(path))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
