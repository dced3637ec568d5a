"""parlata words"""

from typing import Annotated, Literal

import typer

from parlata.cli.options import ModelFolder


def command(
    place: Annotated[str, typer.Argument(help="A town, variety, family or region.")],
    against: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Compare it with this place.", show_default="all the others")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many words to list.")] = 30,
    to: Annotated[Literal["table", "tsv", "jsonl"], typer.Option(help="The output's format.")] = "table",
    model: ModelFolder = None,
) -> None:
    """List the words that mark a place, each with its Italian."""
    from parlata.formats.cells import aligned, to_json, to_text
    from parlata.locating.guess import Marker
    from parlata.locating.locator import Locator

    markers = (Locator.load(model) if model else Locator()).words(place, against, top)
    if to == "jsonl":
        print(*(to_json(marker._asdict()).decode() + "\n" for marker in markers), sep="", end="")
        return
    rows = [Marker._fields, *(tuple(map(to_text, marker)) for marker in markers)]
    print(*(map("\t".join, rows) if to == "tsv" else aligned(rows)), sep="\n")
