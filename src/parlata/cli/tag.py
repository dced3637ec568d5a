"""parlata tag"""

from typing import Annotated, Literal, get_args

import typer

from parlata.cli.options import (
    Column,
    Encoding,
    Engine,
    Files,
    HeaderRow,
    Jobs,
    Lexicon,
    ModelFolder,
    Output,
    Parse,
    ParserFolder,
    Ray,
    Sheets,
    Tagset,
    Texts,
    open_tagger,
    read_options,
)
from parlata.errors import InputError

From = Literal["text", "lines", "conllu", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "whatsapp"]
To = Literal["table", "conllu", "jsonl", "tsv"]


def command(
    files: Files = None,
    texts: Texts = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    source_format: Annotated[
        From | None,
        typer.Option("--from", help="The input's format. With lines, each line is exactly one sentence or post."),
    ] = None,
    to: Annotated[To | None, typer.Option(help="By default a table on a terminal and conllu in a pipe.")] = None,
    output: Output = None,
    engine: Engine = None,
    tagset: Tagset = "ud",
    lexicon: Lexicon = None,
    parse: Parse = False,
    parser: ParserFolder = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add each word's readings and why one won.")] = False,
    origin: Annotated[bool, typer.Option("--origin", help="Say where each dialect word is from.")] = False,
    stops_only: Annotated[
        bool, typer.Option("--stops-only", help="Within a paragraph, end sentences only at . ! and ?")
    ] = False,
    no_dialect: Annotated[bool, typer.Option("--no-dialect", help="Read every word as Italian.")] = False,
    model: ModelFolder = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
    ray: Ray = None,
) -> None:
    """Split text into sentences and words, and give each word its lemma, tags and features."""
    from parlata.cli.plan import Plan, use_one_thread

    use_one_thread()
    from parlata.formats.files import check_output
    from parlata.running.tag import tag_job, typed_batches

    if texts and source_format not in (None, "text", "lines"):
        raise InputError(f"-t takes plain text: give {source_format} as a FILE or on standard input")
    plan = Plan.make(files, texts, output, jobs, ray)
    form = plan.format(to, get_args(To), piped="conllu")
    tagger = open_tagger(engine, model, tagset, lexicon, explain, stops_only, not no_dialect, parser or parse)
    check_output(output, [lexicon] if lexicon else [])
    options = read_options(files, column, encoding, sheets, header_row, source_format)
    plan.run(tag_job(tagger, form, options, origin), form, "Tagging", typed_batches(plan.texts, options))
