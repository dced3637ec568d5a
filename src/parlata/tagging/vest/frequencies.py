"""VEST's word frequencies: how likely each reading of a token is before its context is seen."""

import math
from collections.abc import Collection

import numpy as np

from parlata.lexicon.reading import Reading
from parlata.lexicon.steps import STAGES, Step
from parlata.storage import Model
from parlata.tagging.candidates import Candidates
from parlata.tagging.features import reading_features, share_levels, token_features, word_key
from parlata.tagging.stored import Profile

SLOTS = 4  # states that the trigrams weigh for one token
_LEAST_SHARE = 0.001
_LOG_STEPS, _LOG_ZERO = 1_000, 30
_NONE: dict[str, float] = {}
_WORD_FEATURES = ("shape", "frequency", "end2", "end3", "end5", "classes", "tags", "agreement")


def coarse_tag(reading: Reading) -> str:
    return f"{reading.words[0].xpos}{'+' if len(reading.words) > 1 else ''} {reading.tag[:2]}"


def first_answer(token: str, readings: list[Reading], seen: Collection[str], strict: bool) -> list[bool]:
    """Tell which readings are left when the cascade stops at the first stage that answers.

    Unless `strict`, a word also keeps the tags that it was seen with, and may be a name or change its class.
    The analyser ends the cascade only when it finds a verb with clitics: its other answers are less sure.
    """
    if strict:
        return [reading.step == readings[0].step for reading in readings]
    stage = min((STAGES[r.step] for r in readings if r.words[0].upos != "PROPN"), default=3)
    is_split = stage == 2 and any(r.step == Step.CLITICS and "=Part" not in r.words[0].feats for r in readings)

    def stays(reading: Reading) -> bool:
        entry = reading.words[0]
        if STAGES[reading.step] <= min(stage, 2) or coarse_tag(reading) in seen:
            return True
        if entry.upos == "PROPN":  # a listed name has its capital in the lemma
            return not is_split and not (entry.lemma if stage >= 2 else token).islower()
        return not is_split and (stage >= 2 or reading.step == Step.CONVERSION)

    return list(map(stays, readings))


def state_name(token: str, reading: Reading, own_states: Collection[str]) -> str:
    """Name what the trigrams see of a reading. The commonest words have states of their own."""
    entry, key = reading.words[0], word_key(token)
    if len(reading.words) > 1:
        key = entry.lemma + "+" if entry.upos == "ADP" else "+"
    detail = key if key in own_states else "Xx" if token.istitle() else ""
    return f"{reading.tag} {entry.xpos} {detail}"


def plain_state(name: str) -> str:
    """Name the state that a tag has for any lower-case word."""
    return " ".join([*name.split(" ")[:2], ""])


def evidence(
    token: str, readings: list[Reading], levels: list[int | None], candidates: Candidates
) -> tuple[list[str], list[list[tuple[str, str]]]]:
    """Return what adds up to each reading's score.

    That is the token's features, each weighed with the reading's coarse tag, and each reading's (feature, tag) pairs.
    """
    dictionary = candidates.lexicon.dictionary
    features = token_features(token, readings, levels, dictionary)
    word = "word " + features["word"]
    pairs = []
    for reading, (origin, share) in zip(readings, reading_features(token, readings, levels, dictionary), strict=True):
        (_, lemma, _, xpos, feats), tag = reading.words[0], coarse_tag(reading)
        tagged = [(origin, tag), (f"{reading.step} {features['shape']}", tag), ("lemma " + lemma, tag)]
        pairs.append([*tagged, ("", xpos + feats), (word, feats), (share, "")])
    return [*(f"{name} {features[name]}" for name in _WORD_FEATURES), word, "as " + token], pairs


class Frequencies:
    """Reads these tables of a model.

    seen: for each word, how often it had each tag.
    weights: by feature and tag, a log-linear model of those counts that also speaks for unseen words. A model with
        the paper's score has none, and uses the counts as they are.
    states: the trigrams' states, and own_states the words that have their own.
    """

    def __init__(self, model: Model, candidates: Candidates) -> None:
        self._candidates = candidates
        self._seen: dict[str, dict[str, int]] = model.tables["seen"]
        self._weights: dict[str, dict[str, float]] = model.tables["weights"]
        self._own_states = frozenset(model.tables["own_states"])
        self._states = {name: index for index, name in enumerate(model.tables["states"])}

    def profile(self, token: str) -> Profile:
        """A reading's class is its state's slot, and its prior is its share of that state."""
        readings = self._candidates(token)
        shares = self.shares(token, readings)
        states = [self.state(token, reading) for reading in readings]
        totals: dict[int, float] = {}
        for state, share in zip(states, shares, strict=True):
            totals[state] = totals.get(state, 0) + share
        slots = sorted(totals, key=totals.__getitem__, reverse=True)[:SLOTS]
        slots = [state for state in slots if totals[state] >= _LEAST_SHARE * totals[slots[0]]]
        weights = [math.log(totals[state]) + _LOG_ZERO for state in slots]
        padding = [0] * (SLOTS - len(slots))
        return Profile(
            readings,
            [slots.index(state) if state in slots else 0 for state in states],
            [share / totals[state] if state in slots else 0 for state, share in zip(states, shares, strict=True)],
            [*slots, *padding, *(round(weight * _LOG_STEPS) for weight in weights), *padding],
        )

    def state(self, token: str, reading: Reading) -> int:
        """Return a reading's state, or the nearest that training saw. State 1 stands for all unseen ones."""
        name = state_name(token, reading, self._own_states)
        return self._states.get(name) or self._states.get(plain_state(name), 1)

    def shares(self, token: str, readings: list[Reading]) -> list[float]:
        seen = self._seen.get(word_key(token), {})
        kept = first_answer(token, readings, seen, strict=not self._weights)
        levels = share_levels(token, readings, self._candidates.lexicon.dictionary)
        if self._weights:
            shared, pairs = evidence(token, readings, levels, self._candidates)
            weights = self._weights
            rows = [weights[feature] for feature in shared if feature in weights]
            scores = [
                sum([row.get(own[0][1], 0) for row in rows] + [weights.get(c, _NONE).get(tag, 0) for c, tag in own])
                if keep
                else 0
                for own, keep in zip(pairs, kept, strict=True)
            ]
        else:
            scores = [math.log(seen.get(coarse_tag(reading), 0) + 0.5) for reading in readings]
        ranks = self._candidates.ranks(readings, levels)
        odds = [math.exp(score - 4 * rank) * keep for score, rank, keep in zip(scores, ranks, kept, strict=True)]
        total = sum(odds)
        return [odd / total for odd in odds]


def decoded(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the states and weights that profiles' features hold. An empty slot weighs nothing."""
    logs = features[:, SLOTS:].astype(np.float32)
    return features[:, :SLOTS], np.exp(logs / _LOG_STEPS - _LOG_ZERO) * (logs > 0)
