"""Training the small network, and turning it into the arrays that tagging runs on."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from parlata.devices import best_device
from parlata.progress import track
from parlata.staging import write_whole
from parlata.storage import Model
from parlata.tagging.context import LAYOUTS, Context
from parlata.tagging.layers import ACTIVATION_STEPS, WEIGHT_STEPS
from parlata.text.tokens import BOUNDARY
from parlata.training.layers import LARGEST_EMBEDDING, Layer, around, layer_arrays, schedule, whole
from parlata.training.tagger.dataset import UNKNOWN_END, Dataset
from parlata.training.tagger.recipe import NetworkRecipe
from parlata.training.tagger.sampling import Sample, Sampler
from parlata.training.tagger.scoring import PRIOR_SCALE, ReadingHead, TokenTables, reading_loss

_FEWEST_STEPS = 150
_CHECKPOINT_STEPS = 1_000


class Student(nn.Module):
    """The trainable twin of `parlata.tagging.network.NetworkEngine`."""

    def __init__(self, dataset: Dataset, recipe: NetworkRecipe) -> None:
        super().__init__()
        width = recipe.width
        self.recipe = recipe
        self.tables = TokenTables(dataset)
        self.embeddings = nn.EmbeddingBag(len(dataset.feature_sightings), width, mode="sum")
        self.layouts = nn.Embedding(LAYOUTS, width)
        for table in self.embeddings.weight, self.layouts.weight:
            nn.init.normal_(table, std=0.05)
        self.convolutions = [Layer(3 * width, width) for _ in recipe.dilations]
        self.seconds = [Layer(len(recipe.reach) * width, recipe.second_width), Layer(recipe.second_width, width)]
        self.layers = nn.ModuleList(self.convolutions + self.seconds)
        self.first, self.second = ReadingHead(self.tables, width), ReadingHead(self.tables, width)

    def loss(self, batch: Sample, dataset: Dataset) -> Tensor:
        def tensor(array: np.ndarray) -> Tensor:
            return torch.from_numpy(np.ascontiguousarray(array)).to(self.layouts.weight.device, non_blocking=True)

        context, types = Context(batch.gaps), tensor(batch.types)
        layouts = tensor(context.layouts(dataset.styles[batch.types]))
        states = self.embeddings(self.tables.features_of(types)) + self.layouts(layouts)
        for layer, dilation in zip(self.convolutions, self.recipe.dilations, strict=True):
            states = states + layer(around(states, tensor(context.neighbours([-dilation, 0, dilation]))))
        answers, candidates = tensor(dataset.answers[batch.places]), self.tables.candidates[types]
        weights = None if dataset.answer_weights is None else tensor(dataset.answer_weights[batch.places]).float()
        ends = tensor(np.where(batch.gaps == BOUNDARY, UNKNOWN_END, dataset.ends[batch.places])).float()

        def judged(rows: Tensor | slice, log_shares: Tensor, end_odds: Tensor) -> Tensor:
            known = (ends[rows] != UNKNOWN_END).float()
            ending = nn.functional.binary_cross_entropy_with_logits(
                end_odds, ends[rows] * known, known, reduction="sum"
            )
            own_weights = None if weights is None else weights[rows]
            return reading_loss(log_shares, candidates[rows], answers[rows], own_weights) + 2 * ending

        log_shares, end_odds = self.first(self.tables, states, types)
        # The second look trains on more tokens than it will see, and always on the two that normalising needs.
        doubt = self.recipe.doubt / 8
        doubtful = (log_shares.max(1).values.exp() < 1 - doubt) | (end_odds.abs() < -np.log(doubt))
        doubtful[:2] = True
        again = doubtful.nonzero()[:, 0]
        hidden = self.seconds[0](around(states, tensor(context.neighbours(list(self.recipe.reach)))[again]))
        hidden = self.seconds[1](hidden)
        second = judged(again, *self.second(self.tables, hidden, types[again]))
        return (judged(slice(None), log_shares, end_odds) + second) / len(types)

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        weights, biases = {}, {}
        for name, head in ("first", self.first), ("second", self.second):
            weights[f"{name}.classes"], biases[f"{name}.class_bias"] = head.classes(self.tables)
            weights[f"{name}.end"], biases[f"{name}.end_bias"] = head.end.weight[0], head.end.bias
        return {
            **layer_arrays("convolution", self.convolutions),
            **layer_arrays("second", self.seconds),
            "embeddings": whole(self.embeddings.weight * ACTIVATION_STEPS, np.int8),
            "layouts": whole(self.layouts.weight * ACTIVATION_STEPS, np.int16),
            **{name: whole(weight * WEIGHT_STEPS, np.int32) for name, weight in weights.items()},
            **{name: whole(bias * WEIGHT_STEPS * ACTIVATION_STEPS, np.int32) for name, bias in biases.items()},
        }


def train_student(dataset: Dataset, recipe: NetworkRecipe, work: Path | None = None) -> Model:
    """With a `work` folder, a run that was stopped resumes from its last checkpoint."""
    torch.manual_seed(recipe.seed)
    student, sample = Student(dataset, recipe).to(best_device()), Sampler(dataset, recipe)
    steps = max(_FEWEST_STEPS, round(sample.tokens / sample.size))
    optimiser = torch.optim.AdamW(student.parameters(), recipe.rate, (0.9, 0.98), weight_decay=0.1, fused=True)
    rates = schedule(optimiser, steps)
    parts: list[Any] = [student, optimiser, rates]
    data = (dataset.features, dataset.candidates, dataset.answers, dataset.by_line("weight"))
    key = hashlib.sha256(repr(recipe).encode() + b"".join(array.tobytes() for array in data)).hexdigest()[:12]
    checkpoint = work and work / f"network-{key}.pt"
    if checkpoint and checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, best_device()), strict=True):
            part.load_state_dict(state)
    for step in track(range(rates.last_epoch, steps), "Training the network"):
        student.loss(sample(step), dataset).backward()
        optimiser.step()
        rates.step()
        optimiser.zero_grad()
        student.embeddings.weight.data.clamp_(-LARGEST_EMBEDDING, LARGEST_EMBEDDING)
        if checkpoint and (steps - rates.last_epoch) % _CHECKPOINT_STEPS == 0:
            torch.save([part.state_dict() for part in parts], content := io.BytesIO())
            write_whole(checkpoint, content.getvalue())
    priors = [round(prior * PRIOR_SCALE, 3) for prior in student.tables.priors.tolist()]
    tables = {
        "classes": dataset.classes,
        "features": dataset.feature_names,
        "priors": dict(zip(dataset.priors, priors, strict=True)),
        "dilations": list(recipe.dilations),
        "reach": list(recipe.reach),
        "doubt": recipe.doubt,
        "respelling_penalty": recipe.respelling_penalty,
    }
    return Model("tagger", "network", tables, student.arrays())
