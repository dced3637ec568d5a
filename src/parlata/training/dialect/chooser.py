"""Training the network that chooses a gloss.

A text's options come from a glossary that was built without it, so the network meets unlisted words as it will in use.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.glossary import Glossary, numbers_in
from parlata.progress import track
from parlata.storage import Model
from parlata.tagging.context import Context
from parlata.tagging.dialect.features import KEEP
from parlata.tagging.dialect.finding import ENOUGH, Finder, stretch_gaps
from parlata.tagging.dialect.options import Options, Proposer
from parlata.tagging.layers import ACTIVATION_STEPS
from parlata.text.spelling import fold
from parlata.text.tokens import Tokens
from parlata.training.dialect.glossed import Glossed
from parlata.training.layers import LARGEST_EMBEDDING, Layer, around, layer_arrays, schedule, whole

_WIDTH, _DILATIONS = 64, (1, 1, 2)
_RATE, _DECAY, _DROPOUT, _FORM_DROPOUT = 5e-3, 0.5, 0.1, 0.3
_BATCH = 3_000  # tokens
_UNKNOWN = KEEP - 1  # in place of a gloss


class Example(NamedTuple):
    """A batch of tokens."""

    options: Options
    gaps: np.ndarray
    is_right: np.ndarray  # for each option of each token. None is, where the gloss is unknown


def examples(model: Model, texts: Sequence[Glossed], random: np.random.Generator) -> Iterator[Example]:
    glossary, lexicon = Glossary(model), Lexicon.bundled()
    find, propose = Finder(glossary, model.arrays["strengths"], lexicon.dictionary), Proposer(model, glossary, lexicon)
    stems = np.array([glossary.glosses.restore_key(number) for number in range(len(glossary.glosses))], "U5")
    texts = [texts[number] for number in random.permutation(len(texts))]
    forms = [form for text in texts for form in text.forms]
    all_gaps = np.array([gap for text in texts for gap in text.gaps], np.int8)
    near, strengths = find(Tokens.bare(forms, all_gaps))
    gaps = stretch_gaps(near, all_gaps)
    labels = [(gloss, text.region) for text in texts for gloss in text.glosses]
    for part in np.array_split(np.arange(len(near)), len(near) // _BATCH + 1):
        tokens, own_gaps = near[part].tolist(), stretch_gaps(part, gaps)
        own, (glosses, regions) = [forms[t] for t in tokens], zip(*(labels[t] for t in tokens), strict=True)
        options = propose(own, own_gaps, strengths[part])
        right = numbers_in(glossary.glosses, [gloss or "\n" for gloss in glosses])
        keeps = np.array([gloss == fold(form) for form, gloss in zip(own, glosses, strict=True)])
        # Italian prose has some dialect too, which must not teach the network to overlook it.
        is_prose = np.array([not region and form.islower() for region, form in zip(regions, own, strict=True)])
        is_doubtful = is_prose & _is_among_signs(strengths[part])
        answers = np.where(keeps & ~is_doubtful, KEEP, np.where((right < 0) | keeps, _UNKNOWN, right))
        tables = (name for name in Options._fields if name.endswith("features"))
        small = options._replace(**{name: getattr(options, name).astype(np.uint16) for name in tables})
        yield Example(small, own_gaps, _right_options(model, stems, options, answers))


def _is_among_signs(strengths: np.ndarray) -> np.ndarray:
    return (strengths == ENOUGH) & (np.convolve(strengths, np.ones(9))[4:-4] >= 2 * ENOUGH)


def _right_options(model: Model, stems: np.ndarray, options: Options, answers: np.ndarray) -> np.ndarray:
    """Where the gloss is no option, the nearest with its part of speech are right.

    Another form of the same word comes first, then a listed word or a stand-in. Each is better if it agrees alike.
    """
    firsts, counts, rows = options.by_token()
    glosses, answers = options.glosses[rows], answers.repeat(counts)
    upos, agreement = model.arrays["glosses.upos"], model.arrays["glosses.agreement"]
    is_alike = (answers >= 0) & (glosses >= 0) & (upos[glosses] == upos[answers])
    is_harmless = np.isin(glosses, model.arrays["stand_ins"]) | options.is_listed[rows]
    nearness = np.select([stems[glosses] == stems[answers], is_harmless], [5, 3], 1)
    grades = np.where(glosses == answers, 9, is_alike * (nearness + (agreement[glosses] == agreement[answers])))
    return (grades > 0) & (grades == np.maximum.reduceat(grades, firsts).repeat(counts))


class Network(nn.Module):
    """The trainable twin of `parlata.tagging.dialect.chooser.Chooser`."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.randn(features, _WIDTH) * 0.02)
        self.biases = nn.Parameter(torch.zeros(features))
        self.convolutions = [Layer(3 * _WIDTH, _WIDTH) for _ in _DILATIONS]
        self.output = Layer(_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(self.convolutions)

    def loss(self, example: Example) -> Tensor:
        options, context = example.options, Context(example.gaps)
        tables = [
            torch.from_numpy(table.T.astype(np.int64))
            for table in (options.type_features, options.token_features, options.option_features)
        ]
        used, places = torch.cat([table.flatten() for table in tables]).unique(return_inverse=True)
        embeddings, parts = self.embeddings.index_select(0, used), places.split([table.numel() for table in tables])

        def summed(number: int, dropout: float) -> Tensor:
            kept = (torch.rand(tables[number].shape) >= dropout) / (1 - dropout)
            return nn.functional.embedding_bag(
                parts[number].view_as(tables[number]), embeddings, mode="sum", per_sample_weights=kept
            )

        states = summed(0, _FORM_DROPOUT).index_select(0, torch.from_numpy(options.types)) + summed(1, 0)
        for layer, dilation in zip(self.convolutions, _DILATIONS, strict=True):
            states = states + layer(
                around(states, torch.from_numpy(context.neighbours([-dilation, 0, dilation]).copy()))
            )
        _, counts, option_rows = options.by_token()
        rows = torch.from_numpy(option_rows)
        owners = torch.from_numpy(np.arange(len(counts)).repeat(counts))
        scores = (self.output(states).index_select(0, owners) * summed(2, _DROPOUT).index_select(0, rows)).sum(1)
        scores = scores + self.biases[tables[2]].sum(1).index_select(0, rows)
        odds = (
            scores - torch.full((len(counts),), -1e9).scatter_reduce(0, owners, scores.detach(), "amax")[owners]
        ).exp()
        totals, right = (
            torch.zeros(len(counts)).index_add(0, owners, own)
            for own in (odds, odds * torch.from_numpy(example.is_right))
        )
        return -((right + 1e-12) / totals).log()[right > 0].sum() / _BATCH


def chooser_arrays(batches: Sequence[Example], epochs: int) -> tuple[dict[str, list[int]], dict[str, np.ndarray]]:
    """Return a model's tables and arrays."""
    torch.manual_seed(0)
    network, random = Network(batches[0].options.embeddings), np.random.default_rng(0)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, (0.9, 0.98), weight_decay=_DECAY, fused=True)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)]).tolist()
    rates = schedule(optimiser, len(order))
    for number in track(order, "Training the chooser of glosses"):
        network.loss(batches[number]).backward()
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        network.embeddings.data.clamp_(-LARGEST_EMBEDDING, LARGEST_EMBEDDING)
    arrays = {
        "embeddings": whole(network.embeddings * ACTIVATION_STEPS, np.int8),
        "biases": whole(network.biases * ACTIVATION_STEPS, np.int16),
        **layer_arrays("convolution", network.convolutions),
        **layer_arrays("output", [network.output]),
    }
    return {"dilations": list(_DILATIONS)}, arrays
