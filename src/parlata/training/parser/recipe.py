"""The settings of a parser's training."""

from typing import NamedTuple


class ParserRecipe(NamedTuple):
    epochs: int = 40
    batch: int = 1500  # words
    rate: float = 6e-3
    decay: float = 0.1
    dropout: float = 0.25
    features: int = 18_000  # the most that get an embedding
    width: int = 96  # of the embeddings
    hidden: int = 96  # of each direction of each layer
    layers: int = 3
    scorer: int = 96
    seed: int = 0


class TeacherRecipe(NamedTuple):
    encoder: str
    layers: int  # of the encoder's. Its middle ones know most about syntax
    network: ParserRecipe
