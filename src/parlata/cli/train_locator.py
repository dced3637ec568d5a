"""parlata train locator"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlata.cli import encoder_options as options
from parlata.cli.options import Column, Encoding, HeaderRow, Sheets, read_options
from parlata.errors import InputError, require
from parlata.progress import note
from parlata.training.encoder.recipe import Recipe, parse_head

if TYPE_CHECKING:
    from parlata.formats.readers.table import ReadOptions


class EngineName(StrEnum):
    WORDS = "words"
    ENCODER = "encoder"


def command(
    context: typer.Context,
    data: Annotated[list[Path], typer.Argument(help="Tables of texts with coordinates, towns or regions.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    engine: Annotated[
        EngineName, typer.Option(help="Count words, or fine-tune a pretrained encoder.")
    ] = EngineName.WORDS,
    base: Annotated[
        str | None, typer.Option(metavar="bundled|DIR", help="Add the data to what this words model knows.")
    ] = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
    encoder: options.Encoder = None,
    head: options.Head = None,
    activation: options.Activations = None,
    batch_size: options.BatchSize = None,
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
    """Train a locator on your own posts.

    An encoder's training that was interrupted goes on from its last epoch when you repeat the command.
    """
    from parlata.storage import check_destination

    settings = options.given(context)
    check_destination(output)
    reading = read_options(data, column, encoding, sheets, header_row)
    if engine == EngineName.WORDS:
        if settings:
            raise InputError(f"--{min(settings).replace('_', '-')} is an encoder's option: add --engine encoder")
        _train_words(data, output, base, reading)
    else:
        if base:
            raise InputError("--base extends a words model: leave it out, and name a start with --encoder")
        settings["head"] = parse_head(head or "none")
        _train_encoder(data, output, Recipe(**settings), reading)


def _train_words(data: list[Path], output: Path, base: str | None, reading: "ReadOptions") -> None:
    from parlata.evaluation.truth import note_regions_abroad
    from parlata.formats.posts import read_posts
    from parlata.storage import BUNDLED, load_model, save_model
    from parlata.training.locator import train_locator

    start = None if base is None else load_model(BUNDLED / "locator" if base == "bundled" else base, "locator")
    posts = read_posts(data, reading)
    note_regions_abroad(posts)
    save_model(train_locator(posts, start), output)
    note(f"Trained on {len(posts):,} posts and saved in {output}")


def _train_encoder(data: list[Path], output: Path, recipe: Recipe, reading: "ReadOptions") -> None:
    from parlata.formats.posts import read_posts
    from parlata.storage import save_model

    require("encoder", "torch", "transformers")
    posts = read_posts(data, reading)
    from parlata.training.encoder.train import train_encoder

    checkpoint = Path(f"{output.resolve()}.checkpoint")
    model = train_encoder(posts, recipe, checkpoint, note)
    save_model(model, output)
    checkpoint.unlink()
    note(f"Saved epoch {model.scores['Validation rows']['best epoch']} in {output}")
