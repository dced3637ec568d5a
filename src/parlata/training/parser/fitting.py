"""The loop that trains a parser's network, be it the small one or its teacher's."""

from collections.abc import Iterator

import numpy as np
import torch

from parlata.devices import best_device
from parlata.progress import track
from parlata.ranges import blocks
from parlata.tagging.parsing.features import FIRST_NAMED, padded_places
from parlata.training.layers import schedule
from parlata.training.parser.examples import Examples
from parlata.training.parser.network import Network
from parlata.training.parser.recipe import ParserRecipe

_DROPOUTS = np.array([0.25, 0.15, 0.1, 0.15, 0.2, 0.1, 0.1, 0])  # of each kind of feature, the layout and conventions


def fitted(examples: Examples, tables: dict, recipe: ParserRecipe, encoded: torch.Tensor | None = None) -> Network:
    """`encoded` has a pretrained encoder's vector for each row of the examples."""
    torch.manual_seed(recipe.seed)
    random, device = np.random.default_rng(recipe.seed), best_device()
    rows = max(int(examples.features.max()) + 1, FIRST_NAMED + len(tables["features"]))
    network = Network(rows, len(tables["relations"]), recipe, 0 if encoded is None else encoded.shape[1]).to(device)
    batches = [batch for _ in range(recipe.epochs) for batch in _batches(examples, recipe, random)]
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, (0.9, 0.95), weight_decay=recipe.decay, fused=True)
    rates = schedule(optimiser, len(batches))
    for batch in track(batches, "Training the parser" if encoded is None else "Training the teacher"):
        words, mirrors = padded_places(examples.starts[batch], examples.sizes[batch])
        features = examples.features[words]
        features[1:] *= random.random(features[1:].shape, np.float32) >= _DROPOUTS
        inputs = [torch.from_numpy(column).to(device) for column in (features, mirrors)]
        roles = network(*inputs, None if encoded is None else encoded[words].to(device))
        answers = [torch.from_numpy(column[words.T]).to(device) for column in (examples.heads, examples.relations)]
        (network.loss(roles, *answers) / recipe.batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        network.clamp()
    return network.eval()


def _batches(examples: Examples, recipe: ParserRecipe, random: np.random.Generator) -> Iterator[np.ndarray]:
    """One epoch's sentences, with those of like length together."""
    draws = np.floor(examples.weights + random.random(len(examples.weights))).astype(np.intp)
    drawn = np.arange(len(draws)).repeat(draws)
    drawn = drawn[np.argsort(examples.sizes[drawn] * random.uniform(0.93, 1.07, len(drawn)))]
    batches = blocks(drawn, examples.sizes[drawn], recipe.batch)
    return (batches[number] for number in random.permutation(len(batches)))
