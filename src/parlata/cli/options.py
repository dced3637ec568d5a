"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from parlata.errors import InputError

if TYPE_CHECKING:
    from parlata.formats.readers.table import ReadOptions
    from parlata.tagging.tagger import Tagger

Formats = Literal[
    "text", "conllu", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "whatsapp",
    "xml", "html", "subtitles", "docx", "odt", "epub", "pdf",
]  # fmt: skip
_FROM_HELP = f"The input's format, where its name and opening mislead: {', '.join(get_args(Formats))}"

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Files or folders. With none, standard input.", show_default=False),
]
Texts = Annotated[list[str] | None, typer.Option("--text", "-t", help="A text to read instead of files.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write. Its extension is its format.")]
From = Annotated[
    Literal[Formats, "geojson"] | None,
    typer.Option("--from", metavar="FORMAT", help=f"{_FROM_HELP}, geojson."),
]
TaggedFrom = Annotated[
    Literal[Formats, "vertical", "lines"] | None,
    typer.Option("--from", metavar="FORMAT", help=f"{_FROM_HELP}, vertical, or lines for one sentence or post a line."),
]
Column = Annotated[
    str | None,
    typer.Option("--column", help="A table's column of texts, if not one such as text; a nested one as tweet.body."),
]
Sheets = Annotated[
    list[str] | None,
    typer.Option(
        "--sheet", metavar="NAME", help="A workbook's sheet, or a JSON document's list. Repeat it for several."
    ),
]
HeaderRow = Annotated[
    int | None, typer.Option("--header-row", metavar="N", min=0, help="The line of a table's header, or 0 for none.")
]
Keep = Annotated[
    list[str] | None, typer.Option("--keep", metavar="NAME", help="Write only this metadata. It may be repeated.")
]
Encoding = Annotated[str | None, typer.Option("--encoding", help="The input's encoding, where it is not recognised.")]
ModelFolder = Annotated[Path | None, typer.Option("--model", help="A model folder to use instead of the bundled one.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Worker processes. By default, a long run uses the cores.")
]
Ray = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run on the Ray cluster at this address, or 'local'.")
]
PlainCsv = Annotated[
    bool, typer.Option("--plain-csv", help="CSV for programs: commas, no byte-order mark, and no ' before formulas.")
]
Engine = Annotated[
    Literal["network", "vest"] | None, typer.Option(help="Which bundled tagger to use. By default, network.")
]
Tagset = Annotated[Literal["ud", "eagles", "distrib", "vest"], typer.Option(help="The tags in XPOS.")]
Parse = Annotated[bool, typer.Option("--parse", help="Also find each word's head and relation.")]
ParserFolder = Annotated[Path | None, typer.Option("--parser", help="Parse with a folder that 'train parser' wrote.")]
Lexicon = Annotated[Path | None, typer.Option(help="A file of your own words, names and multiwords.")]


def read_options(
    files: list[Path] | None,
    column: str | None,
    encoding: str | None,
    sheets: list[str] | None,
    header_row: int | None,
    source_format: str | None = None,
) -> "ReadOptions":
    from parlata.formats.readers.table import ReadOptions

    folders = tuple(filter(os.path.isdir, files or ()))
    return ReadOptions(column, encoding, source_format, tuple(sheets or ()), header_row, folders)


def open_tagger(
    engine: str | None,
    model: Path | None,
    tagset: str,
    lexicon: Path | None,
    explain: bool = False,
    stops_only: bool = False,
    dialect: bool = True,
    parse: bool | Path = False,
) -> "Tagger":
    from parlata.tagging.tagger import Tagger

    if model and engine:
        raise InputError("A model folder has its own engine: give the folder or --engine, not both")
    if model:
        return Tagger.load(model, tagset, lexicon, explain, stops_only, dialect, parse)
    return Tagger(engine or "network", tagset, lexicon, explain, stops_only, dialect, parse)
