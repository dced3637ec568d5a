"""The teacher's tags for every line, kept in a folder so that a later build labels only what is new.

A line is known by its tokens and their candidates. So a change of the lexicon costs only the lines that it touches.

The teacher's own weights are kept until a labelled corpus or one of its settings changes.
"""

import hashlib
import os
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch

from parlata.devices import best_device
from parlata.progress import meter
from parlata.ranges import ranges
from parlata.staging import write_whole
from parlata.training.tagger.dataset import ANSWERS, Dataset
from parlata.training.tagger.recipe import NetworkRecipe
from parlata.training.tagger.teacher import Teacher

_LINES_A_FILE = 6_000


class Labels:
    """For each token of a dataset, which of its candidates the teacher finds likeliest, and their probabilities."""

    def __init__(self, dataset: Dataset, folder: Path) -> None:
        self._dataset, self._folder = dataset, folder
        self.slots = np.zeros((len(dataset.types), ANSWERS), np.uint8)
        self.probabilities = np.zeros(self.slots.shape, np.float16)
        positions = np.arange(len(dataset.types)) - dataset.starts.repeat(dataset.lengths)
        self._keys = np.add.reduceat(
            dataset.signatures[dataset.types] * (2 * positions + 1).astype("u8"), dataset.starts
        )
        self._known = np.zeros(len(self._keys), bool)
        self._read: set[Path] = set()

    def missing(self) -> np.ndarray:
        """The lines that no file in the folder has labels for."""
        for path in sorted(set(self._folder.glob("labels-*")) - self._read):
            self._read.add(path)
            file = safetensors.numpy.load_file(path)
            rows = np.minimum(file["keys"].searchsorted(self._keys), len(file["keys"]) - 1)
            lines = np.flatnonzero((file["keys"][rows] == self._keys) & ~self._known)
            lengths = self._dataset.lengths[lines]
            own, saved = ranges(self._dataset.starts[lines], lengths), ranges(file["starts"][rows[lines]], lengths)
            self.slots[own], self.probabilities[own] = file["slots"][saved], file["probabilities"][saved]
            self._known[lines] = True
        return np.flatnonzero(~self._known)

    def add(self, teacher: Teacher, lines: np.ndarray) -> None:
        lines = lines[np.unique(self._keys[lines], return_index=True)[1]]
        for places, probabilities in teacher.probabilities(lines):
            self.slots[places] = slots = np.argsort(-probabilities, 1)[:, :ANSWERS]
            self.probabilities[places] = np.take_along_axis(probabilities, slots, 1)
        lengths = self._dataset.lengths[lines]
        own = ranges(self._dataset.starts[lines], lengths)
        file = {"keys": self._keys[lines], "starts": lengths.cumsum() - lengths}
        file |= {"slots": self.slots[own], "probabilities": self.probabilities[own]}
        write_whole(self._folder / f"labels-{os.urandom(6).hex()}.safetensors", safetensors.numpy.save(file))


def teacher_labels(dataset: Dataset, recipe: NetworkRecipe, work: Path) -> Labels:
    """Fine-tune the teacher and label the lines, but for what `work` holds. Processes may share the labelling."""
    settings = [value for name, value in recipe._asdict().items() if name.startswith("teacher")]
    gold = [(c.name, c.checksum, c.retagged) for c in dataset.corpora if c.tunes_teacher and (c.treebank or c.marked)]
    folder = work / f"teacher-{hashlib.sha256(repr([settings, gold]).encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    labels, weights = Labels(dataset, folder), folder / "weights.safetensors"
    if not len(missing := labels.missing()):
        return labels
    torch.manual_seed(0)
    teacher = Teacher(dataset, recipe).to(best_device())
    if weights.exists():
        teacher.load(weights)
    else:
        teacher.fine_tune(recipe)
        teacher.save(weights)
    with meter("The teacher tags", len(missing)) as advance:
        while before := len(missing):
            labels.add(teacher, np.random.default_rng().permutation(missing)[:_LINES_A_FILE])
            advance(before - len(missing := labels.missing()))
    return labels


def teach(dataset: Dataset, labels: Labels) -> None:
    """Give every token weighted answers.

    A labelled token keeps to its own, unless its corpus is retagged, and gains the columns that it lacks.
    """
    answers = dataset.candidates[dataset.types[:, None], labels.slots]
    weights = labels.probabilities.astype(np.float32) * (answers > 0)
    gold = np.flatnonzero(~dataset.by_line("retagged").repeat(dataset.lengths) & dataset.answers.any(1))
    right = dataset.answers[gold]
    weights[gold] = (((right[:, :, None] == answers[gold, None]) * weights[gold, None]).sum(2) + 1e-3) * (right > 0)
    answers[gold] = right
    dataset.answers = answers
    dataset.answer_weights = (weights / np.maximum(weights.sum(1, keepdims=True), 1e-9)).astype(np.float16)
