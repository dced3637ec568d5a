"""Fine-tune a pretrained encoder into a locator, as in Salogni (2023) or with a distribution over places."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from parlata.devices import best_device
from parlata.errors import InputError
from parlata.evaluation.truth import points_of
from parlata.formats.posts import Post
from parlata.locating.encoder.engine import EncoderEngine, PlacesDecoder, PointDecoder
from parlata.locating.gazetteer import SOURCE, Gazetteer, italy
from parlata.locating.geometry import distance_km
from parlata.storage import Model
from parlata.training.encoder.checkpoint import Checkpoint
from parlata.training.encoder.loop import Task, fine_tune
from parlata.training.encoder.pretrained import encoder_source, pretrained_network
from parlata.training.encoder.recipe import Predict, Recipe
from parlata.training.encoder.splits import held_out, linked_groups, sample
from parlata.training.locator.labels import label_posts
from parlata.training.locator.train import OWN_POSTS

TEMPERATURES = np.geomspace(0.5, 4, 31).round(2).tolist()


def train_encoder(
    posts: Sequence[Post],
    recipe: Recipe = Recipe(),  # noqa: B008 - frozen
    checkpoint: Path | None = None,
    log: Callable[[str], None] = lambda line: None,
) -> Model:
    """A locator's model. With a `checkpoint` file, each epoch is saved there and a repeated call goes on from it."""
    engine, scores = fit_encoder(sample(posts, recipe.rows, recipe.seed), recipe, checkpoint, log)
    model = engine.to_model()
    model.tables["recipe"] = {name: value for name, value in asdict(recipe).items() if name != "encoder"}
    return replace(model, sources=[OWN_POSTS, encoder_source(recipe), SOURCE], scores={"Validation rows": scores})


def fit_encoder(
    posts: Sequence[Post], recipe: Recipe, checkpoint: Path | None, log: Callable[[str], None]
) -> tuple[EncoderEngine, dict[str, float]]:
    """The engine at its best epoch, and its scores on the validation rows."""
    if len(posts) < 2:
        raise InputError(f"Training needs more posts than {len(posts)}: give a file of labelled posts")
    texts = [post.text for post in posts]
    held = held_out(linked_groups(texts), recipe.validation, recipe.seed)
    objective = _objective(posts, recipe, held)
    torch.manual_seed(recipe.seed)
    network = pretrained_network(recipe, objective.targets.shape[1]).to(best_device())
    training, validation = (network.encode(list(compress(texts, rows))) for rows in (~held, held))
    log(f"Training on {len(training)} rows and validating on {len(validation)}, on {network.device}")
    task = Task(training, validation, objective.loss, objective.error, objective.measure)
    saved = Checkpoint(checkpoint, digest(posts, recipe)) if checkpoint else None
    errors = fine_tune(network, task, recipe, saved, log)
    if isinstance(objective, _Places):
        objective.calibrate(network.predict(validation))
    scores = {objective.measure: round(min(errors), 1), "best epoch": len(errors) - int(np.argmin(errors[::-1]))}
    return EncoderEngine(network, objective.decoder), scores


def digest(posts: Sequence[Post], *settings: object) -> str:
    """A name for a run, which changes with anything that it is trained on or with."""
    rows = [(post.text, post.region, post.latitude, post.longitude, post.place) for post in posts]
    return hashlib.sha256(json.dumps([rows, settings], default=vars).encode()).hexdigest()[:16]


class _Point:
    """The paper's objective: the mean squared error of coordinates, scaled by the training rows alone."""

    measure = "mean km"

    def __init__(self, gazetteer: Gazetteer, points: np.ndarray, held: np.ndarray) -> None:
        self.decoder = PointDecoder.fit(gazetteer, points[~held])
        self.targets = torch.from_numpy(self.decoder.scaled(points[~held])).float()
        self._truth = points[held]

    def loss(self, outputs: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        return functional.mse_loss(outputs, self.targets[rows].to(outputs.device))

    def error(self, outputs: np.ndarray) -> float:
        return float(distance_km(self.decoder.points(outputs), self._truth).mean())


class _Places:
    """Cross-entropy over places. Epochs are compared by distance, or by region where there are no coordinates."""

    def __init__(self, gazetteer: Gazetteer, targets: np.ndarray, points: np.ndarray, held: np.ndarray) -> None:
        self.decoder = PlacesDecoder(gazetteer)
        self.targets = torch.from_numpy(targets[~held])
        self._truth = points[held]
        self._places = targets[held].argmax(axis=1)
        self._located = not np.isnan(points).any()
        self.measure = "mean km" if self._located else "% in the wrong region"

    def loss(self, outputs: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        return functional.cross_entropy(outputs, self.targets[rows].to(outputs.device))

    def error(self, outputs: np.ndarray) -> float:
        guesses = self.decoder.answers(outputs).guesses()
        if self._located:
            points = np.array([(guess.latitude, guess.longitude) for guess in guesses])
            return float(distance_km(points, self._truth).mean())
        truth = [self.decoder.gazetteer.places[place].region for place in self._places]
        return 100 * float(np.mean([guess.region != region for guess, region in zip(guesses, truth, strict=True)]))

    def calibrate(self, outputs: np.ndarray) -> None:
        """Take the temperature under which the validation rows' own regions are likeliest."""
        regions = self.decoder.gazetteer.place_regions
        right = regions == regions[self._places, None]

        def likelihood(temperature: float) -> float:
            probabilities = replace(self.decoder, temperature=temperature).probabilities(outputs)
            return np.log((probabilities * right).sum(axis=1) + 1e-9).sum()

        self.decoder.temperature = max(TEMPERATURES, key=likelihood)


def _objective(posts: Sequence[Post], recipe: Recipe, held: np.ndarray) -> _Point | _Places:
    gazetteer, targets = label_posts(posts, italy())
    points = points_of(posts, italy())
    unlocated = int(np.isnan(points[:, 0]).sum())
    if recipe.predict == Predict.POINT and unlocated:
        raise InputError(f"{unlocated} posts have no coordinates or known town: remove them, or use --predict places")
    if recipe.predict == Predict.PLACES or unlocated:
        return _Places(gazetteer, targets, points, held)
    return _Point(gazetteer, points, held)
