"""parlata train tagger"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from parlata.cli.options import Encoding
from parlata.errors import InputError
from parlata.progress import note
from parlata.training.tagger.recipe import NetworkRecipe

_DEFAULT = NetworkRecipe()


def command(
    data: Annotated[list[Path], typer.Argument(help="CoNLL-U, or files with a word and its tag on each line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    engine: Annotated[Literal["network", "vest"], typer.Option(help="network needs the train extra.")] = "network",
    rules: Annotated[
        Path | None, typer.Option(help="vest: exception rules to use instead of the bundled ones.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="vest: keep to the paper's score and cascade.")] = False,
    epochs: Annotated[float, typer.Option(min=0, help="network: passes over the data.")] = _DEFAULT.epochs,
    teacher: Annotated[
        str | None, typer.Option(metavar="NAME_OR_DIR", help="network: a Hugging Face encoder to learn from.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="network: text for the teacher to tag, one sentence or post a line.")
    ] = None,
    seed: int = 0,
    encoding: Encoding = None,
) -> None:
    """Train a tagger on your own treebanks."""
    from parlata.formats.files import read_lines
    from parlata.formats.gold import read_gold
    from parlata.storage import check_destination, save_model
    from parlata.training.tagger.corpora import Corpus
    from parlata.training.tagger.train import network_model, vest_model

    if engine == "network" and (rules or paper):
        raise InputError("--rules and --paper are for the vest engine: add --engine vest")
    if engine == "vest" and (teacher or unlabelled):
        raise InputError("--teacher and --unlabelled are for the network engine: leave out --engine vest")
    if unlabelled and not teacher:
        raise InputError("Unlabelled text needs a teacher to tag it: add --teacher xlm-roberta-base")
    check_destination(output)
    treebanks = read_gold(data, encoding)
    corpora = [Corpus(f"{number} {treebank.path.name}", treebank) for number, treebank in enumerate(treebanks, 1)]
    if engine == "vest":
        model = vest_model(corpora, list(read_lines([rules], encoding)) if rules else None, paper)
    else:
        recipe = NetworkRecipe(epochs=epochs, seed=seed, teacher=teacher)
        corpora += [Corpus("unlabelled", text=list(read_lines(unlabelled, encoding)))] if unlabelled else []
        model = network_model(corpora, recipe)
    model.sources += [{"name": treebank.path.name, "licence": "its owner's terms"} for treebank in treebanks]
    save_model(model, output)
    note(f"Trained on {sum(len(treebank.sentences) for treebank in treebanks):,} sentences and saved in {output}")
