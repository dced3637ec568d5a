import json

import pytest
from typer.testing import CliRunner

from parlata import InputError, ModelError, Tagger
from parlata.cli import app
from parlata.formats.gold import read_gold
from parlata.storage import BUNDLED
from parlata.training.parser.recipe import ParserRecipe, TeacherRecipe
from parlata.training.parser.train import train_parser
from parlata.training.tagger.corpora import Corpus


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


def test_a_teacher_passes_on_the_trees_of_the_usual_conventions(silver, teacher, tmp_path):
    parsed = run("tag", silver / "train.conllu", "--parse")
    (tmp_path / "usual.conllu").write_text(parsed, "utf-8")
    (tmp_path / "old.conllu").write_text(parsed.replace("\tcase\t", "\tprep\t"), "utf-8")
    old, usual = read_gold([tmp_path / "old.conllu", tmp_path / "usual.conllu"])
    text = [sentence.text for sentence in usual.sentences]
    corpora = [
        Corpus("old", old, retagged=True),
        Corpus("usual", usual, weight=0.5),
        Corpus("text", text=text, weight=3),
    ]
    model = train_parser(corpora, ParserRecipe(8, 300), teacher=TeacherRecipe(str(teacher), 3, ParserRecipe(12, 300)))
    found = [
        word.deprel for document in Tagger(parse=model).pipe(text) for word in document.words if word.upos == "ADP"
    ]
    assert found.count("case") > found.count("prep")  # though the old treebank is drawn twice as often


def test_a_word_has_the_vector_of_its_own_token(teacher):
    from parlata.training.parser.teacher import WordEncoder

    encode = WordEncoder(TeacherRecipe(str(teacher), 3, ParserRecipe()))
    alone, together = (
        encode(Tagger().tag_texts(texts)).float() for texts in (["vado al mare"], ["Sì. No", " vado al mare"])
    )
    assert alone.allclose(together[3:], atol=0.1)
    assert alone[1].equal(alone[2]) and not alone[0].allclose(alone[1], atol=0.1)


def test_what_has_no_trees_is_refused(silver, tmp_path):
    with pytest.raises(InputError, match="have no trees"):
        run("train", "parser", silver / "test.conllu", "-o", tmp_path / "model")
    with pytest.raises(InputError, match="cannot score a parser"):
        run("evaluate", "tagger", silver / "test.conllu", "--parse")
    with pytest.raises(ModelError, match="name a parser's folder"):
        Tagger(parse=BUNDLED / "gazetteer")
