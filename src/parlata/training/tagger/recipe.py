"""The settings of a network's training."""

from collections.abc import Sequence
from typing import NamedTuple


class NetworkRecipe(NamedTuple):
    epochs: float = 20  # passes over the labelled data; unlabelled text comes on top
    seed: int = 0
    teacher: str | None = None  # a Hugging Face encoder's name or folder
    teacher_epochs: float = 2
    teacher_layers: int = 6  # the lower layers know parts of speech, and the rest would double the time
    teacher_frozen: int = 0  # of those layers, the lowest, which keep their weights and cost a third as much
    teacher_rate: float = 9e-5
    teacher_batch: int = 600  # tokens
    width: int = 64
    dilations: Sequence[int] = (1, 1, 2, 4)
    reach: Sequence[int] = (-3, -2, -1, 0, 1, 2, 3)  # the neighbours that the second look sees
    second_width: int = 256
    doubt: float = 0.04  # a token gets a second look unless its best reading is within this of certain
    rate: float = 6e-3
    batch: int = 4_000  # tokens
    gold_share: float = 0.15  # of each batch, when there is unlabelled text
    homograph_share: float = 0.0  # of the content words, which give way to a homograph with the same tags
    respelling_penalty: float = 0.0  # in log odds, on reading a word that is spelt right as another
    stored: float = 0.7  # common words whose profiles the model keeps, for each labelled token
    held_out: Sequence[str] = ()  # corpora that the network does not learn from, so that they can score it
