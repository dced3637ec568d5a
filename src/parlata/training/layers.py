"""The trainable twins of `parlata.tagging.layers`."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from parlata.devices import mixed_precision
from parlata.tagging.layers import ACTIVATION_STEPS, WEIGHT_STEPS

LARGEST_EMBEDDING = 127 / ACTIVATION_STEPS


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        with mixed_precision(inputs.device):
            return self.norm(self.linear(inputs)).relu().float()

    def folded(self) -> tuple[Tensor, Tensor]:
        """Return the weight and bias that do the work of both parts."""
        assert self.norm.running_var is not None and self.norm.running_mean is not None
        scale = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return self.linear.weight.T * scale, self.norm.bias - scale * self.norm.running_mean


def around(states: Tensor, places: Tensor) -> Tensor:
    """Each token's neighbours side by side, with zeros past a boundary."""
    return nn.functional.pad(states, (0, 0, 0, 1)).index_select(0, places.flatten()).view(len(places), -1)


def whole(values: Tensor, kind: type) -> np.ndarray:
    return values.detach().round().cpu().numpy().astype(kind)


def layer_arrays(group: str, layers: Iterable[Layer]) -> dict[str, np.ndarray]:
    arrays = {}
    for number, (weight, bias) in enumerate(layer.folded() for layer in layers):
        arrays[f"{group}{number}.weight"] = whole(weight * WEIGHT_STEPS, np.int32)
        arrays[f"{group}{number}.bias"] = whole(bias * WEIGHT_STEPS * ACTIVATION_STEPS, np.int32)
    return arrays


def schedule(optimiser: torch.optim.Optimizer, steps: int) -> torch.optim.lr_scheduler.LambdaLR:
    """Warm up, then decay in a straight line."""
    return torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / (steps / 16), 1 - step / steps))
