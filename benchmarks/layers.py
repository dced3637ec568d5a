"""The ways to call Parlata from Python. Each gives how to make its input from texts, and how to run it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from parlata import Locator, Tagger

Layer = tuple[Callable[[list[str]], Any], Callable[[Any], Any]]
COLUMNS = {"pandas": ("pandas", "Series"), "Polars": ("polars", "Series"), "Arrow": ("pyarrow", "array")}


def tag(through: str = "pipe", lines: bool = False, **options: Any) -> Layer:
    if through.startswith("spaCy"):
        nlp = import_module("spacy").blank("it")
        if through == "spaCy":
            nlp.add_pipe("parlata")
        return list, lambda texts: deque(nlp.pipe(texts), 0)
    tagger = Tagger(**options)
    if through in COLUMNS:
        return _frames(through, "tag_column", tagger=tagger)
    if through == "pipe, making words":
        return list, lambda texts: deque((document.words for document in tagger.pipe(texts)), 0)
    return list, lambda texts: deque(tagger.pipe(texts, lines), 0)


def normalize() -> Layer:
    tagger = Tagger()
    return list, lambda texts: deque(tagger.normalize_pipe(texts), 0)


def locate(through: str = "pipe", always: bool = False, evidence: bool = True) -> Layer:
    if through == "scikit-learn":
        regressor = import_module("parlata.integrations.sklearn").PointRegressor("bundled")
        return list, regressor.fit(["daje"], [(41.9, 12.5)]).predict
    locator = Locator()
    if through in COLUMNS:
        return _frames(through, "locate_column", locator=locator, evidence=evidence)
    return list, lambda texts: deque((evidence and guess.evidence for guess in locator.pipe(texts, always)), 0)


def _frames(through: str, function: str, **options: Any) -> Layer:
    library, column = COLUMNS[through]
    run = getattr(import_module("parlata.integrations.frames"), function)
    return getattr(import_module(library), column), partial(run, **options)
