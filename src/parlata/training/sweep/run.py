"""Cross-validation of encoder configurations. Each cell, one fold of one configuration, is saved as it finishes."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from parlata.errors import InputError
from parlata.evaluation.truth import points_of
from parlata.formats.files import atomic_output
from parlata.formats.posts import Post
from parlata.locating.encoder.engine import PointDecoder
from parlata.locating.gazetteer import italy
from parlata.locating.geometry import distance_km
from parlata.staging import contents
from parlata.training.encoder.pretrained import encoder_config
from parlata.training.encoder.recipe import Recipe
from parlata.training.encoder.splits import assign_folds, linked_groups
from parlata.training.encoder.train import digest, fit_encoder
from parlata.training.sweep.grid import Configuration

CELLS = "cells"


@dataclass
class Result:
    configuration: Configuration
    targets: np.ndarray
    outputs: np.ndarray  # each row's point, from the model that did not train on it
    folds: list[dict[str, float]]  # scaled_mae, scaled_mse and km

    @property
    def average(self) -> dict[str, float]:
        return {measure: float(np.mean([fold[measure] for fold in self.folds])) for measure in self.folds[0]}

    def title(self) -> list[str]:
        encoder, head, activation, batch = self.configuration.describe().values()
        layers = f"head {head}, {activation}" if self.configuration.recipe.head else "no hidden layer"
        return [Path(encoder).name, layers, f"batch {batch}: {self.average['km']:.0f} km"]

    def to_dict(self) -> dict[str, Any]:
        return {"recipe": vars(self.configuration.recipe), "folds": self.folds, "average": self.average}


def sweep(
    posts: Sequence[Post],
    configurations: Sequence[Configuration],
    folder: Path,
    groups: Sequence[str | None] = (),
    log: Callable[[str], None] = lambda line: None,
) -> list[Result]:
    """Score each configuration, training only the cells that `folder` does not hold. `groups` has one for each post."""
    targets = points_of(posts, italy())
    if not posts or np.isnan(targets).any():
        raise InputError("A sweep measures distances: give posts that all have coordinates or a known town")
    if contents(folder) and not (folder / CELLS).is_dir():
        raise InputError(f"{folder} holds files that are not a sweep's: name a new or empty folder")
    linked = linked_groups([post.text for post in posts], groups)
    splits = [assign_folds(linked, c.folds, c.recipe.seed) for c in configurations]
    for configuration in {c.recipe.encoder: c for c in configurations}.values():
        encoder_config(configuration.recipe)  # a mistyped encoder fails now, not hours from now
    (folder / CELLS).mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    for configuration, folds in zip(configurations, splits, strict=True):
        result = Result(configuration, targets, np.empty_like(targets), [])
        name = ", ".join(f"{axis} {value}" for axis, value in configuration.describe().items())
        for fold in range(configuration.folds):
            log(f"Configuration {len(results) + 1}/{len(splits)} ({name}), fold {fold + 1}/{configuration.folds}")
            tested = folds == fold
            result.outputs[tested] = _cell(posts, tested, configuration.recipe, folder / CELLS, log)
            result.folds.append(_scores(result.outputs[tested], targets[tested], targets[~tested]))
        results.append(result)
    return results


def _cell(posts: Sequence[Post], tested: np.ndarray, recipe: Recipe, cells: Path, log: Callable[[str], None]) -> list:
    """The points for the tested posts. The file's name stands for the data, the split and the settings."""
    path = cells / f"{digest(posts, recipe, tested.tolist())}.json"
    if not path.exists():
        checkpoint = path.with_suffix(".checkpoint")
        engine, _ = fit_encoder(list(compress(posts, ~tested)), recipe, checkpoint, log)
        guesses = engine.locate([post.text for post in compress(posts, tested)], always=True)
        with atomic_output(path) as file:
            file.write(json.dumps([(guess.latitude, guess.longitude) for guess in guesses]).encode())
        checkpoint.unlink()
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged: delete it, and that cell is trained again") from error


def _scores(outputs: np.ndarray, targets: np.ndarray, trained_on: np.ndarray) -> dict[str, float]:
    scale = PointDecoder.fit(italy(), trained_on).scaled
    errors = scale(outputs) - scale(targets)
    return {
        "scaled_mae": float(np.abs(errors).mean()),
        "scaled_mse": float(np.square(errors).mean()),
        "km": float(distance_km(outputs, targets).mean()),
    }


def results_table(results: Sequence[Result]) -> str:
    """The paper's table in Markdown, a row for each configuration, with the best average in bold."""
    folds, best = max(len(r.folds) for r in results), min(r.average["scaled_mae"] for r in results)
    rows = [[*results[0].configuration.describe(), *(f"fold {fold + 1}" for fold in range(folds)), "average"]]
    for result in results:
        *cells, average = (f"{s['scaled_mae']:.4f} ({s['km']:.0f} km)" for s in [*result.folds, result.average])
        average = f"**{average}**" if result.average["scaled_mae"] == best else average
        rows.append([*result.configuration.describe().values(), *cells, *["-"] * (folds - len(cells)), average])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
