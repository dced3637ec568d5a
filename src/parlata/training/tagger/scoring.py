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
            "parts": parts,
        }
        for name, array in arrays.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)
        self.priors = nn.Parameter(torch.zeros(len(dataset.priors)))

    def features_of(self, types: Tensor) -> Tensor:
        features = self.features[types].long()
        if self.training:
            features = features * (torch.rand(features.shape, device=features.device) > self.dropout[features])
        return features


def _parts(classes: list[str]) -> tuple[list[str], np.ndarray]:
    """Tell what each class is made of, so that rare ones share what the common ones learn."""
    columns: dict[str, int] = {}
    rows = []
    for name in classes[1:]:
        upos, xpos, split, feats = name.split(" ", 3)
        parts = [name.partition("|Lemma=")[0], upos, f"{upos} {xpos}", f"{upos} {split}", *feats.split("|")]
        parts += [f"{upos} {pair}" for pair in feats.split("|")]
        rows.append([columns.setdefault(part, len(columns)) for part in parts])
    matrix = np.zeros((len(classes), len(columns)), np.float32)
    for row, own in enumerate(rows, 1):
        matrix[row, own] = 1
    return list(columns), matrix


class ReadingHead(nn.Module):
    def __init__(self, tables: TokenTables, width: int) -> None:
        super().__init__()
        self.parts = nn.Parameter(torch.randn(tables.parts.shape[1], width + 1) * 0.01)
        self.end = nn.Linear(width, 1)

    def classes(self, tables: TokenTables) -> tuple[Tensor, Tensor]:
        """Return each class's vector and bias."""
        matrix = tables.parts @ self.parts
        return matrix[:, :-1], matrix[:, -1]

    def forward(self, tables: TokenTables, states: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log probability of each token's candidates, and the log odds that it ends a sentence."""
        candidates = tables.candidates[types].long()
        scores = nn.functional.linear(states, *self.classes(tables)).gather(1, candidates).float()
        priors = tables.priors.gather(0, tables.candidate_priors[types].flatten().long()).view(*scores.shape, -1)
        priors = priors.sum(2) * PRIOR_SCALE
        return (scores + priors).masked_fill(candidates == 0, _IMPOSSIBLE).log_softmax(1), self.end(states)[:, 0]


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


def schedule(optimiser: torch.optim.Optimizer, steps: int) -> torch.optim.lr_scheduler.LambdaLR:
    """Warm up, then decay in a straight line."""
    return torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / (steps / 16), 1 - step / steps))
