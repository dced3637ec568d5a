"""parlata normalize"""

from typing import Annotated, Literal, get_args

import typer

from parlata.cli.options import (
    Column,
    Encoding,
    Engine,
    Files,
    From,
    HeaderRow,
    Jobs,
    Lexicon,
    ModelFolder,
    Output,
    PlainCsv,
    Ray,
    Sheets,
    Texts,
    open_tagger,
    read_options,
)

To = Literal["text", "jsonl", "tsv", "csv", "xlsx", "parquet"]


def command(
    files: Files = None,
    texts: Texts = None,
    column: Column = None,
    sheets: Sheets = None,
    header_row: HeaderRow = None,
    source_format: From = None,
    to: Annotated[
        To | None, typer.Option(help="By default, text, CSV and TSV stay so, and other tables become jsonl.")
    ] = None,
    output: Output = None,
    prefix: Annotated[str, typer.Option(help="What the name of a table's new column starts with.")] = "pred_",
    plain_csv: PlainCsv = False,
    engine: Engine = None,
    lexicon: Lexicon = None,
    model: ModelFolder = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
    ray: Ray = None,
) -> None:
    """Rewrite dialect, chat spellings and old forms in standard Italian. A table gains the column pred_text."""
    from parlata.cli.plan import Plan, use_one_thread

    use_one_thread()
    from parlata.formats.files import check_output, extension
    from parlata.formats.tables import named_format
    from parlata.running.normalize import Options, normalize_job
    from parlata.running.rows import Lines

    plan = Plan.make(files, texts, output, jobs, ray)
    named = source_format or named_format(plan.paths[0] if plan.paths else "")
    is_chosen = bool(to or (plan.output and extension(plan.output)))
    unchosen = named if named in ("csv", "tsv") else "jsonl"
    form = plan.format(to, get_args(To), piped="") if is_chosen else unchosen
    tagger = open_tagger(engine, model, "ud", lexicon)
    check_output(output, [lexicon] if lexicon else [])
    reading = read_options(files, column, encoding, sheets, header_row, source_format)
    options = Options(reading, prefix, plain_csv, len(plan.paths) > 1 or bool(reading.folders), not is_chosen)
    typed = [Lines("-t", [text + "\n" for text in plan.texts], 1, True, {})]
    suffix = "text" if named == "text" and not is_chosen else form
    plan.run(normalize_job(tagger, form, options, plan.alone), suffix, "Normalising", typed)
