"""The `encoder` engine: a fine-tuned transformer that gives a point, or a distribution over places."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from parlata.errors import InputError, ModelError, require
from parlata.locating.choice import Chooser
from parlata.locating.encoder.text import strip_emoji_and_tags
from parlata.locating.gazetteer import Gazetteer, italy
from parlata.locating.guess import AMOUNTS, Answers, Guess, Marker, Place, Reason
from parlata.locating.words.doubt import Tally
from parlata.locating.words.sampling import sample
from parlata.locating.words.sifting import sift
from parlata.locating.words.table import WordTable
from parlata.storage import BUNDLED, Model, load_model

if TYPE_CHECKING:
    from parlata.locating.encoder.network import Network

WEIGHTS = "network."  # what the names of the network's arrays start with
MIN_CONFIDENCE = 0.5


@dataclass
class PointDecoder:
    """Outputs as coordinates that are min-max scaled to the training points."""

    gazetteer: Gazetteer
    low: list[float]
    high: list[float]

    @classmethod
    def fit(cls, gazetteer: Gazetteer, points: np.ndarray) -> "PointDecoder":
        return cls(gazetteer, points.min(axis=0).tolist(), points.max(axis=0).tolist())

    def scaled(self, points: np.ndarray) -> np.ndarray:
        span = np.subtract(self.high, self.low)
        return (points - self.low) / np.where(span > 0, span, 1)

    def points(self, outputs: np.ndarray) -> np.ndarray:
        return self.low + outputs.clip(0, 1) * np.subtract(self.high, self.low)

    def answers(self, outputs: np.ndarray) -> Answers:
        return self._chooser.answers_at(self.points(outputs))

    def pooled(self, outputs: np.ndarray) -> np.ndarray:
        return np.median(outputs, axis=0, keepdims=True)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self.gazetteer)


@dataclass
class PlacesDecoder:
    """Outputs as the scores of the gazetteer's places."""

    gazetteer: Gazetteer
    temperature: float = 1.0

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        odds = np.exp((outputs - outputs.max(axis=1, keepdims=True)) / self.temperature)
        return odds / odds.sum(axis=1, keepdims=True)

    def answers(self, outputs: np.ndarray) -> Answers:
        return self._chooser.answers(self.probabilities(outputs))

    def pooled(self, outputs: np.ndarray) -> np.ndarray:
        # One author's posts are not independent, so each further one adds less than the last.
        return outputs.sum(axis=0, keepdims=True) / len(outputs) ** 0.5

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self.gazetteer)


@dataclass
class EncoderEngine:
    network: "Network"
    decoder: PointDecoder | PlacesDecoder

    @property
    def accelerated(self) -> bool:
        return self.network.device.type != "cpu"

    def locate(self, texts: Sequence[str], always: bool) -> list[Guess]:
        tally = sift(_bundled_words(), texts).tally
        return self._guesses(self.outputs(texts), tally, list(map(_has_words, texts)), always)

    def pool(self, texts: Iterable[str], always: bool) -> Guess:
        pieces, tally = sample(_bundled_words(), texts)
        dialect = [piece for piece in pieces if piece.margin >= 1 and self._is_for_italy]
        worded = list(dict.fromkeys(piece.text for piece in dialect or pieces if _has_words(piece.text)))
        return self._guesses(self.decoder.pooled(self.outputs(worded or [""])), tally, [bool(worded)], always)[0]

    def pool_each(self, groups: Sequence[Sequence[str]], always: bool) -> list[Guess]:
        return [self.pool(group, always) for group in groups]

    def where(self, word: str) -> list[tuple[Place, float]]:
        if isinstance(self.decoder, PointDecoder):
            return []
        return self.locate([word], always=True)[0].places

    def words(self, place: str, against: str | None, most: int) -> list[Marker]:
        raise InputError("An encoder keeps no counts of words: list them with a model of the words engine")

    @cached_property
    def _is_for_italy(self) -> bool:
        """The test for dialect knows nothing of other countries' speech."""
        return set(self.decoder.gazetteer.town_names) <= set(italy().town_names) and all(
            place.latitude is not None for place in self.decoder.gazetteer.places
        )

    def _guesses(self, outputs: np.ndarray, tally: Tally, have_words: list[bool], always: bool) -> list[Guess]:
        answers, everyone = self.decoder.answers(outputs), np.arange(len(outputs))
        answers.fields[:, AMOUNTS] = tally.amounts(everyone)
        if always:
            return answers.guesses()
        is_refused = (tally.reasons() > 0) & self._is_for_italy
        rows = zip(answers.guesses(), have_words, is_refused, tally.abstentions(everyone), strict=True)
        return [refusal if refused else _or_abstain(guess, has_words) for guess, has_words, refused, refusal in rows]

    def outputs(self, texts: Sequence[str]) -> np.ndarray:
        return self.network.predict(self.network.encode(texts))

    def to_model(self) -> Model:
        decoder, gazetteer = self.decoder, self.decoder.gazetteer
        own = (
            {"bounds": [decoder.low, decoder.high]}
            if isinstance(decoder, PointDecoder)
            else {"temperature": decoder.temperature}
        )
        weights = {WEIGHTS + name: array for name, array in self.network.arrays().items()}
        return Model("locator", "encoder", self.network.tables() | gazetteer.tables | own, weights | gazetteer.arrays)


def load(model: Model) -> EncoderEngine:
    require("encoder", "torch", "transformers")
    from parlata.devices import best_device
    from parlata.locating.encoder.network import Network

    tables, gazetteer = model.tables, Gazetteer.from_model(model)
    weights = {name.removeprefix(WEIGHTS): array for name, array in model.arrays.items() if name.startswith(WEIGHTS)}
    try:
        network = Network.restore(tables, weights)
    except (ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise ModelError(f"transformers cannot rebuild this encoder ({cause}): upgrade it, or train again") from error
    if "bounds" in tables:
        return EncoderEngine(network.to(best_device()), PointDecoder(gazetteer, *tables["bounds"]))
    return EncoderEngine(network.to(best_device()), PlacesDecoder(gazetteer, tables["temperature"]))


@cache
def _bundled_words() -> WordTable:
    return WordTable(load_model(BUNDLED / "locator", "locator"))


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, strip_emoji_and_tags(text)))


def _or_abstain(guess: Guess, has_words: bool) -> Guess:
    if not has_words:
        return Guess(reason=Reason.NO_WORDS)
    if guess.confidence is not None and guess.confidence < MIN_CONFIDENCE:
        return Guess(reason=Reason.UNSURE, dialect_share=guess.dialect_share, dialect_texts=guess.dialect_texts)
    return guess
