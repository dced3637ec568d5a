"""The default engine: each word is evidence over places, and a text adds up its words.

A batch is processed as arrays of small whole numbers, and no word is cached, so time is linear in the input.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from parlata.caching import lazy
from parlata.collector import paused
from parlata.locating.choice import Chooser
from parlata.locating.gazetteer import Gazetteer
from parlata.locating.guess import AMOUNTS, FIELDS, Answers, Guess, Marker, Place
from parlata.locating.words.arrays import bounds_of, firsts
from parlata.locating.words.doubt import Tally
from parlata.locating.words.markers import Markers
from parlata.locating.words.migration import upgraded
from parlata.locating.words.reasons import Homes, Reasons
from parlata.locating.words.sampling import PIECE_CHARACTERS, sample
from parlata.locating.words.sifting import LONGEST_POST, Sifted, sift
from parlata.locating.words.table import WordTable
from parlata.locating.words.usage import Usage
from parlata.locating.words.weighing import Scorer
from parlata.storage import Model

LEAST_CONFIDENCE = 0.5  # for an answer on which several texts or passages voted
_FAINT = 1e-3  # the weight of a vote where an answer is forced and nothing is dialect


class WordsEngine:
    def __init__(self, model: Model) -> None:
        model = upgraded(model)
        self._model = replace(model, arrays={name: array for name, array in model.arrays.items() if name != "rows"})
        self._gazetteer = gazetteer = Gazetteer.from_model(model)
        self._table = WordTable(model)
        self._scorer = Scorer(model, gazetteer, self._table.rows)
        self._chooser = Chooser(gazetteer, _moves(gazetteer, model.arrays["writers"], model.tables["straying"]))
        self._homes = Homes(self._table, gazetteer, model.arrays["log_prior"], model.tables["sharpness"])

    @paused()
    def locate(self, texts: Sequence[str], always: bool) -> list[Guess]:
        if max(map(len, texts)) > LONGEST_POST:
            long = [row for row, text in enumerate(texts) if len(text) > LONGEST_POST]
            guesses = self.locate([text if len(text) <= LONGEST_POST else "" for text in texts], always)
            for row, guess in zip(long, self.pool_each([[texts[row]] for row in long], always), strict=True):
                guesses[row] = guess
            return guesses
        sifted = sift(self._table, texts)
        is_wanted = (sifted.tally.dialect_texts > 0) | always
        if not is_wanted.any():
            return sifted.tally.abstentions(np.arange(len(texts))).tolist()
        features = self._table.features(sifted.reading, *sifted.of(is_wanted), is_wanted.sum())
        posteriors = self._scorer.weigh(features)
        answers = self._chooser.answers(posteriors.odds)
        answers.explain = Reasons(sifted, np.zeros(len(texts), np.intp), features, posteriors, self._homes)
        return _guesses(answers, sifted.tally, is_wanted, is_wanted)

    def pool(self, texts: Iterable[str], always: bool) -> Guess:
        """The evidence's offsets index the texts joined by line feeds."""
        pieces, tally = sample(self._table, texts)
        sifted, origins = sift(self._table, [piece.text for piece in pieces]), [piece.start for piece in pieces]
        return self._voted(sifted, np.array([0, len(pieces)]), tally, np.array(origins), always)[0]

    def pool_each(self, groups: Sequence[Sequence[str]], always: bool) -> list[Guess]:
        is_small = [0 < sum(map(len, group)) + len(group) <= PIECE_CHARACTERS for group in groups]
        small, found = list(compress(groups, is_small)), iter(list[Guess]())
        if small:
            sifted = sift(self._table, list(chain.from_iterable(small)))
            authors, starts = bounds_of(np.fromiter(map(len, small), np.intp)), sifted.scan.text_starts
            origins = starts[:-1] - starts.take(authors[:-1]).repeat(np.diff(authors))
            found = iter(self._voted(sifted, authors, sifted.tally.summed(authors), origins, always))
        return [next(found) if own else self.pool(group, always) for group, own in zip(groups, is_small, strict=True)]

    def where(self, word: str) -> list[tuple[Place, float]]:
        return self._usage(word)

    def words(self, place: str, against: str | None, most: int) -> list[Marker]:
        return self._markers(place, against, most)

    @lazy
    def _usage(self) -> Usage:
        return Usage(self._model, self._gazetteer, self._table)

    @lazy
    def _markers(self) -> Markers:
        return Markers(self._model, self._gazetteer)

    def _voted(
        self, sifted: Sifted, bounds: np.ndarray, tally: Tally, origins: np.ndarray, always: bool
    ) -> list[Guess]:
        """`bounds` are those of each author's texts, and `origins` says where each text starts among its author's."""
        is_wanted = (tally.reasons() == 0) | always
        if not is_wanted.any():
            return tally.abstentions(np.arange(len(is_wanted))).tolist()
        authors = np.repeat(np.arange(len(is_wanted)), np.diff(sifted.text_bounds.take(bounds)))
        has_none = np.bincount(authors, sifted.weights) == 0
        weights = (sifted.weights + has_none.take(authors) * _FAINT) * is_wanted.take(authors)
        votes = weights > 0
        features = self._table.features(sifted.reading, *sifted.of(votes), votes.sum())
        voters = (is_wanted.cumsum() - 1).take(authors[votes])
        posteriors = self._scorer.vote(features, weights[votes], voters)
        answers, owners = self._chooser.answers(posteriors.odds), voters.take(features.owners)
        is_new = firsts(sifted.reading.keys.take(features.words), owners)
        features = features._replace(owners=owners, strengths=features.strengths * is_new)
        answers.explain = Reasons(sifted, origins, features, posteriors, self._homes)
        is_sure, confidences = is_wanted.copy(), answers.fields[:, FIELDS.index("confidence")]
        is_sure[is_wanted] = always | (np.bincount(voters, weights[votes]) < 2)
        is_sure[is_wanted] |= confidences >= LEAST_CONFIDENCE
        return _guesses(answers, tally, is_wanted, is_sure)


def _guesses(answers: Answers, tally: Tally, has_answer: np.ndarray, is_given: np.ndarray) -> list[Guess]:
    """The answers that are to be given, and abstentions for the other texts or authors."""
    answers.fields[:, AMOUNTS] = tally.amounts(np.flatnonzero(has_answer))
    if is_given.all():
        return answers.guesses()
    guesses = np.empty(len(is_given), object)
    guesses[has_answer] = np.fromiter(answers.guesses(), object, len(answers.fields))
    guesses[~is_given] = tally.abstentions(np.flatnonzero(~is_given))
    return guesses.tolist()


def _moves(gazetteer: Gazetteer, writers: np.ndarray, straying: float) -> np.ndarray:
    """People move about their region, so some of a place's probability goes to wherever in it they write most."""
    strays = gazetteer.membership @ gazetteer.membership.T * (writers + 1e-3)
    return (1 - straying) * np.eye(len(writers)) + straying * strays / strays.sum(axis=1, keepdims=True)


load = WordsEngine
