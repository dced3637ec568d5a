"""The trainable twin of `parlata.tagging.parsing.network`: a small biaffine parser, after Dozat and Manning (2017)."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from parlata.devices import mixed_precision
from parlata.tagging.parsing.features import DISTANCE_GROUPS, distance_groups
from parlata.tagging.parsing.network import EMBEDDING_STEPS, WEIGHT_STEPS
from parlata.training.layers import whole
from parlata.training.parser.recipe import ParserRecipe

_ENCODED_DROPOUT = 0.1  # of whole words


class Roles(NamedTuple):
    scores: Tensor
    own: Tensor
    other: Tensor


class Network(nn.Module):
    def __init__(self, features: int, relations: int, recipe: ParserRecipe, encoded: int = 0) -> None:
        """A teacher also reads vectors of the size `encoded`."""
        super().__init__()
        width, hidden = recipe.width, recipe.hidden
        self.embeddings = nn.Embedding(features, width, padding_idx=0)
        nn.init.normal_(self.embeddings.weight[1:], std=0.1)
        self.encoded = nn.Linear(encoded, width) if encoded else None
        sizes = [width] + [2 * hidden] * (recipe.layers - 1)
        self.lstms = nn.ModuleList(nn.LSTM(size, hidden) for size in sizes for _ in range(2))
        # A word as a dependent and as a head, for its arc and then for its relation, and the distances that it likes.
        self._sizes = [recipe.scorer] * 4 + [DISTANCE_GROUPS]
        self.roles = nn.Linear(2 * hidden, sum(self._sizes))
        self.arc = nn.Linear(recipe.scorer, recipe.scorer)
        nn.init.zeros_(self.arc.weight)
        self.relation = nn.Linear(2 * recipe.scorer, relations)
        self._dropout = recipe.dropout

    def _dropped(self, states: Tensor) -> Tensor:
        """One mask serves a whole sentence."""
        return states * nn.functional.dropout(torch.ones_like(states[:1]), self._dropout, self.training)

    def forward(self, features: Tensor, mirrors: Tensor, encoded: Tensor | None = None) -> Roles:
        """Each has a row for each step and a column for each sentence, as `padded_places` gives."""
        steps, count = mirrors.shape
        mirrored = (mirrors * count + torch.arange(count, device=mirrors.device)).flatten()

        def mirror(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirrored).view_as(states)

        summed = nn.functional.embedding_bag(features.flatten(0, 1), self.embeddings.weight, mode="sum", padding_idx=0)
        states = summed.view(steps, count, -1)
        with mixed_precision(mirrors.device):
            if self.encoded and encoded is not None:
                kept = nn.functional.dropout(torch.ones_like(states[..., :1]), _ENCODED_DROPOUT, self.training)
                states = states + kept * self.encoded(self._dropped(encoded.float()))
            for layer, (ahead, back) in enumerate(zip(self.lstms[::2], self.lstms[1::2], strict=True)):
                inputs = self._dropped(states)
                outputs = torch.cat([ahead(inputs)[0], mirror(back(mirror(inputs))[0])], 2)
                states = states + outputs if layer else outputs
            roles = self.roles(self._dropped(states)).float().transpose(0, 1)
        dependents, governors, own, other, distances = roles.split(self._sizes, 2)
        groups = torch.from_numpy(distance_groups(steps)).to(mirrors.device).expand(count, -1, -1)
        scores = self.arc(dependents.relu()) @ governors.relu().transpose(1, 2) + distances.gather(2, groups)
        return Roles(scores, own, other)

    def relations(self, roles: Roles, heads: Tensor) -> Tensor:
        """Each word's scores. `heads` has a row for each sentence, in which the root and padding have -1."""
        own = roles.own[heads >= 0]
        other = roles.other.gather(1, heads.clamp(min=0)[..., None].expand_as(roles.other))[heads >= 0]
        return self.relation(torch.cat([(own + other).relu(), own.tanh() * other.tanh()], 1))

    def loss(self, roles: Roles, heads: Tensor, relations: Tensor) -> Tensor:
        is_word, places = heads >= 0, torch.arange(heads.shape[1], device=heads.device)
        is_padding = ~is_word & (places > 0)
        scores = roles.scores.masked_fill(is_padding[:, None, :] | (places == places[:, None]), -1e4)
        loss = partial(nn.functional.cross_entropy, reduction="sum")
        return loss(scores[is_word], heads[is_word]) + loss(self.relations(roles, heads), relations[is_word])

    def clamp(self) -> None:
        """Keep the weights within what a byte holds."""
        for name, parameter in self.named_parameters():
            if "weight" in name:
                limit = 127 / (EMBEDDING_STEPS if name.startswith("embeddings") else WEIGHT_STEPS)
                parameter.data.clamp_(-limit, limit)

    def arrays(self, features: int) -> dict[str, np.ndarray]:
        found = {"embeddings": whole(self.embeddings.weight[:features] * EMBEDDING_STEPS, np.int8)}
        for name in "roles", "arc", "relation":
            layer = getattr(self, name)
            found |= {
                f"{name}.weight": whole(layer.weight.T * WEIGHT_STEPS, np.int8),
                f"{name}.bias": _plain(layer.bias),
            }
        for layer, pair in enumerate(zip(self.lstms[::2], self.lstms[1::2], strict=True)):
            both = {
                name: torch.stack([lstm.get_parameter(name) for lstm in pair]) for name, _ in pair[0].named_parameters()
            }
            found |= {
                f"lstm{layer}.weight": whole(both["weight_ih_l0"].mT * WEIGHT_STEPS, np.int8),
                f"lstm{layer}.recurrent": whole(both["weight_hh_l0"].mT * WEIGHT_STEPS, np.int8),
                f"lstm{layer}.bias": _plain(both["bias_ih_l0"] + both["bias_hh_l0"]),
            }
        return found


def _plain(values: Tensor) -> np.ndarray:
    return values.detach().cpu().numpy()
