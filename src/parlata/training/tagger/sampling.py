"""Drawing the network's batches: lines by their corpus's weight, typed as people type, and rich in homographs."""

from typing import NamedTuple

import numpy as np

from parlata.ranges import flatten
from parlata.text.tokens import SPACE
from parlata.training.tagger import noise
from parlata.training.tagger.dataset import NO_LEVEL, Dataset
from parlata.training.tagger.recipe import NetworkRecipe

_RUN = 3  # consecutive lines, typed with one habit
_JOINED_SHARE = 0.6  # of the lines that could run on into the next
_COMMON_TYPES = 300  # these have contexts of their own, so they neither stand in for others nor give way
_SURE = 0.9
_FLATTENING = 0.6  # the power of a reading's share, by which it is drawn


class Sample(NamedTuple):
    places: np.ndarray  # in the stream
    types: np.ndarray
    gaps: np.ndarray


class Sampler:
    def __init__(self, dataset: Dataset, recipe: NetworkRecipe) -> None:
        self._dataset, self._seed = dataset, recipe.seed
        self._is_used = ~np.isin(dataset.by_line("name"), recipe.held_out)
        weights = dataset.by_line("weight") * self._is_used
        is_gold = np.arange(len(weights)) < dataset.gold_lines
        gold_tokens = int(dataset.lengths[is_gold & self._is_used].sum())
        gold_share = recipe.gold_share if not is_gold.all() else 1
        self.tokens = recipe.epochs * gold_tokens / gold_share
        self.size = min(recipe.batch, gold_tokens)
        masses = np.bincount(is_gold, weights * dataset.lengths, 2)
        odds = weights * np.where(is_gold, gold_share, 1 - gold_share) / masses[is_gold.astype(int)]
        self._cumulative = odds.cumsum() / odds.sum()
        self._runs = 1 + int(self.size / _RUN / np.average(dataset.lengths, weights=odds))
        self._homographs = Homographs(dataset, recipe.homograph_share) if recipe.homograph_share else None

    def __call__(self, step: int) -> Sample:
        dataset, random = self._dataset, np.random.default_rng([self._seed, step])
        heads = self._cumulative.searchsorted(random.random(self._runs))
        lines = (heads[:, None] + np.arange(_RUN)).ravel() % len(dataset.starts)
        habits = random.choice(len(noise.HABIT_SHARES), self._runs, p=noise.HABIT_SHARES).repeat(_RUN)
        lines, habits = lines[self._is_used[lines]], habits[self._is_used[lines]]
        lengths = dataset.lengths[lines]
        firsts, places = flatten(dataset.starts[lines], lengths)
        gaps, types = dataset.gaps[places], dataset.types[places]
        joined = dataset.joinable[lines[:-1]] & dataset.joinable[lines[1:]] & (habits[:-1] == habits[1:])
        gaps[firsts[1:][joined & (random.random(len(joined)) < _JOINED_SHARE)] - 1] = SPACE
        if self._homographs:
            self._homographs.substitute(places, types, random)
        habits = habits.repeat(lengths)
        habits[random.random(len(places)) < noise.TYPO_SHARE] = len(dataset.variants) - 1
        return Sample(places, dataset.variants[habits, types], gaps)


class Homographs:
    """Puts a homograph where another word has one of its readings, so that context learns to overrule habit.

    Words are exchanged within a group: a class, with a capital or without.
    """

    def __init__(self, dataset: Dataset, share: float) -> None:
        assert dataset.answer_weights is not None
        titles = np.array([token.istitle() for token in dataset.tokens])
        is_plain = np.array([token.isalpha() and token[1:].islower() for token in dataset.tokens])
        is_plain[:_COMMON_TYPES] = False
        is_content = np.array([name.startswith(("NOUN", "VERB", "ADJ")) for name in dataset.classes])
        levels = dataset.candidate_levels[: len(titles)]
        types, slots = np.nonzero(
            (levels != NO_LEVEL) & is_plain[:, None] & is_content[dataset.candidates[: len(titles)]]
        )
        groups = 2 * dataset.candidates[types, slots] + titles[types]
        odds = 2 ** (_FLATTENING * levels[types, slots]) * (levels[types, slots] > 0) * np.where(titles[types], 0.5, 1)
        order = np.argsort(groups, kind="stable")
        self._types, self._cumulative = types[order], odds[order].cumsum()
        self._masses = np.bincount(groups, odds, 2 * len(dataset.classes))
        self._starts = self._masses.cumsum() - self._masses

        best = np.take_along_axis(dataset.answers, dataset.answer_weights.argmax(1)[:, None], 1)[:, 0]
        may_go = is_plain[dataset.types] & is_content[best] & (dataset.answer_weights.max(1) > _SURE)
        self._groups = np.where(may_go, 2 * best + titles[dataset.types], 0)
        wanted = share * may_go.sum() * self._masses / max(self._masses.sum(), 1)
        self._rates = np.minimum(wanted / np.maximum(np.bincount(self._groups, minlength=len(wanted)), 1), 0.5)

    def substitute(self, places: np.ndarray, types: np.ndarray, random: np.random.Generator) -> None:
        chosen = np.flatnonzero(random.random(len(places)) < self._rates[self._groups[places]])
        groups = self._groups[places[chosen]]
        draws = self._starts[groups] + self._masses[groups] * random.uniform(1e-6, 1 - 1e-6, len(chosen))
        types[chosen] = self._types[self._cumulative.searchsorted(draws)]
