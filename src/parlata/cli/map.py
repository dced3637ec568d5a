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
    output: Annotated[Path, typer.Option("--output", "-o", help="The map to write: .html, .pdf, .png or .svg.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="What 'parlata locate' wrote, or any table with coordinates.", show_default="stdin"),
    ] = None,
    words: Annotated[
        list[str] | None,
        typer.Option("--word", help="Draw where this word or phrase is used instead. Repeat it for several."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The map's title.")] = None,
    colour: Annotated[
        str | None, typer.Option("--colour", "--color", metavar="COLUMN", help="Colour the posts by this column.")
    ] = None,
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
    """Draw located posts, or where words are used, on a map of Italy."""
    from parlata.plots.figures import MAP_FORMATS, output_format

    output_format(output, MAP_FORMATS)
    if words and files:
        raise InputError("A map shows either files or --word: give one of the two")
    if words and colour is not None:
        raise InputError("--colour only serves a map of posts: leave it out with --word")
    if not words and model:
        raise InputError("--model only serves --word: to map a model's answers, run 'parlata locate' first")
    if words:
        _map_words(words, output, model, title)
    else:
        options = read_options(files, column, encoding, sheets, header_row)
        _map_posts(files or [Path("-")], output, prefix, options, title, colour)


def _map_posts(
    files: list[Path], output: Path, prefix: str | None, options: "ReadOptions", title: str | None, colour: str | None
) -> None:
    from parlata.evaluation.truth import points_of
    from parlata.formats.files import check_output, expand
    from parlata.formats.posts import read_posts
    from parlata.locating.gazetteer import italy
    from parlata.plots.posts_map import write_posts_map

    check_output(output, expand(files))
    posts = read_posts(files, options, prefix)
    write_posts_map(posts, points_of(posts, italy()), output, title, colour)
    if output.suffix.lower() == ".html" and not any(post.text for post in posts):
        note("The page shows no texts, as no column of them was found: name one with --column")


def _map_words(words: list[str], output: Path, model: Path | None, title: str | None) -> None:
    from parlata.locating.locator import Locator
    from parlata.plots.word_map import MOST_WORDS, write_word_maps

    if len(set(words)) > MOST_WORDS:
        raise InputError(f"A figure holds {MOST_WORDS} words at most: draw the others in another")
    locator = Locator.load(model) if model else Locator()
    maps = {word: locator.where(word) for word in words}
    for word, places in maps.items():
        if not places:
            raise InputError(
                f"The model in {model} gives only points: map a word with one trained with --predict places"
            )
        if places[0][1] == places[-1][1]:
            reason = locator(word).reason or "too little is known of it"
            raise InputError(
                f"The locator has no place for {word!r} ({reason}): try a dialect word, or another spelling"
            )
    write_word_maps(maps, output, title)
