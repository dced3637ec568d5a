"""Rebuild the bundled dialect model from data/ and the manifest's corpora. Needs the `train` extra."""

import argparse
from pathlib import Path

from parlata.formats.files import expand
from parlata.formats.marked import parse_marked
from parlata.formats.tables import read_rows
from parlata.storage import BUNDLED, save_model
from parlata.training.dialect.glossed import Glossed
from parlata.training.dialect.train import dialect_model, glossed_texts, standard_texts
from parlata.training.tagger.manifest import Manifest

DATA = Path(__file__).parent.parent / "data"
SOURCES = [
    {"name": "This model", "licence": "CC BY-SA 4.0"},
    {"name": "Parlata's model-written dialect texts, glosses and posts with no dialect", "licence": "MIT"},
    {"name": "Parlata's lexicon", "licence": "see its own card"},
]


def texts(manifest: Manifest) -> list[Glossed]:
    settings, translations = manifest.dialect, {}
    for name in settings["translations"]:
        columns, *rows = (line.rstrip("\n").split("\t") for line in manifest.lines(name))
        for code in filter(settings["regions"].get, columns):
            pairs = ((row[columns.index(code)].strip(), row[columns.index("ita")].strip()) for row in rows)
            translations[settings["regions"][code]] = [pair for pair in pairs if all(pair)]
    lines = (line for name, share in settings["standard"].items() for line in manifest.lines(name, share))
    standard = [parse_marked(line)[0] for line in lines]
    standard += [row["text"] for path in expand([DATA / "negatives"]) for row in read_rows(path)]
    tables = sorted(DATA.glob("dialects/*.tsv"))
    return glossed_texts(tables, translations) + standard_texts(standard)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that has the manifest's outside corpora")
    manifest = Manifest(DATA / "tagging" / "manifest.toml", parser.parse_args().corpora)
    model = dialect_model(texts(manifest), manifest.dialect["epochs"], manifest.dialect["made_up_share"])
    model.sources = SOURCES + manifest.sources([*manifest.dialect["translations"], *manifest.dialect["standard"]])
    save_model(model, BUNDLED / "dialect")
