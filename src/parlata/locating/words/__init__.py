"""The default engine: each word is evidence over places, and a text adds up its words."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from parlata.locating.batching import BATCH_CHARACTERS, batches, pieces
from parlata.locating.choice import Chooser
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import Guess
from parlata.locating.words.doubt import REASONS, doubts
from parlata.locating.words.reading import Lookups, as_one
from parlata.locating.words.reasons import Homes, Reasons
from parlata.locating.words.scanning import Scan
from parlata.locating.words.table import WordTable
from parlata.locating.words.weighing import Scorer
from parlata.storage import Model

_ABSTENTIONS = np.array([Guess(reason=reason) for reason in REASONS])


class WordsEngine:
    def __init__(self, model: Model) -> None:
        gazetteer = Gazetteer.from_model(model)
        self._table, self._scorer = WordTable(model), Scorer(model, gazetteer)
        self._chooser = Chooser(gazetteer, _moves(gazetteer, model.arrays["writers"], model.tables["straying"]))
        self._homes = Homes(self._table, gazetteer, self._scorer.log_prior, self._scorer.sharpness)

    def locate(self, texts: Sequence[str], always: bool) -> list[Guess]:
        if max(map(len, texts)) > BATCH_CHARACTERS:
            guesses = self.locate([text if len(text) <= BATCH_CHARACTERS else "" for text in texts], always)
            return [
                guess if len(text) <= BATCH_CHARACTERS else self.pool([text], always)
                for text, guess in zip(texts, guesses, strict=True)
            ]
        scan = Scan(texts)
        return self._guesses(self._table.read(scan, np.arange(len(texts))), scan.text, scan.text_starts, always)

    def pool(self, texts: Sequence[str], always: bool) -> Guess:
        """The evidence's offsets index the texts joined by line feeds."""
        readings, offset = [], np.int64(-1)
        for batch in batches(piece for text in texts or [""] for piece in pieces(text)):
            reading = self._table.read(scan := Scan(batch), np.zeros(len(batch), np.intp))
            words = reading.words._replace(starts=reading.words.starts + offset, ends=reading.words.ends + offset)
            readings.append(reading._replace(words=words))
            offset += len(scan.text) - 1
        return self._guesses(as_one(readings), "\n".join(texts), np.zeros(1, np.intp), always)[0]

    def pool_each(self, groups: Sequence[Sequence[str]], always: bool) -> list[Guess]:
        texts, sizes = list(chain.from_iterable(groups)), np.array([len(group) for group in groups])
        if not texts or sum(map(len, texts)) + len(texts) > BATCH_CHARACTERS:
            return [self.pool(group, always) for group in groups]
        reading = self._table.read(scan := Scan(texts), np.repeat(np.arange(len(groups)), sizes))
        return self._guesses(reading, scan.text, scan.text_starts.take(sizes.cumsum() - sizes), always)

    def _guesses(self, reading: Lookups, text: str, text_starts: np.ndarray, always: bool) -> list[Guess]:
        reasons = np.zeros(len(reading.bounds) - 1, np.intp) if always else doubts(reading)
        wanted = np.flatnonzero(reasons == 0)
        features = self._table.features(reading, wanted)
        posteriors = self._scorer.weigh(features)
        explain = Reasons(text, text_starts[wanted], reading, features, posteriors, self._homes)
        guesses = _ABSTENTIONS.take(reasons)
        guesses[wanted] = np.fromiter(self._chooser.guesses(posteriors.odds, explain), object, len(wanted))
        return guesses.tolist()


def _moves(gazetteer: Gazetteer, writers: np.ndarray, straying: float) -> np.ndarray:
    """People move about their region, so some of a place's probability goes to wherever in it they write most."""
    strays = gazetteer.membership @ gazetteer.membership.T * (writers + 1e-3)
    return (1 - straying) * np.eye(len(writers)) + straying * strays / strays.sum(axis=1, keepdims=True)


load = WordsEngine
