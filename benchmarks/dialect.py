"""Score the tagger and `normalize` on real dialect. docs/dialect.md has the tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from harness import print_table
from sacrebleu import corpus_chrf

from parlata import Tagger
from parlata.evaluation.calibration import calibration_error
from parlata.formats.gold import read_gold

Pairs = list[tuple[str, str]]  # dialect and its Italian


def main(
    treebank: Annotated[list[Path], typer.Option(exists=True, help="CoNLL-U, perhaps with # translation.")] = [],  # noqa: B006
    parallel: Annotated[list[Path], typer.Option(exists=True, help="TSV: id, ita, then each language.")] = [],  # noqa: B006
    asit: Annotated[Path | None, typer.Option(exists=True, help="The folder of ASIt's answers and prompts.")] = None,
) -> None:
    """Each option may be left out, and the first two repeated."""
    taggers = {"`network`": Tagger(), "`vest`": Tagger("vest"), "`--no-dialect`": Tagger(dialect=False)}
    rows = ([path.stem, name, *_tagged(tagger, path)] for path in treebank for name, tagger in taggers.items())
    print_table(["Treebank", "Tagger", "UPOS", "Calibration error"], rows)
    sets = {path.stem: _translations(path) for path in treebank}
    for path in parallel:
        sets |= {f"{path.stem}, {language}": pairs for language, pairs in _columns(path)}
    sets |= {"ASIt": _answers(asit)} if asit else {}
    rows = ([name, len(pairs), *_chrf(taggers["`network`"], pairs)] for name, pairs in sets.items() if pairs)
    print_table(["Texts", "Sentences", "chrF, copied", "chrF, normalised"], rows)


def _tagged(tagger: Tagger, path: Path) -> list[str]:
    """Only UPOS is compared: these treebanks have lemmas and features of their own."""
    sentences = read_gold([path])[0].sentences
    documents = tagger.pipe_tokens([token.given() for token in sentence.tokens] for sentence in sentences)
    gold = (word.upos for sentence in sentences for token in sentence.tokens for word in token.words)
    words = (word for document in documents for word in document.words)
    outcomes = [(word.confidence, word.upos == upos) for word, upos in zip(words, gold, strict=True)]
    accuracy = sum(is_right for _, is_right in outcomes) / len(outcomes)
    return [f"{100 * accuracy:.1f}", f"{100 * calibration_error(outcomes):.1f}"]


def _chrf(tagger: Tagger, pairs: Pairs) -> list[float]:
    texts, italian = map(list, zip(*pairs, strict=True))
    return [corpus_chrf(own, [italian]).score for own in (texts, list(tagger.normalize_pipe(texts)))]


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


def _translations(path: Path) -> Pairs:
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    comments = (dict(line.partition(" = ")[::2] for line in block.split("\n")) for block in blocks)
    return [(own["# text"], own["# translation"]) for own in comments if "# translation" in own]


def _columns(path: Path) -> Iterator[tuple[str, Pairs]]:
    header, *rows = _rows(path)
    return ((language, [(row[n], row[1]) for row in rows]) for n, language in enumerate(header[2:], 2))


def _answers(folder: Path) -> Pairs:
    prompts = dict(_rows(folder / "prompts_standard_italian.tsv")[1:])
    return [(row[0], prompts[row[-1]]) for row in _rows(folder / "data.tsv")[1:] if row[-1] in prompts]


if __name__ == "__main__":
    typer.run(main)
