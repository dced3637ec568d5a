"""parlata sweep"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlata.cli import encoder_options as options
from parlata.cli.options import Column, Encoding, HeaderRow, Sheets, read_options
from parlata.errors import InputError, require
from parlata.training.encoder.recipe import Activation, Recipe, parse_head
from parlata.training.sweep.grid import AXES, FOLDS, Preset, grid

if TYPE_CHECKING:
    from parlata.formats.posts import Post
    from parlata.training.sweep.run import Result


def command(
    context: typer.Context,
    data: Annotated[list[Path], typer.Argument(help="Tables of posts with coordinates or towns, or folders of them.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the finished cells, the results and the figure.")
    ] = Path("sweep"),
    preset: Annotated[Preset | None, typer.Option(help="The grid of Salogni's Table 1 or Table 2.")] = None,
    folds: Annotated[int | None, typer.Option(help="Folds of cross-validation.", show_default=str(FOLDS))] = None,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Rows that share this column's value stay in one fold.")
    ] = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
    encoder: Annotated[list[str] | None, options.ENCODER] = None,
    head: Annotated[list[str] | None, options.HEAD] = None,
    activation: Annotated[list[Activation] | None, options.ACTIVATION] = None,
    batch_size: Annotated[list[int] | None, options.BATCH_SIZE] = None,
    predict: options.Predicts = None,
    pooling: options.Poolings = None,
    layers: options.Layers = None,
    epochs: options.Epochs = None,
    learning_rate: options.LearningRate = None,
    embedding_rate: options.EmbeddingRate = None,
    warmup: options.Warmup = None,
    max_tokens: options.MaxTokens = None,
    lowercase: options.Lowercase = None,
    spelling: options.Spelling = None,
    validation: options.Validation = None,
    rows: options.Rows = None,
    seed: options.Seed = None,
) -> None:
    """Cross-validate encoders, heads, activations and batch sizes.

    Repeat --encoder, --head, --activation or --batch-size to compare their values. Repeat the command to resume it.
    """
    settings = options.given(context)
    axes = {axis: settings.pop(axis, ()) for axis in AXES} | {"head": [parse_head(sizes) for sizes in head or ()]}
    base = Recipe(**settings)
    configurations = grid(base, axes, preset, folds)
    require("encoder", "torch", "transformers")
    from parlata.formats.posts import read_posts
    from parlata.progress import note
    from parlata.training.encoder.splits import sample
    from parlata.training.sweep.run import results_table, sweep

    posts = sample(read_posts(data, read_options(data, column, encoding, sheets, header_row)), base.rows, base.seed)
    results = sweep(posts, configurations, output, _groups(posts, group) if group else (), note)
    print(results_table(results))
    _save(results, output)
    note(f"Scaled MAE, with the mean distance. The figure and results.json are in {output}")


def _groups(posts: list["Post"], column: str) -> list[str]:
    if lacking := next((post for post in posts if column not in post.row), None):
        raise InputError(f"--group names no column of the data: choose among {', '.join(map(repr, lacking.row))}")
    return ["" if post.row[column] is None else str(post.row[column]).strip() for post in posts]


def _save(results: list["Result"], folder: Path) -> None:
    from parlata.formats.files import atomic_output
    from parlata.plots.figures import save_figure
    from parlata.plots.scatter import sweep_figure

    with atomic_output(folder / "results.json") as file:
        file.write(json.dumps([result.to_dict() for result in results], indent=1).encode())
    figure = sweep_figure(results[0].targets, [(result.title(), result.outputs) for result in results])
    for name in ("figure.png", "figure.svg"):
        save_figure(figure, folder / name)
