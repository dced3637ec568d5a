"""From treebanks to a parser. It learns from the tagger's own tags, since those are what it will be given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from parlata.errors import InputError, require
from parlata.formats.gold import Treebank
from parlata.progress import track
from parlata.ranges import blocks
from parlata.storage import Model
from parlata.tagging.parsing.features import FIRST_NAMED, KINDS, ROOT, UNKNOWN, layouts, named_features, padded_places
from parlata.tagging.parsing.parser import LONGEST_STRETCH
from parlata.tagging.tagger import Tagger
from parlata.training.parser.recipe import ParserRecipe

_LEAST_USES = {"f": 12, "l": 3, "e": 12, "t": 3}  # by a feature's first letter, for it to have an embedding
_DROPOUTS = np.array([0.25, 0.15, 0.1, 0.15, 0.2, 0.1, 0.1])  # of each kind of feature, and of the layout


class Examples(NamedTuple):
    """A row for each word, and one more for the root and for padding."""

    features: np.ndarray
    heads: np.ndarray
    relations: np.ndarray
    starts: np.ndarray  # of each sentence
    sizes: np.ndarray
    weights: np.ndarray  # how often each is drawn in an epoch


def train_parser(
    treebanks: Sequence[Treebank], recipe: ParserRecipe, tagger: Tagger | None = None, weights: Sequence[float] = ()
) -> Model:
    """`weights` has one for each treebank. Sentences with no tree are left out."""
    require("train", "torch")
    examples, tables = _examples(treebanks, weights or [1] * len(treebanks), tagger or Tagger())
    return Model("parser", "biaffine", tables, _fitted(examples, tables, recipe), recipe=recipe._asdict())


def _examples(treebanks: Sequence[Treebank], weights: Sequence[float], tagger: Tagger) -> tuple[Examples, dict]:
    found = [
        (sentence, tree, weight)
        for treebank, weight in zip(treebanks, weights, strict=True)
        for sentence in treebank.sentences
        if 0 < len(tree := sentence.tree()) <= LONGEST_STRETCH
    ]
    nodes = [node for _, tree, _ in found for node in tree]
    if not any(node.head for node in nodes):
        raise InputError("The treebanks have no trees: give CoNLL-U in which each word has its HEAD and DEPREL")
    batch = tagger.tag_given([[token.given() for token in sentence.tokens] for sentence, _, _ in found])
    named = np.fromiter(named_features(batch), object).reshape(-1, len(KINDS))[batch.words["entry"]].ravel().tolist()
    names = sorted(name for name, uses in Counter(named).items() if uses >= _LEAST_USES.get(name[0], 1))
    rows = {name: row for row, name in enumerate(names, FIRST_NAMED)}
    features = np.column_stack(
        [np.reshape([rows.get(name, UNKNOWN) for name in named], (-1, len(KINDS))), layouts(batch)]
    )
    relations, labels = np.unique([node.deprel if node.head else "root" for node in nodes], return_inverse=True)
    sizes = np.array([len(tree) for _, tree, _ in found])
    examples = Examples(
        np.vstack([features, [ROOT] + [UNKNOWN] * len(KINDS)]),
        np.array([*(node.head for node in nodes), -1]),
        np.append(labels, 0),
        sizes.cumsum() - sizes,
        sizes,
        np.array([weight for _, _, weight in found]),
    )
    return examples, {"features": names, "relations": relations.tolist()}


def _batches(examples: Examples, recipe: ParserRecipe, random: np.random.Generator) -> Iterator[np.ndarray]:
    """One epoch's sentences, with those of like length together."""
    draws = np.floor(examples.weights + random.random(len(examples.weights))).astype(np.intp)
    drawn = np.arange(len(draws)).repeat(draws)
    drawn = drawn[np.argsort(examples.sizes[drawn] * random.uniform(0.93, 1.07, len(drawn)))]
    batches = blocks(drawn, examples.sizes[drawn], recipe.batch)
    return (batches[number] for number in random.permutation(len(batches)))


def _fitted(examples: Examples, tables: dict, recipe: ParserRecipe) -> dict[str, np.ndarray]:
    import torch

    from parlata.devices import best_device
    from parlata.training.layers import schedule
    from parlata.training.parser.network import Network

    torch.manual_seed(recipe.seed)
    random, device = np.random.default_rng(recipe.seed), best_device()
    network = Network(FIRST_NAMED + len(tables["features"]), len(tables["relations"]), recipe).to(device)
    batches = [batch for _ in range(recipe.epochs) for batch in _batches(examples, recipe, random)]
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, (0.9, 0.95), weight_decay=recipe.decay, fused=True)
    rates = schedule(optimiser, len(batches))
    for batch in track(batches, "Training the parser"):
        words, mirrors = padded_places(examples.starts[batch], examples.sizes[batch])
        features = examples.features[words]
        features[1:] *= random.random(features[1:].shape, np.float32) >= _DROPOUTS
        columns = features, mirrors, examples.heads[words], examples.relations[words]
        (network.loss(*(torch.from_numpy(column).to(device) for column in columns)) / recipe.batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        network.clamp()
    return network.arrays()
