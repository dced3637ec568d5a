"""parlata map"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlata.cli.options import Column, Encoding, HeaderRow, ModelFolder, Sheets, read_options
from parlata.errors import InputError
from parlata.progress import note

if TYPE_CHECKING:
    from parlata.formats.readers.table import ReadOptions


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="The map to write: .html, .png or .svg.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="What 'parlata locate' wrote, or any table with coordinates.", show_default="stdin"),
    ] = None,
    word: Annotated[str | None, typer.Option(help="Draw where this word or phrase belongs instead.")] = None,
    model: ModelFolder = None,
    prefix: Annotated[
        str | None,
        typer.Option(
            help="What the columns of the places start with; '' draws a located file's own coordinates.",
            show_default="the locator's answers, if the table has them",
        ),
    ] = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
) -> None:
    """Draw located posts, or where a word belongs, on a map of Italy."""
    from parlata.plots.figures import output_format

    output_format(output, ("html", "png", "svg"))
    if word is not None and files:
        raise InputError("A map shows either files or --word: give one of the two")
    if word is None and model:
        raise InputError("--model only serves --word: to map a model's answers, run 'parlata locate' first")
    if word is None:
        _map_posts(files or [Path("-")], output, prefix, read_options(files, column, encoding, sheets, header_row))
    else:
        _map_word(word, output, model)


def _map_posts(files: list[Path], output: Path, prefix: str | None, options: "ReadOptions") -> None:
    from parlata.evaluation.truth import points_of
    from parlata.formats.files import check_output, expand
    from parlata.formats.posts import read_posts
    from parlata.locating.gazetteer import italy
    from parlata.plots.posts_map import write_posts_map

    check_output(output, expand(files))
    posts = read_posts(files, options, prefix)
    write_posts_map(posts, points_of(posts, italy()), output)
    if output.suffix.lower() == ".html" and not any(post.text for post in posts):
        note("The page shows no texts, as no column of them was found: name one with --column")


def _map_word(word: str, output: Path, model: Path | None) -> None:
    from parlata.locating.locator import Locator
    from parlata.plots.word_map import write_word_map

    locator = Locator.load(model) if model else Locator()
    guess, reason = locator(word, always=True), locator(word).reason
    if reason and not guess.evidence:
        raise InputError(f"The locator has no place for {word!r} ({reason}): try a dialect word, or another spelling")
    if not guess.places:
        raise InputError(f"The model in {model} gives only points: map a word with one trained with --predict places")
    write_word_map(word, guess.places, output)
