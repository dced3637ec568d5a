"""The network's training data as arrays: a table of distinct tokens, and a stream of them with their answers."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parlata.lexicon.reading import Reading
from parlata.lexicon.steps import DICTIONARIES
from parlata.progress import track
from parlata.tagging.candidates import Candidates
from parlata.tagging.context import typing_style
from parlata.tagging.features import class_name, reading_features, share_levels, token_features
from parlata.text.cleaning import clean
from parlata.text.sentences import punctuated_ends, settle_ends
from parlata.text.spelling import WordList
from parlata.text.tokenizer import tokenize
from parlata.text.tokens import BOUNDARY
from parlata.training.tagger import noise
from parlata.training.tagger.corpora import Corpus
from parlata.training.tagger.examples import Example, Examples

ANSWERS = 4  # classes kept as a token's right answers
CANDIDATES = 20  # classes that a token may take
UNKNOWN_END = -1
NO_LEVEL = -1
_MOST_FEATURES = 60_000  # they are stored in 16 bits
_LEAST_SIGHTINGS = 2
_LEAST_RIVAL_SIGHTINGS = 4
_LONG_LINE, _LONGEST_LINE = 40, 200  # tokens


class Line(NamedTuple):
    forms: list[str]
    gaps: list[int]
    ends: list[int]  # 1 where a sentence ends, 0 where none does, or UNKNOWN_END
    joinable: bool  # whether running text could go on after it, and lead up to it


class Dataset:
    """Class 0 pads the lists of classes. Each distinct token has a row, and so has each way of mistyping it."""

    def __init__(self, examples: Examples, corpora: list[Corpus]) -> None:
        wordlist = examples.candidates.wordlist
        self.corpora = sorted(corpora, key=lambda corpus: corpus.name not in examples.by_corpus)
        by_corpus = [
            list(_labelled_lines(examples.by_corpus[corpus.name], wordlist, bool(corpus.marked)))
            if corpus.name in examples.by_corpus
            else list(_unlabelled_lines(corpus.text, wordlist))
            for corpus in self.corpora
        ]
        lines = [line for own in by_corpus for line in own]
        self.line_corpora = np.arange(len(corpora)).repeat(list(map(len, by_corpus)))
        self.gold_lines = sum(map(len, examples.by_corpus.values()))  # these come first
        self.token_counts = Counter(form for line in lines for form in line.forms)
        self.tokens = [token for token, _ in self.token_counts.most_common()]
        rows = {token: row for row, token in enumerate(self.tokens)}
        self.types = np.array([rows[form] for line in lines for form in line.forms], np.int32)
        self.gaps = np.array([gap for line in lines for gap in line.gaps], np.int8)
        self.ends = np.array([end for line in lines for end in line.ends], np.int8)
        self.lengths = np.array([len(line.forms) for line in lines])
        self.starts = self.lengths.cumsum() - self.lengths
        self.joinable = np.array([line.joinable for line in lines])

        habits = [str, *(habit for habit, _ in noise.HABITS), noise.with_typo]
        self.variants = np.array([[rows.setdefault(h(token), len(rows)) for token in self.tokens] for h in habits])
        counts = np.outer([*noise.HABIT_SHARES, noise.TYPO_SHARE], np.bincount(self.types))
        self.rows = rows
        self.styles = np.array(list(map(typing_style, rows)), np.uint8)
        ranks = cache(lambda token: _ranks(token, examples.candidates))
        rivals = _rivals(examples, ranks)
        self._describe(np.bincount(self.variants.ravel(), counts.ravel()), examples.candidates, rivals)

        # Without weights, any of a token's answers is right. A teacher gives their probabilities.
        self.answers = np.zeros((len(self.types), ANSWERS), np.int16)
        self.answer_weights: np.ndarray | None = None
        classes = {name: index for index, name in enumerate(self.classes)}
        labelled = (pair for example in examples for pair in zip(example.forms, example.answers, strict=True))
        for place, (form, readings) in enumerate(labelled):
            names = (class_name(r, ranks(form)[r] == 1 and class_name(r, True) in rivals) for r in readings)
            right = list(dict.fromkeys(classes.get(name, 0) for name in names))[:ANSWERS]
            self.answers[place, : len(right)] = right

    def by_line(self, field: str) -> np.ndarray:
        """For each line, a field of its corpus."""
        return np.array([getattr(corpus, field) for corpus in self.corpora])[self.line_corpora]

    def _describe(self, counts: np.ndarray, candidates: Candidates, rivals: set[str]) -> None:
        """Fill the tables of each token's features, and of its readings' classes, features and shares."""
        dictionary = candidates.lexicon.dictionary
        classes, priors = {"": 0}, {"": 0}
        features: dict[tuple[str, str], int] = {}
        self.candidates = np.zeros((len(self.rows), CANDIDATES), np.int16)
        self.candidate_priors = np.zeros((*self.candidates.shape, 2), np.int16)
        self.candidate_levels = np.full(self.candidates.shape, NO_LEVEL, np.int8)
        table, signatures = [], []
        for row, token in enumerate(track(self.rows, "Reading words")):
            readings = candidates(token)
            levels = share_levels(token, readings, dictionary)
            own = token_features(token, readings, levels, dictionary)
            table.append([features.setdefault(feature, len(features)) for feature in own.items()])
            pairs, ranks = reading_features(token, readings, levels, dictionary), candidates.ranks(readings, levels)
            kept = [
                i for i, rank in enumerate(ranks) if not rank or (rank == 1 and class_name(readings[i], True) in rivals)
            ]
            names = [class_name(readings[i], ranks[i] == 1) for i in kept[:CANDIDATES]]
            kept, size = kept[:CANDIDATES], len(names)
            self.candidates[row, :size] = [classes.setdefault(name, len(classes)) for name in names]
            self.candidate_priors[row, :size] = [[priors.setdefault(p, len(priors)) for p in pairs[i]] for i in kept]
            if any(levels):
                self.candidate_levels[row, :size] = [NO_LEVEL if (level := levels[i]) is None else level for i in kept]
            if row < len(self.tokens):
                signatures.append(hashlib.blake2b("\n".join([token, *names]).encode(), digest_size=8).digest())
        self.signatures = np.frombuffer(b"".join(signatures), np.uint64)  # of each token with its candidates
        self.classes, self.priors = list(classes), list(priors)
        self._keep_common(list(features), np.array(table, np.int32), counts)

    def _keep_common(self, names: list[tuple[str, str]], table: np.ndarray, counts: np.ndarray) -> None:
        sightings = np.bincount(table.ravel(), counts.repeat(table.shape[1]))
        common = np.argsort(-sightings, kind="stable")[:_MOST_FEATURES]
        kept = sorted(common[sightings[common] >= _LEAST_SIGHTINGS].tolist(), key=names.__getitem__)
        self.feature_names: dict[str, list[str]] = {kind: [] for kind in sorted({kind for kind, _ in names})}
        for kind, value in map(names.__getitem__, kept):
            self.feature_names[kind].append(value)
        numbers = np.zeros(len(names), np.int32)
        numbers[kept] = np.arange(1, len(kept) + 1)
        self.features = numbers[table]
        self.feature_sightings = np.append(0, sightings[kept])


def _ranks(token: str, candidates: Candidates) -> dict[Reading, int]:
    readings = candidates(token)
    levels = share_levels(token, readings, candidates.lexicon.dictionary)
    return dict(zip(readings, candidates.ranks(readings, levels), strict=True))


def _rivals(examples: Examples, ranks: Callable[[str], dict[Reading, int]]) -> set[str]:
    """The classes of the less usual lemmas that the labels show often enough."""
    sightings = Counter(
        class_name(answers[0], True)
        for example in examples
        for form, answers in zip(example.forms, example.answers, strict=True)
        if answers and all(ranks(form)[r] == 1 and r.step in DICTIONARIES for r in answers)
    )
    return {name for name, count in sightings.items() if count >= _LEAST_RIVAL_SIGHTINGS}


def _labelled_lines(examples: list[Example], wordlist: WordList, is_marked: bool) -> Iterator[Line]:
    """Posts and marked lines do not show the sentences inside them, so punctuation stands in."""
    inner = [punctuated_ends(forms, np.array(gaps), wordlist) for forms, gaps, _ in examples]
    has_posts = is_marked or sum(map(bool, inner)) > 0.15 * len(examples)
    ends_at_colons = sum(forms[-1] in ":;" for forms, _, _ in examples) > 0.02 * len(examples)
    for (forms, gaps, _), stops in zip(examples, inner, strict=True):
        joinable = _is_joinable(forms) if is_marked else not has_posts
        yield Line(forms, gaps, _ends(forms, stops if has_posts else [], not ends_at_colons), joinable)


def _ends(forms: list[str], stops: Sequence[int], doubt_colons: bool) -> list[int]:
    ends = [UNKNOWN_END if doubt_colons and form in ":;" else 0 for form in forms]
    for stop in [*stops, -1]:
        ends[stop] = 1
    return ends


def _is_joinable(forms: list[str]) -> bool:
    return forms[0][0].isupper() and forms[-1] in ".!?"


def _unlabelled_lines(texts: Sequence[str], wordlist: WordList) -> Iterator[Line]:
    """A long paragraph is cut between its sentences."""
    tokens = tokenize(clean("\n".join(texts), lines=True).text, wordlist, lines=True)
    ends = tokens.gaps == BOUNDARY
    ends[punctuated_ends(tokens.forms, tokens.gaps, wordlist)] = True
    settle_ends(tokens, ends)
    cuts = [0]
    for last in np.flatnonzero(ends).tolist():
        if tokens.gaps[last] == BOUNDARY or last - cuts[-1] >= _LONG_LINE:
            cuts.append(last + 1)
    for start, stop in pairwise(cuts):
        if stop - start <= _LONGEST_LINE:
            forms, gaps = tokens.forms[start:stop], [*tokens.gaps[start : stop - 1].tolist(), BOUNDARY]
            yield Line(forms, gaps, _ends(forms, np.flatnonzero(ends[start:stop]).tolist(), True), _is_joinable(forms))
