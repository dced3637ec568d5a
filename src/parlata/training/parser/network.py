"""The trainable twin of `parlata.tagging.parsing.network`: a small biaffine parser, after Dozat and Manning (2017)."""

import numpy as np
import torch
from torch import Tensor, nn

from parlata.devices import mixed_precision
from parlata.tagging.parsing.features import DISTANCE_GROUPS, distance_groups
from parlata.tagging.parsing.network import EMBEDDING_STEPS, WEIGHT_STEPS
from parlata.training.layers import whole
from parlata.training.parser.recipe import ParserRecipe


class Network(nn.Module):
    def __init__(self, features: int, relations: int, recipe: ParserRecipe) -> None:
        super().__init__()
        width, hidden = recipe.width, recipe.hidden
        self.embeddings = nn.Embedding(features, width, padding_idx=0)
        nn.init.normal_(self.embeddings.weight[1:], std=0.1)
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

    def loss(self, features: Tensor, mirrors: Tensor, heads: Tensor, relations: Tensor) -> Tensor:
        """Each has a row for each step and a column for each sentence. The root and padding have a head of -1."""
        steps, count = heads.shape
        mirrored = (mirrors * count + torch.arange(count, device=heads.device)).flatten()

        def mirror(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirrored).view_as(states)

        summed = nn.functional.embedding_bag(features.flatten(0, 1), self.embeddings.weight, mode="sum", padding_idx=0)
        states = summed.view(steps, count, -1)
        with mixed_precision(heads.device):
            for layer, (ahead, back) in enumerate(zip(self.lstms[::2], self.lstms[1::2], strict=True)):
                inputs = self._dropped(states)
                outputs = torch.cat([ahead(inputs)[0], mirror(back(mirror(inputs))[0])], 2)
                states = states + outputs if layer else outputs
            roles = self.roles(self._dropped(states)).float().transpose(0, 1)
        dependents, governors, own, other, distances = roles.split(self._sizes, 2)
        groups = torch.from_numpy(distance_groups(steps)).to(heads.device).expand(count, -1, -1)
        scores = self.arc(dependents.relu()) @ governors.relu().transpose(1, 2) + distances.gather(2, groups)
        heads, is_word = heads.T, heads.T >= 0
        is_padding = ~is_word & (torch.arange(steps, device=heads.device) > 0)
        scores = scores.masked_fill(
            is_padding[:, None, :] | torch.eye(steps, dtype=torch.bool, device=heads.device), -1e4
        )
        own, other = own[is_word], other.gather(1, heads.clamp(min=0)[..., None].expand_as(other))[is_word]
        labels = self.relation(torch.cat([(own + other).relu(), own.tanh() * other.tanh()], 1))
        loss = nn.functional.cross_entropy
        return loss(scores[is_word], heads[is_word], reduction="sum") + loss(
            labels, relations.T[is_word], reduction="sum"
        )

    def clamp(self) -> None:
        """Keep the weights within what a byte holds."""
        for name, parameter in self.named_parameters():
            if "weight" in name:
                limit = 127 / (EMBEDDING_STEPS if name.startswith("embeddings") else WEIGHT_STEPS)
                parameter.data.clamp_(-limit, limit)

    def arrays(self) -> dict[str, np.ndarray]:
        found = {"embeddings": whole(self.embeddings.weight * EMBEDDING_STEPS, np.int8)}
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
