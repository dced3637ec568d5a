import json

import pytest
from typer.testing import CliRunner

from parlata import InputError, ModelError, Tagger
from parlata.cli import app
from parlata.storage import BUNDLED


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_parser_learns_a_treebank_s_own_relations(silver, tmp_path):
    for name in "train", "test":
        parsed = run("tag", silver / f"{name}.conllu", "--parse")
        (tmp_path / name).with_suffix(".conllu").write_text(parsed.replace("\tcase\t", "\tprep\t"), "utf-8")
    run("train", "parser", tmp_path / "train.conllu", "-o", tmp_path / "model", "--epochs", 30)
    [scores] = json.loads(
        run("evaluate", "tagger", tmp_path / "test.conllu", "--parser", tmp_path / "model", "--json")
    ).values()
    assert scores["raw text"]["UAS"] >= scores["raw text"]["LAS"] > 55
    assert Tagger(parse=tmp_path / "model")("Vado a casa").words[1].deprel == "prep"


def test_what_has_no_trees_is_refused(silver, tmp_path):
    with pytest.raises(InputError, match="have no trees"):
        run("train", "parser", silver / "test.conllu", "-o", tmp_path / "model")
    with pytest.raises(InputError, match="cannot score a parser"):
        run("evaluate", "tagger", silver / "test.conllu", "--parse")
    with pytest.raises(ModelError, match="name a parser's folder"):
        Tagger(parse=BUNDLED / "gazetteer")
