"""The options that count and concordance share."""

from typing import Annotated, Literal

import typer

from parlata.errors import InputError

Formats = Literal["table", "tsv", "csv", "xlsx", "jsonl", "parquet"]
To = Annotated[Formats | None, typer.Option(help="By default a table on a terminal and tsv in a pipe.")]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--fields",
        metavar="NAMES",
        help="What to count: some of lemma, upos, form, norm, token, xpos, feats, nonstandard and deprel, with commas.",
        show_default="lemma,upos",
    ),
]
Classes = Annotated[
    list[str] | None,
    typer.Option(
        "--class",
        "--upos",
        metavar="UPOS",
        help="Count only these parts of speech, with commas, or content, or all.",
        show_default="all but PUNCT",
    ),
]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="NAME=VALUE", help="Read only the texts with this metadata. It may be repeated."),
]
Top = Annotated[
    int | None,
    typer.Option("--top", min=1, metavar="N", help="How many to list.", show_default="all, or 50 on a terminal"),
]


def conditions(where: list[str] | None) -> dict[str, list[str]]:
    """A name that is repeated may have any of its values."""
    found: dict[str, list[str]] = {}
    for name, has_value, value in (condition.partition("=") for condition in where or ()):
        if not has_value:
            raise InputError(f"--where {name} has no value: write it as NAME=VALUE")
        found.setdefault(name.strip(), []).append(value.strip())
    return found
