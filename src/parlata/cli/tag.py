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
    Keep,
    Lexicon,
    ModelFolder,
    Output,
    Parse,
    ParserFolder,
    PlainCsv,
    Ray,
    Sheets,
    TaggedFrom,
    Tagset,
    Texts,
    open_tagger,
    read_options,
)
from parlata.errors import InputError

To = Literal["table", "conllu", "jsonl", "tsv", "csv", "xlsx", "parquet", "vertical", "xml", "text"]


def command(
    files: Files = None,
    texts: Texts = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    source_format: TaggedFrom = None,
    to: Annotated[To | None, typer.Option(help="By default a table on a terminal and conllu in a pipe.")] = None,
    output: Output = None,
    keep: Keep = None,
    no_metadata: Annotated[bool, typer.Option("--no-metadata", help="Write no other column or attribute.")] = False,
    fields: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="For --to text: some of token, form, lemma, upos, xpos, feats and norm, with commas.",
            show_default="lemma",
        ),
    ] = None,
    line: Annotated[
        Literal["word", "sentence", "paragraph", "document"] | None,
        typer.Option(help="For --to text: what a line holds.", show_default="sentence"),
    ] = None,
    separator: Annotated[
        str | None,
        typer.Option(help="For --to text: what joins the fields.", show_default="_, or a tab with --line word"),
    ] = None,
    plain_csv: PlainCsv = False,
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
    from parlata.formats.tagged import TextLayout
    from parlata.running.tag import Options, tag_job, typed_batches

    if texts and source_format not in (None, "text", "lines"):
        raise InputError(f"-t takes plain text: give {source_format} as a FILE or on standard input")
    plan = Plan.make(files, texts, output, jobs, ray, documents=True)
    shapes_text = bool(fields or line) or separator is not None
    form = plan.format(to or ("text" if shapes_text and not output else None), get_args(To), piped="conllu")
    if shapes_text and form != "text":
        raise InputError(f"--fields, --line and --separator shape plain text, not {form}: add --to text")
    if (explain or origin) and form in ("vertical", "xml", "text"):
        raise InputError(f"{form} has no place for --explain or --origin: write conllu, jsonl or a table of words")
    if keep and no_metadata:
        raise InputError("--keep names metadata, and --no-metadata wants none: give one of them")
    layout = TextLayout(tuple(",".join(fields or ["lemma"]).replace(" ", "").split(",")), line or "sentence", separator)
    tagger = open_tagger(engine, model, tagset, lexicon, explain, stops_only, not no_dialect, parser or parse)
    check_output(output, [lexicon] if lexicon else [])
    reading = read_options(files, column, encoding, sheets, header_row, source_format)
    options = Options(origin, [] if no_metadata else keep or None, plain_csv, layout)
    plan.run(tag_job(tagger, form, reading, options, plan.alone), form, "Tagging", typed_batches(plan.texts, reading))
