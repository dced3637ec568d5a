"""parlata evaluate tagger"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from parlata.cli.options import Encoding, Engine, Lexicon, ModelFolder, Parse, ParserFolder, Tagset, open_tagger
from parlata.errors import InputError


def command(
    gold: Annotated[list[Path], typer.Argument(help="CoNLL-U, or files with a word and its tag on each line.")],
    engine: Engine = None,
    model: ModelFolder = None,
    tagset: Tagset = "ud",
    lexicon: Lexicon = None,
    parse: Parse = False,
    parser: ParserFolder = None,
    source_format: Annotated[
        Literal["text", "lines"],
        typer.Option("--from", help="Join a treebank's sentences with spaces, or give each its own line."),
    ] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Also write a page with the commonest errors.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Score a tagger from raw text, as the official UD scorer does, and on the given words, as EVALITA did."""
    from parlata.evaluation.tagger import compare_words, score_text, score_words
    from parlata.formats.files import check_output
    from parlata.formats.gold import read_gold

    if report and report.suffix.lower() != ".html":
        raise InputError(f"The report is a web page: end {report} in .html")
    treebanks = read_gold(gold, encoding)
    check_output(report, [treebank.path for treebank in treebanks])
    tagger = open_tagger(engine, model, tagset, lexicon, parse=parser or parse)
    for treebank in treebanks if tagger.parses else ():
        if tagset != "ud" or not all(sentence.tree() for sentence in treebank.sentences):
            raise InputError(f"{treebank.path} cannot score a parser: give every word its head, and use the ud tagset")
    results, outcomes = {}, {}
    for treebank in treebanks:
        name = str(treebank.path)
        outcomes[name] = compare_words(tagger, treebank)
        results[name] = {"given words": score_words(outcomes[name])}
        if treebank.is_conllu and tagset == "ud":
            results[name] = {"raw text": score_text(tagger, treebank, source_format == "lines")} | results[name]
    print(json.dumps(results) if as_json else "\n".join(map(_table, results, results.values())), end="\n" * as_json)
    if report:
        from parlata.plots.tagger_report import write_report

        write_report(report, results, outcomes)


def _table(name: str, sections: dict[str, dict[str, float]]) -> str:
    lines = [name]
    for title, scores in sections.items():
        lines += [f"  {title.capitalize()}"]
        lines += [f"    {k:<22}{v:>9,}" if isinstance(v, int) else f"    {k:<22}{v:>9.2f}" for k, v in scores.items()]
    return "\n".join(lines) + "\n"
