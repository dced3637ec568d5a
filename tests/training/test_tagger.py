import json

import numpy as np
import pytest
from typer.testing import CliRunner
from udtools import udeval

from parlata import InputError, ModelError, Tagger
from parlata.cli import app
from parlata.formats.gold import read_gold
from parlata.formats.marked import parse_marked
from parlata.formats.tagged import Source, get_writer
from parlata.lexicon.reading import Entry
from parlata.tagging.given import GivenToken
from parlata.training.tagger.corpora import Corpus
from parlata.training.tagger.examples import fitting, nearest, prepare
from parlata.training.tagger.recipe import NetworkRecipe
from parlata.training.tagger.train import network_model, vest_model


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def scores(gold, *options):
    return json.loads(run("evaluate", "tagger", gold, "--json", *options))[str(gold)]


@pytest.mark.parametrize(
    ("options", "least"),
    [(["--engine", "vest"], 90), (["--engine", "vest", "--paper"], 70), (["--epochs", "1"], 88)],
)
def test_a_trained_tagger_learns_and_loads(silver, tmp_path, options, least):
    run("train", "tagger", silver / "train.conllu", "-o", tmp_path / "model", *options)
    result = scores(silver / "test.conllu", "--model", tmp_path / "model")
    assert result["raw text"]["UPOS"] > least
    assert 0 < result["given words"]["Unknown tokens"] < result["given words"]["Tokens"]
    assert "train.conllu" in (tmp_path / "model" / "README.md").read_text()


def test_vest_counts_the_words_of_plain_text(silver):
    corpora = [Corpus("gold", read_gold([silver / "train.conllu"])[0])]
    text = Corpus("plain", text=["Il sommergibile scende. Ho visto il sommergibile."])
    assert "sommergibile" not in vest_model(corpora).tables["seen"]
    assert vest_model([*corpora, text]).tables["seen"]["sommergibile"] == {"S n": 2}


def test_the_network_learns_from_a_teacher(silver, teacher, tmp_path):
    (tmp_path / "plain.txt").write_text("Il sommergibile scende.\n\nLa nave e il sommergibile partono.\n")
    options = ["--teacher", teacher, "--unlabelled", tmp_path / "plain.txt", "--epochs", "0"]
    run("train", "tagger", silver / "train.conllu", "-o", tmp_path / "model", *options)
    assert scores(silver / "test.conllu", "--model", tmp_path / "model")["raw text"]["UPOS"] > 85
    assert "sommergibile" in json.loads((tmp_path / "model" / "tables.json").read_bytes())["features"]["lemma"]


def test_a_second_build_resumes_and_labels_only_what_is_new(silver, teacher, tmp_path, monkeypatch):
    from parlata.training.tagger.student import Student
    from parlata.training.tagger.teacher import Teacher

    gold, text = Corpus("gold", read_gold([silver / "test.conllu"])[0]), ["La nave parte.", "Il sale è finito."]
    recipe = NetworkRecipe(epochs=0, teacher=str(teacher), width=8, second_width=8, homograph_share=0.2)
    first = network_model([gold, Corpus("plain", text=text)], recipe, tmp_path)
    assert first.recipe["width"] == 8 and list(first.recipe["corpora"]) == ["gold", "plain"]

    labelled, probabilities = [], Teacher.probabilities
    monkeypatch.setattr(Teacher, "fine_tune", None)
    monkeypatch.setattr(Teacher, "probabilities", lambda *call: labelled.extend(call[1]) or probabilities(*call))
    network_model([gold, Corpus("plain", text=[*text, "Sale la marea."])], recipe, tmp_path)
    monkeypatch.setattr(Student, "loss", None)
    second = network_model([gold, Corpus("plain", text=text)], recipe, tmp_path)
    assert len(labelled) == 1
    assert (first.arrays["embeddings"] == second.arrays["embeddings"]).all()


def test_the_teacher_overrules_only_a_retagged_treebank(tmp_path):
    from parlata.training.tagger.dataset import Dataset
    from parlata.training.tagger.labels import Labels, teach

    (tmp_path / "current.txt").write_text("la DET\nporta NOUN\n")
    (tmp_path / "older.txt").write_text("una DET\nporta NOUN\n")
    current, older = read_gold([tmp_path])
    corpora = [Corpus("current", current), Corpus("older", older, retagged=True), Corpus("plain", text=["mi porta"])]
    dataset = Dataset(prepare(corpora), corpora)
    tags, labels = np.array([name.partition(" ")[0] for name in dataset.classes]), Labels(dataset, tmp_path)
    labels.slots[:, 0], labels.probabilities[:, 0] = (tags[dataset.candidates[dataset.types]] == "VERB").argmax(1), 1
    teach(dataset, labels)
    assert tags[dataset.answers[1::2, 0]].tolist() == ["NOUN", "VERB", "VERB"]


def test_a_mark_picks_its_reading():
    text, (verb, name) = parse_marked("7\tAbito{abitare p1s} a Como{Como NP}.")
    assert (text, text[verb.offset], name.offset) == ("Abito a Como.", "o", 11)
    assert [reading.words[0].lemma for reading in fitting(verb, Tagger().readings("Abito"))] == ["abitare"]


def test_words_and_tags_of_another_tagset_train_and_score(silver, tmp_path):
    for name in "train", "test":
        texts = [sentence.text for sentence in read_gold([silver / f"{name}.conllu"])[0].sentences]
        tokens = [token for document in Tagger(tagset="eagles").pipe(texts, lines=True) for token in document.tokens]
        lines = "".join(f"{token.text.replace('à', '&agrave;')} {token.words[0].xpos}\r\n" for token in tokens)
        (tmp_path / f"{name}.txt").write_bytes(lines.encode("cp1252"))
    assert scores(tmp_path / "test.txt", "--tagset", "eagles")["given words"]["Accuracy"] > 98
    run("train", "tagger", tmp_path / "train.txt", "--engine", "vest", "-o", tmp_path / "model")
    assert scores(tmp_path / "test.txt", "--model", tmp_path / "model")["given words"]["Accuracy"] > 85
    words = Tagger.load(tmp_path / "model")("Il tetto della casa").words
    assert [word.xpos for word in words] == ["ART", "NN", "PREP_A", "PREP_A", "NN"]


def test_scores_are_the_official_scorer_s(silver, tmp_path):
    """The gold file disagrees with the tagger on tokens, splits, sentences, tags and lemmas."""
    posts = ["Dai che nn vengo dal dott. Neri... portali tu!", "Rosa dei venti", "ci-siamo, che ne dici? Dillo"]
    odd = [post.replace("-", " - ").split() for post in posts]
    whole = [[GivenToken(form, [form]) for form in forms] for forms in odd]
    batches = Tagger("vest").tag_given(whole), Tagger("vest").tag_texts(posts, lines=True)
    text = b"".join(get_writer("conllu").encode(batch, [Source("odd", 1)] * len(posts)) for batch in batches).decode()
    gold = tmp_path / "gold.conllu"
    gold.write_text(text + (silver / "test.conllu").read_text("utf-8").replace("\tADJ\t", "\tNOUN\t"), "utf-8")
    raw = " ".join(sentence.text for sentence in read_gold([gold])[0].sentences)
    (tmp_path / "found.conllu").write_bytes(get_writer("conllu").encode(Tagger()(raw).batch, [Source("raw", 1)]))

    def loaded(path):
        """The scorer wants trees, so every word hangs from the first."""
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
        for row in (row for row in rows if row[0].isdigit()):
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
        path.with_suffix(".tree").write_text("\n".join(map("\t".join, rows)), "utf-8")
        return udeval.load_conllu_file(str(path.with_suffix(".tree")))

    official, ours = udeval.evaluate(loaded(gold), loaded(tmp_path / "found.conllu")), scores(gold)["raw text"]
    for measure in "Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "Lemmas":
        assert ours[measure] == round(100 * official[measure].f1, 2) < 100


def test_the_paper_s_table_and_the_report(silver, tmp_path):
    output = run("evaluate", "tagger", silver / "test.conllu", "--engine", "vest", "--report", tmp_path / "errors.html")
    assert all(name in output for name in ("Differences", "Error rate", "Unknown accuracy", "UPOS"))
    assert "Chosen" in (tmp_path / "errors.html").read_text("utf-8")


def test_the_nearest_reading_reconciles_conventions_and_missing_columns():
    readings = Tagger().readings("sono")
    older = Entry("sono", "essere", "AUX", "V", "Number=Plur|Person=3")
    assert [reading.words[0][3:] for reading in nearest((older,), readings)] == [
        ("VA", "Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin")
    ]
    assert len(nearest((Entry("sono", "", "AUX", "VA", ""),), readings)) == 2


@pytest.mark.parametrize(
    ("form", "lemma", "taught"),
    [("capito", "capitare", "capire"), ("visto", "vedere", "vedere"), ("lessi", "leggere", "leggere")],
)
def test_a_treebank_s_slip_does_not_teach_a_rare_verb(form, lemma, taught):
    gold = Entry(form, lemma, "VERB", "V", "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin")
    assert {reading.words[0].lemma for reading in nearest((gold,), Tagger().readings(form))} == {taught}


def test_analyze_names_each_reading_s_step():
    output = run("analyze", "porci", "anche se")
    assert all(part in output for part in ("lemma ", "porco NOUN", "analyser:clitics", "por + ci", "multiword "))


@pytest.mark.parametrize(("content", "cause"), [("", "no tagged words"), ("Il ART\ncane\n", "line 2")])
def test_bad_gold_is_named(tmp_path, content, cause):
    (tmp_path / "gold.txt").write_text(content)
    with pytest.raises(InputError, match=cause):
        run("evaluate", "tagger", tmp_path / "gold.txt")


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"has no model\.json"):
        Tagger.load(tmp_path)
