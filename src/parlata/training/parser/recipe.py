"""The settings of a parser's training."""

from typing import NamedTuple


class ParserRecipe(NamedTuple):
    epochs: int = 40
    batch: int = 1500  # words
    rate: float = 6e-3
    decay: float = 0.1
    dropout: float = 0.25
    width: int = 96  # of the embeddings
    hidden: int = 96  # of each direction of each layer
    layers: int = 3
    scorer: int = 96
    seed: int = 0
