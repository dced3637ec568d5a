"""parlata count"""

from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import typer

from parlata.cli.corpus_options import Classes, Fields, Formats, To, Top, Where, conditions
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
    PlainCsv,
    Sheets,
    TaggedFrom,
    open_tagger,
    read_options,
)


def command(
    files: Files = None,
    fields: Fields = None,
    classes: Classes = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A list for each value of this metadata, or of file.")
    ] = None,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="List the keywords: what is commoner than in this other corpus."),
    ] = None,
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
    """List the lemmas, forms or tags of raw or tagged text, by frequency or as keywords."""
    from parlata.cli.plan import Plan, use_one_thread

    use_one_thread()
    from parlata.corpus import Corpus
    from parlata.formats.files import STDIN, check_output

    plan = Plan.make(files, None, output, jobs, None, documents=True)
    form = plan.format(to, get_args(Formats), piped="tsv")
    tagger = partial(open_tagger, engine, model, "ud", lexicon, parse=parse)
    reading = read_options(files, column, encoding, sheets, header_row, source_format)
    reference = Corpus(against, tagger, None, reading, jobs) if against else None
    check_output(plan.output, [*(reference.paths if reference else ()), *filter(None, [lexicon])])
    with plan.meter("Counting") as progress:
        corpus = Corpus(files or STDIN, tagger, conditions(where), reading, jobs, progress)
        table = corpus.count(fields or (), classes or (), by or (), reference, plan.shown(top))
    plan.write_results([table], form, top, plain_csv)
