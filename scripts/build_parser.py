"""Rebuild the bundled parser from data/tagging/manifest.toml. Needs the `train` and `encoder` extras."""

import argparse
from pathlib import Path

from parlata.evaluation.tagger import score_text
from parlata.storage import BUNDLED, save_model
from parlata.tagging.tagger import Tagger
from parlata.training.parser.recipe import ParserRecipe, TeacherRecipe
from parlata.training.parser.train import train_parser
from parlata.training.tagger.manifest import Manifest

DATA = Path(__file__).parent.parent / "data" / "tagging"

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpora", type=Path, help="the folder that has the manifest's outside corpora")
    manifest = Manifest(DATA / "manifest.toml", arguments.parse_args().corpora)
    recipe, teacher = ParserRecipe(**manifest.parser["recipe"]), manifest.parser["teacher"]
    teacher = TeacherRecipe(**teacher | {"network": ParserRecipe(**teacher["network"])})
    model = train_parser(manifest.parser_corpora(), recipe, teacher=teacher)
    model.sources = [
        {"name": "This model", "licence": "CC BY-NC-SA 4.0"},
        *manifest.sources(manifest.parser["corpora"]),
        {"name": f"Trees for the unlabelled text, by a parser that reads {teacher.encoder}", "licence": "MIT"},
    ]
    tagger, scores = Tagger(parse=model), {}
    for treebank in manifest.treebanks("test"):
        found = score_text(tagger, treebank, lines=treebank.path.stem != "isdt")
        scores[f"{treebank.path.stem} test, raw text"] = {name: found[name] for name in ("UAS", "LAS")}
    model.scores = scores
    save_model(model, BUNDLED / "parser")
