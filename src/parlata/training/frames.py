"""Learn verb frames, and the weights that class prepositions and subordinators, from dependency trees."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from parlata.evaluation.derived import distrib_units
from parlata.formats.gold import GoldSentence, Node
from parlata.tagging.tagsets import Frames
from parlata.tagging.tagsets.attachment import CLASSES, features
from parlata.training.regression import conditional_logit, indicators

FEWEST_USES = 3  # of a verb, for it to have a frame
USUAL_SHARE = 0.15  # of a verb's uses, for a complement to be in its frame
FEWEST_SIGHTINGS = 2  # of a feature, for it to have weights
SMALLEST_WEIGHT = 0.1
PENALTY = 6.0


def learn_frames(sentences: Iterable[GoldSentence]) -> Frames:
    """Sentences without a tree or without lemmas are passed over."""
    parsed = [(s, tree) for s in sentences for tree in [s.tree()] if any(word.lemma for word in tree)]
    frames = Frames(verbs=_verb_frames([tree for _, tree in parsed]))
    examples = defaultdict(list)
    for sentence, _ in parsed:
        labelled = distrib_units(sentence)
        units = [unit for unit, _ in labelled]
        for place, (unit, label) in enumerate(labelled):
            if unit.tag in CLASSES:
                examples[unit.tag].append((features(units, place, frames), CLASSES[unit.tag].index(label)))
    frames["weights"] = {kind: _fit(own, len(CLASSES[kind])) for kind, own in examples.items()}
    return frames


def _verb_frames(trees: list[list[Node]]) -> dict[str, list[str]]:
    uses: Counter[str] = Counter()
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for words in trees:
        for word in words:
            if word.upos == "VERB":
                uses[word.lemma] += 1
                seen[word.lemma].update(_complements(words, word))
    return {
        verb: sorted(complement for complement, count in seen[verb].items() if count >= USUAL_SHARE * total)
        for verb, total in sorted(uses.items())
        if total >= FEWEST_USES
    }


def _complements(words: list[Node], verb: Node) -> set[str]:
    dependents = [word for word in words if word.head == verb.id]
    phrases = {word.id for word in dependents if word.relation in ("obl", "xcomp")}
    found = {word.lemma for word in words if word.upos == "ADP" and word.head in phrases}
    # A passive, and a participle that modifies a noun, show an object as well.
    passive = verb.deprel == "acl" and "VerbForm=Part" in verb.feats
    if passive or any(word.deprel.endswith(("obj", ":pass")) and word.deprel != "iobj" for word in dependents):
        found.add("object")
    if any(word.deprel == "ccomp" for word in dependents):
        found.add("clause")
    return found


def _fit(examples: list[tuple[list[str], int]], classes: int) -> dict[str, list[float]]:
    """Multinomial logistic regression."""
    counts = Counter(name for names, _ in examples for name in names)
    kept = sorted(name for name, count in counts.items() if count >= FEWEST_SIGHTINGS)
    first = {name: classes * row for row, name in enumerate(kept)}
    rows = [[first[name] + own for name in names if name in first] for names, _ in examples for own in range(classes)]
    right = np.eye(classes, dtype=bool)[[label for _, label in examples]].ravel()
    sizes, says = np.full(len(examples), classes), np.ones(len(examples))
    weights = (
        conditional_logit(indicators(rows, classes * len(kept)), right, sizes, says, PENALTY) if kept else sizes[:0]
    )
    learnt = zip(kept, weights.reshape(-1, classes).round(2).tolist(), strict=True)
    return {name: row for name, row in learnt if max(map(abs, row)) >= SMALLEST_WEIGHT}
