"""The parts that the teacher and the student share: reading a token's features, and scoring its candidates."""

import numpy as np
import torch
from torch import Tensor, nn

from parlata.training.tagger.dataset import Dataset

PRIOR_SCALE = 3  # lets the priors, which start at zero and must grow large, learn faster
_IMPOSSIBLE = -1e4


class TokenTables(nn.Module):
    """The dataset's tables of distinct tokens, on the training device."""

    features: Tensor
    candidates: Tensor
    candidate_priors: Tensor
    dropout: Tensor
    parts: Tensor
    part_starts: Tensor

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        # Rare features drop out most, so that the others learn to tag unknown words.
        dropout = 0.1 + 6 / (12 + dataset.feature_sightings)
        self.part_names, parts = _parts(dataset.classes)
        arrays = {
            "features": dataset.features,
            "candidates": dataset.candidates.astype(np.int32),
            "candidate_priors": dataset.candidate_priors,
            "dropout": dropout.astype(np.float32),
            "parts": np.concatenate(parts[1:]),
            "part_starts": np.cumsum([0, *map(len, parts[:-1])]),
        }
        for name, array in arrays.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)
        self.priors = nn.Parameter(torch.zeros(len(dataset.priors)))

    def features_of(self, types: Tensor) -> Tensor:
        features = self.features[types].long()
        if self.training:
            features = features * (torch.rand(features.shape, device=features.device) > self.dropout[features])
        return features


def _parts(classes: list[str]) -> tuple[list[str], list[list[int]]]:
    """Tell what each class is made of, so that rare ones share what the common ones learn."""
    columns: dict[str, int] = {}
    rows: list[list[int]] = [[]]
    for name in classes[1:]:
        upos, xpos, split, feats = name.split(" ", 3)
        parts = [name.partition("|Lemma=")[0], upos, f"{upos} {xpos}", f"{upos} {split}", *feats.split("|")]
        parts += [f"{upos} {pair}" for pair in feats.split("|")]
        rows.append([columns.setdefault(part, len(columns)) for part in dict.fromkeys(parts)])
    return list(columns), rows


class ReadingHead(nn.Module):
    def __init__(self, tables: TokenTables, width: int) -> None:
        super().__init__()
        self.parts = nn.Parameter(torch.randn(len(tables.part_names), width + 1) * 0.01)
        self.end = nn.Linear(width, 1)

    def classes(self, tables: TokenTables) -> tuple[Tensor, Tensor]:
        """Return each class's vector and bias."""
        matrix = nn.functional.embedding_bag(tables.parts, self.parts, tables.part_starts, mode="sum")
        return matrix[:, :-1], matrix[:, -1]

    def forward(self, tables: TokenTables, states: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log probability of each token's candidates, and the log odds that it ends a sentence."""
        candidates = tables.candidates[types]
        tokens, slots = candidates.nonzero(as_tuple=True)
        own, (vectors, biases) = candidates[tokens, slots].long(), self.classes(tables)
        scores = (states.index_select(0, tokens) * vectors.index_select(0, own)).sum(1) + biases.gather(0, own)
        priors = tables.priors.gather(0, tables.candidate_priors[types[tokens], slots].flatten().long())
        scores = scores + priors.view(len(own), -1).sum(1) * PRIOR_SCALE
        padded = scores.new_full(candidates.shape, _IMPOSSIBLE).index_put((tokens, slots), scores)
        return padded.log_softmax(1), self.end(states)[:, 0]


def reading_loss(log_shares: Tensor, candidates: Tensor, answers: Tensor, weights: Tensor | None) -> Tensor:
    """Sum the cross-entropy over tokens. Without weights, the model may share its belief among the answers."""
    matches = (candidates[:, :, None] == answers[:, None, :]) & (answers[:, None, :] > 0)
    if weights is None:
        right = matches.any(2)
        targets = log_shares.detach().masked_fill(~right, 2 * _IMPOSSIBLE).softmax(1) * right
    else:
        targets = (matches * weights[:, None, :]).sum(2)
        targets = targets / targets.sum(1, keepdim=True).clamp(min=0.5)
    return -(targets * log_shares).sum()
