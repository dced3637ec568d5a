"""Rebuild the bundled taggers from data/tagging/manifest.toml. `network` needs the `train` and `encoder` extras."""

import argparse
from pathlib import Path

from parlata.evaluation.tagger import compare_words, score_text, score_words
from parlata.formats.files import read_lines
from parlata.progress import note
from parlata.storage import BUNDLED, Model, save_model
from parlata.tagging.tagger import Tagger
from parlata.training.tagger.manifest import Manifest
from parlata.training.tagger.train import network_model, vest_model

DATA = Path(__file__).parent.parent / "data" / "tagging"


def build(manifest: Manifest, engine: str, recipe: str, work: Path) -> Model:
    corpora = manifest.corpora(engine)
    if engine == "vest":
        model = vest_model(corpora, list(read_lines([DATA / "exceptions.txt"])))
    else:
        model = network_model(corpora, manifest.recipe(recipe), work)
    model.sources = [
        {"name": "This model", "licence": "CC BY-NC-SA 4.0"},
        *manifest.sources(c.name for c in corpora),
        *model.sources,
    ]
    return model


def scores(model: Model, manifest: Manifest, split: str) -> dict[str, dict[str, float]]:
    tagger, found = Tagger(model), {}
    for treebank in manifest.treebanks(split):
        name = treebank.path.stem
        found[f"{name} {split}, raw text"] = score_text(tagger, treebank, lines=name == "postwita")
        found[f"{name} {split}, UPOS on gold words"] = score_words(compare_words(tagger, treebank))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that has the manifest's outside corpora")
    parser.add_argument("--engine", choices=["network", "vest"], help="only this one")
    parser.add_argument("--recipe", default="full", help="any other builds a network in the work folder, scored on dev")
    parser.add_argument("--work", type=Path, default=Path("build/taggers"), help="where stages are kept, to resume")
    arguments = parser.parse_args()
    manifest, is_full = Manifest(DATA / "manifest.toml", arguments.corpora), arguments.recipe == "full"
    for engine in [arguments.engine] if arguments.engine else ["network", "vest"] if is_full else ["network"]:
        model = build(manifest, engine, arguments.recipe, arguments.work)
        model.scores = scores(model, manifest, "test" if is_full else "dev")
        folder = BUNDLED / f"tagger-{engine}" if is_full else arguments.work / f"{engine}-{arguments.recipe}"
        save_model(model, folder)
        note(f"Saved in {folder}, with its scores in README.md")


if __name__ == "__main__":
    main()
