"""The locator that users call, over either engine."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain
from os import PathLike
from typing import Protocol, Self

from parlata.errors import ModelError
from parlata.locating.batching import batches
from parlata.locating.guess import Guess, Marker, Place
from parlata.storage import BUNDLED, Model, load_model

ENGINES = ("words", "encoder")


class LocatorEngine(Protocol):
    """What `load(model)` returns in the module `parlata.locating.<engine>`. It is thread-safe and picklable."""

    def locate(self, texts: Sequence[str], always: bool) -> list[Guess]:
        """A guess for each text."""

    def pool(self, texts: Iterable[str], always: bool) -> Guess:
        """One guess for texts that have one author."""

    def pool_each(self, groups: Sequence[Sequence[str]], always: bool) -> list[Guess]:
        """Like `pool`, for a batch of authors who each have a text."""

    def where(self, word: str) -> list[tuple[Place, float]]:
        """See `Locator.where`."""

    def words(self, place: str, against: str | None, most: int) -> list[Marker]:
        """See `Locator.words`."""


class Locator:
    """Says where a way of writing belongs. With no model, it uses the bundled one."""

    def __init__(self, model: Model | None = None) -> None:
        model = model or load_model(BUNDLED / "locator", "locator")
        if model.engine not in ENGINES:
            raise ModelError(f"This Parlata has no locator engine called {model.engine!r}: upgrade Parlata")
        self.engine: LocatorEngine = import_module(f"parlata.locating.{model.engine}").load(model)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Load a folder that `parlata train locator` wrote."""
        return cls(load_model(folder, "locator"))

    def __call__(self, text: str, always: bool = False) -> Guess:
        """Locate one text. With `always`, answer even where there is no dialect."""
        return next(self.pipe([text], always))

    def pipe(self, texts: Iterable[str], always: bool = False) -> Iterator[Guess]:
        """Locate many texts: lazily, in batches and in order."""
        return chain.from_iterable(self.engine.locate(batch, always) for batch in batches(texts))

    def pool(self, texts: Iterable[str], always: bool = False) -> Guess:
        """One answer for all the texts of an author or a document. Those with no dialect add nothing."""
        return self.engine.pool(chain.from_iterable(batches(texts)), always)

    def where(self, word: str) -> list[tuple[Place, float]]:
        """Where a word or phrase is used: each place's share of its uses if all wrote as much, the largest first."""
        return self.engine.where(word)

    def words(self, place: str, against: str | None = None, most: int = 30) -> list[Marker]:
        """The words that mark a town, variety, family or region, against another or against all the rest."""
        return self.engine.words(place, against, max(most, 0))
