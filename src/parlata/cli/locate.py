"""parlata locate"""

from functools import partial
from typing import Annotated, Literal, get_args

import typer

from parlata.cli.options import (
    Column,
    Encoding,
    Files,
    From,
    HeaderRow,
    Jobs,
    ModelFolder,
    Output,
    PlainCsv,
    Ray,
    Sheets,
    Texts,
    read_options,
)
from parlata.errors import InputError

To = Literal["table", "jsonl", "tsv", "csv", "xlsx", "parquet", "geojson", "geolingit-a", "geolingit-b"]


def command(
    files: Files = None,
    texts: Texts = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    source_format: From = None,
    to: Annotated[To | None, typer.Option(help="By default a table on a terminal and jsonl in a pipe.")] = None,
    output: Output = None,
    always: Annotated[bool, typer.Option("--always", help="Answer even where there is no sign of dialect.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the ranked regions, or the reason for giving no answer.")
    ] = False,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Give one answer for all the rows that share this column.")
    ] = None,
    prefix: Annotated[str, typer.Option(help="What the names of the answer's columns start with.")] = "pred_",
    plain_csv: PlainCsv = False,
    model: ModelFolder = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
    ray: Ray = None,
) -> None:
    """Say where each text's way of writing belongs. Plain text is one text a line."""
    from parlata.cli.plan import Plan, use_one_thread

    use_one_thread()
    from parlata.formats.readers.table import Table
    from parlata.locating.locator import Locator
    from parlata.running.locate import BATCH_BYTES, Options, locate_job
    from parlata.running.pooling import pool_batches
    from parlata.running.rows import row_batches

    if by and ray:
        raise InputError("--by gathers rows on one machine: leave out --ray")
    plan = Plan.make(files, texts, output, jobs, ray)
    form = plan.format(to, get_args(To), piped="jsonl")
    locator = Locator.load(model) if model else Locator()
    if getattr(locator.engine, "accelerated", False) and not ray:
        plan.jobs = 1  # forked workers cannot use the GPU that an encoder is on
    reading = read_options(files, column, encoding, sheets, header_row, source_format)
    options = Options(reading, always, prefix, explain, plain_csv, len(plan.paths) > 1 or bool(reading.folders))
    job = locate_job(locator, form, options, plan.alone, pooled=bool(by))
    typed = Table.of_texts("-t", plan.texts)
    regroup = partial(pool_batches, by=by, pool=partial(locator.pool, always=always)) if by else iter
    plan.run(job, form, "Locating", row_batches(typed, None, BATCH_BYTES, alone=True), regroup)
