"""Learning VEST's resources: word frequencies, tag trigrams, and the tags inside multiwords."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from parlata.lexicon.reading import Reading
from parlata.progress import track
from parlata.storage import Model
from parlata.tagging.features import share_levels, word_key
from parlata.tagging.vest.frequencies import Frequencies, coarse_tag, evidence, first_answer, plain_state, state_name
from parlata.text.spelling import fold
from parlata.training.regression import conditional_logit, indicators
from parlata.training.tagger.examples import Examples
from parlata.training.tagger.trigrams import trigram_arrays

_OWN_STATES = 300
_REGULARISATION = 0.4
_LEAST_WEIGHT = 0.02
_SPECIFIC = ("word ", "as ", "lemma ", "end")  # these features get weights only for the tags seen with them
Sightings = Counter[tuple[str, tuple[Reading, ...]]]


def train_vest(examples: Examples, rules: list[str], paper: bool, clauses: bool) -> tuple[Model, Frequencies]:
    """With `paper`, follow the paper's score: raw counts, and a cascade that stops at its very first answer."""
    sightings: Sightings = Counter(
        (form, tuple(answers))
        for example in examples
        for form, answers in zip(example.forms, example.answers, strict=True)
    )
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, answers), count in sightings.items():
        for reading in answers[:1]:
            seen[word_key(form)][coarse_tag(reading)] += count
    tables: dict[str, Any] = {
        **examples.tables,
        "rules": rules,
        "seen": dict(seen),
        "weights": {} if paper else _fit_weights(sightings, seen, examples),
        "own_states": [] if paper else _own_states(seen, examples),
        "states": [],
        "clauses": clauses,
        "multiwords": _multiword_tags(examples),
    }
    model = Model("tagger", "vest", tables)
    _count_trigrams(model, sightings, examples, paper)
    return model, Frequencies(model, examples.candidates)


def _own_states(seen: dict[str, Counter[str]], examples: Examples) -> list[str]:
    commonest = sorted(seen, key=lambda key: -seen[key].total())[:_OWN_STATES]
    split = {f"{preposition}+" for preposition in examples.candidates.lexicon.prepositions.values()}
    return sorted({"+", *split, *(key for key in commonest if seen[key].total() >= 30)})


def ends_at_clauses(examples: Examples) -> bool:
    """Tell whether colons and semicolons mostly end sentences in the largest treebank, as they do in ISDT."""
    largest = max(examples.by_corpus.values(), key=len)
    marks = Counter(i == len(s.forms) - 1 for s in largest for i, form in enumerate(s.forms) if form in (":", ";"))
    return marks[True] > marks[False]


def _multiword_tags(examples: Examples) -> dict[str, list[str]]:
    """Return the parts of speech inside the multiwords that the data always tags one way."""
    taggings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for forms, _, answers in examples:
        keys = list(map(fold, forms))
        for start, end, _ in examples.candidates.lexicon.multiwords.find(keys):
            tags = tuple(own[0].words[0].upos if own else "" for own in answers[start:end])
            taggings[" ".join(keys[start:end])][tags] += 1
    usual = {expression: counts.most_common(1)[0] for expression, counts in taggings.items()}
    return {name: list(tags) for name, (tags, count) in usual.items() if count >= max(2, 0.8 * taggings[name].total())}


def _fit_weights(
    sightings: Sightings, seen: dict[str, Counter[str]], examples: Examples
) -> dict[str, dict[str, float]]:
    """Fit the log-linear model of which reading a word takes, out of context."""
    totals: Counter[str] = Counter()
    for (form, _), count in sightings.items():
        totals[form] += count
    cases = []
    for (form, answers), count in track(sightings.items(), "Counting words"):
        readings = examples.candidates(form)
        kept = first_answer(form, readings, seen.get(word_key(form), ()), strict=False)
        levels = share_levels(form, readings, examples.candidates.lexicon.dictionary)
        shared, own_pairs = evidence(form, readings, levels, examples.candidates)
        options = [
            ([(feature, coarse_tag(reading)) for feature in shared] + pairs, reading in answers)
            for reading, pairs, keep in zip(readings, own_pairs, kept, strict=True)
            if keep
        ]
        if len(options) > 1 and any(right for _, right in options):
            cases.append((options, count * totals[form] ** -0.25))  # common words need less than their full say
    columns: dict[tuple[str, str], int] = {}
    for options, _ in cases:
        for pair in (pair for pairs, right in options for pair in pairs if right or not pair[0].startswith(_SPECIFIC)):
            columns.setdefault(pair, len(columns))
    if not columns:
        return {"": {}}
    rows = [[columns[pair] for pair in pairs if pair in columns] for options, _ in cases for pairs, _ in options]
    right = np.array([right for options, _ in cases for _, right in options])
    sizes, says = np.array([len(options) for options, _ in cases]), np.array([say for _, say in cases])
    fitted = conditional_logit(indicators(rows, len(columns)), right, sizes, says, _REGULARISATION)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for (feature, tag), weight in zip(columns, fitted.tolist(), strict=True):
        if abs(weight) >= _LEAST_WEIGHT:
            weights[feature][tag] = round(weight, 2)
    return {"": {}, **weights}


def _count_trigrams(model: Model, sightings: Sightings, examples: Examples, paper: bool) -> None:
    frequencies, own_states = Frequencies(model, examples.candidates), set(model.tables["own_states"])
    names = {}
    for form, answers in track(sightings, "Counting trigrams"):
        if len({state_name(form, reading, own_states) for reading in answers}) > 1:
            readings = examples.candidates(form)
            shares = dict(zip(readings, frequencies.shares(form, readings), strict=True))
            names[form, answers] = state_name(form, max(answers, key=shares.__getitem__), own_states)
        else:
            names[form, answers] = state_name(form, answers[0], own_states) if answers else "? ? "
    counts: Counter[str] = Counter()
    for key, name in names.items():
        counts[name] += sightings[key]
    # A rare state of one word gives way to its tag's common state.
    kept = {name: name if count >= 8 else plain_state(name) for name, count in counts.items()}
    states = {name: index for index, name in enumerate(dict.fromkeys(["edge ", "? ? ", *sorted(kept.values())]))}
    sequence = [0, 0]
    for forms, _, answers_of in examples:
        sequence += [states[kept[names[form, tuple(own)]]] for form, own in zip(forms, answers_of, strict=True)]
        sequence += [0, 0]
    model.tables["states"] = list(states)
    model.arrays = trigram_arrays(np.array(sequence), list(states), paper)
