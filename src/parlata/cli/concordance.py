"""parlata concordance"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from parlata.cli.corpus_options import Classes, Fields, Formats, To, Top, Where, conditions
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
    PlainCsv,
    Sheets,
    TaggedFrom,
    open_tagger,
    read_options,
)
from parlata.errors import InputError

_QUERY = (
    "A lemma, or a pattern such as 'andare a VERB'. A word may be a lemma, a UPOS tag, form=annamo or Mood=Sub; "
    "/ joins conditions, | is or, * is any letters or any word, and a final ? makes it optional."
)


def command(
    query: Annotated[str, typer.Argument(help=_QUERY, show_default=False)],
    files: Files = None,
    context: Annotated[int, typer.Option(min=0, max=200, metavar="N", help="The tokens on each side.")] = 8,
    sort: Annotated[
        Literal["left", "match", "right"] | None, typer.Option(help="Order the lines by these words, nearest first.")
    ] = None,
    keep: Keep = None,
    collocates: Annotated[bool, typer.Option("--collocates", help="List the words that keep it company.")] = False,
    window: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="How near a collocate is, in words.")] = 5,
    fields: Fields = None,
    classes: Classes = None,
    where: Where = None,
    top: Top = None,
    to: To = None,
    output: Output = None,
    plain_csv: PlainCsv = False,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    source_format: TaggedFrom = None,
    encoding: Encoding = None,
    engine: Engine = None,
    lexicon: Lexicon = None,
    model: ModelFolder = None,
    parse: Parse = False,
    jobs: Jobs = None,
) -> None:
    """Show a lemma or a pattern in context, or its collocates, in raw or tagged text."""
    from parlata.cli.plan import Plan, use_one_thread

    use_one_thread()
    from parlata.corpus import Corpus
    from parlata.corpus.context import first_lines, sorted_lines
    from parlata.formats.files import STDIN, check_output

    if not files and Path(query[:200]).suffix and Path(query[:200]).is_file():
        raise InputError(f"{query} is a file: put a query before it, as in parlata concordance andare {query}")
    if (fields or classes) and not collocates:
        raise InputError(
            "--fields and --class choose collocates: add --collocates, or write a query such as porta/NOUN"
        )
    plan = Plan.make(files, None, output, jobs, None, documents=True)
    form = plan.format(to, get_args(Formats), piped="tsv")
    check_output(plan.output, filter(None, [lexicon]))
    tagger = partial(open_tagger, engine, model, "ud", lexicon, parse=parse)
    reading = read_options(files, column, encoding, sheets, header_row, source_format)
    with plan.meter("Searching") as progress:
        corpus = Corpus(files or STDIN, tagger, conditions(where), reading, jobs, progress)
        if collocates:
            parts = iter([corpus.collocates(query, window, fields or (), classes or (), plan.shown(top))])
        else:
            parts = corpus.concordance_parts(query, context, keep or ([] if form == "table" else None))
            parts = first_lines(iter([sorted_lines(parts, sort)]) if sort else parts, plan.shown(top))
        plan.write_results(parts, form, top, plain_csv)
