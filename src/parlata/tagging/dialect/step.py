"""Tagging dialect through its Italian. The engine reads the glosses, and each token takes the readings of its own."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from parlata.caching import Memo, lazy
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import Glossary
from parlata.lexicon.reading import Reading
from parlata.storage import BUNDLED, Model, load_model
from parlata.tagging.batch import Columns, Note, objects
from parlata.tagging.dialect.chooser import Choices, Chooser
from parlata.tagging.dialect.features import KEEP
from parlata.tagging.dialect.finding import Finder, stretch_gaps
from parlata.tagging.dialect.options import Options, Proposer
from parlata.tagging.dialect.readings import readings_alone
from parlata.tagging.dialect.translation import Translation
from parlata.tagging.engine import Constraint, Engine
from parlata.text.spelling import fold
from parlata.text.tokens import BOUNDARY, Tokens

_WINDOW, _MARGIN = 5_000, 32  # tokens weighed at once, and context on each side of a cut
_LEAST_EXPLAINED = 0.005


class Weighed(NamedTuple):
    """A row for each token that is near dialect."""

    tokens: np.ndarray
    glosses: np.ndarray
    regions: np.ndarray
    confidences: np.ndarray
    options: np.ndarray  # when explaining, its glosses with their probabilities, likeliest first

    def where(self, is_kept: np.ndarray) -> "Weighed":
        return Weighed(*(column[is_kept] for column in self))


class DialectStep:
    def __init__(self, model: Model) -> None:
        self._model, self.glossary = model, Glossary(model)
        self._find = Finder(self.glossary, model.arrays["strengths"], Lexicon.bundled().dictionary)
        self._propose = Proposer(model, self.glossary, Lexicon.bundled())

    @staticmethod
    @cache
    def bundled() -> "DialectStep":
        return DialectStep(load_model(BUNDLED / "dialect", "dialect"))

    @lazy
    def _choose(self) -> Chooser:
        return Chooser(self._model)

    def readings(self, token: str, engine: Engine) -> list[Reading]:
        """A token's readings as a listed dialect word, with no context."""
        meanings = self.glossary.meanings(fold(token))
        return [reading for gloss, _ in meanings for reading in readings_alone(token, gloss, engine.candidates)]

    def weigh(self, tokens: Tokens, explain: bool = False) -> Weighed | None:
        near, strengths = self._find(tokens)
        if not len(near):
            return None
        gaps, forms, parts = stretch_gaps(near, tokens.gaps), [tokens.forms[token] for token in near.tolist()], []
        for start in range(0, len(near), _WINDOW):
            read = slice(max(0, start - _MARGIN), start + _WINDOW + _MARGIN)
            own_gaps = np.append(gaps[read][:-1], BOUNDARY)
            options = self._propose(forms[read], own_gaps, strengths[read])
            choices = self._choose(options, own_gaps)
            ranked = _ranked(options, choices) if explain else np.empty(len(own_gaps), object)
            columns = (
                options.glosses[choices.rows[choices.best]],
                options.regions[options.types],
                choices.confidences,
                ranked,
            )
            parts.append([column[start - read.start :][:_WINDOW] for column in columns])
        return Weighed(near, *map(np.concatenate, zip(*parts, strict=True)))

    def decide(
        self, engine: Engine, tokens: Tokens, find_ends: bool, explain: bool, constraints: Mapping[int, Constraint]
    ) -> tuple[list[Reading], Columns]:
        """Like `Engine.decide`, with a column `region` if there is dialect."""
        weighed = self.weigh(tokens, explain)
        if not weighed:
            return engine.decide(tokens, find_ends, explain, constraints)
        if user := engine.candidates.user:  # a user's words come first
            owned = {token for start, end, _ in user.find_multiwords(tokens.forms) for token in range(start, end)}
            is_free = [t not in owned and not user.readings(tokens.forms[t]) for t in weighed.tokens.tolist()]
            weighed = weighed.where(np.array(is_free))
        glossed = weighed.where(weighed.glosses != KEEP)
        if len(glossed.tokens):
            glosses = list(map(Memo(self.glossary.glosses.restore_key).__getitem__, glossed.glosses.tolist()))
            translation = Translation(tokens, glossed.tokens, glosses)
            decided = engine.decide(translation.italian, find_ends, explain, translation.moved(constraints))
            readings, columns = translation.projected(*decided, engine.candidates, explain)
            columns["region"] = np.empty(len(tokens.forms), object)
            columns["region"][glossed.tokens] = objects(self.glossary.regions)[glossed.regions]
        else:
            readings, columns = engine.decide(tokens, find_ends, explain, constraints)
        confidences = columns["confidence"][weighed.tokens] * weighed.confidences
        columns["confidence"][weighed.tokens] = confidences.round(3)
        if explain:
            for token, region, options in zip(weighed.tokens.tolist(), weighed.regions, weighed.options, strict=True):
                self._explain(columns["note"][token], tokens.forms[token], region, options, engine)
        return readings, columns

    def _explain(self, note: Note, form: str, region: int, options: list[tuple[int, float]], engine: Engine) -> None:
        """Share a token's probability among its glosses. A gloss that lost is shown by its first reading."""
        (best, share), *others = options
        if best == KEEP and not others:
            return
        restore = self.glossary.glosses.restore_key
        ranked = [(reading, round(own * share, 3)) for reading, own in note.readings]
        for gloss, own in others:
            candidates = engine.candidates
            found = candidates(form) if gloss == KEEP else readings_alone(form, restore(gloss), candidates)
            ranked += [(reading, round(own, 3)) for reading in found[:1]]
        note.readings = ranked[:1] + sorted(ranked[1:], key=lambda pair: -pair[1])
        verdict = "no dialect" if best == KEEP else f"dialect of {self.glossary.regions[region]}"
        note.reason = f"{verdict}: {share:.3f} against {others[0][1] if others else 0:.3f}; {note.reason}"


def _ranked(options: Options, choices: Choices) -> np.ndarray:
    pairs = list(zip(options.glosses[choices.rows].tolist(), choices.probabilities.tolist(), strict=True))
    runs = np.split(objects(pairs), choices.firsts[1:])
    likely = ([pair for pair in run if pair[1] >= _LEAST_EXPLAINED] for run in runs)
    return objects(sorted(run, key=lambda pair: -pair[1]) for run in likely)
