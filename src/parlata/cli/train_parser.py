"""parlata train parser"""

from pathlib import Path
from typing import Annotated

import typer

from parlata.cli.options import Encoding, Engine, ModelFolder, open_tagger
from parlata.progress import note
from parlata.training.parser.recipe import ParserRecipe

_DEFAULT = ParserRecipe()


def command(
    data: Annotated[list[Path], typer.Argument(help="CoNLL-U with heads and relations.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    engine: Engine = None,
    model: ModelFolder = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data.")] = _DEFAULT.epochs,
    seed: int = 0,
    encoding: Encoding = None,
) -> None:
    """Train a dependency parser on your own treebanks, as tagged by the tagger that it will follow."""
    from parlata.formats.gold import read_gold
    from parlata.storage import check_destination, save_model
    from parlata.training.parser.train import train_parser
    from parlata.training.tagger.corpora import Corpus

    check_destination(output)
    treebanks, tagger = read_gold(data, encoding), open_tagger(engine, model, "ud", None)
    parser = train_parser([Corpus(t.path.name, t) for t in treebanks], ParserRecipe(epochs=epochs, seed=seed), tagger)
    parser.sources = [{"name": treebank.path.name, "licence": "its owner's terms"} for treebank in treebanks]
    save_model(parser, output)
    trees = sum(bool(sentence.tree()) for treebank in treebanks for sentence in treebank.sentences)
    note(f"Trained on {trees:,} trees and saved in {output}")
