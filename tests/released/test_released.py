"""Model folders that a release saved open, and score as they did then. Their texts and labels are model-made."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from parlata import Locator, Tagger
from parlata.cli import app
from parlata.formats.posts import Post
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.dictionary import Dictionary
from parlata.storage import BUNDLED, FORMAT_VERSION, load_model
from parlata.training.locator import train_locator
from parlata.training.tagger.profiles import is_current

FOLDER = Path(__file__).parent / "format-1"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def scores(model):
    output = run("evaluate", "tagger", FOLDER / "test.conllu", "--model", model, "--json")
    return json.loads(output)[str(FOLDER / "test.conllu")]["raw text"]


@pytest.mark.parametrize(
    ("engine", "expected"), [("vest", [96.2, 94.22, 94.56, 97.28]), ("network", [96.2, 90.82, 93.2, 95.24])]
)
def test_a_tagger_scores_as_it_did(engine, expected):
    """A word that it has not stored goes through today's cascade, which may change one word in three hundred."""
    found = scores(FOLDER / engine)
    assert [found[name] for name in ("Sentences", "UPOS", "UFeats", "Lemmas")] == pytest.approx(expected, abs=0.4)
    assert Tagger.load(FOLDER / engine, explain=True)("Portamelo").tokens[0].readings


def test_a_locator_scores_as_it_did():
    """Its evidence is weighed by today's formula, which may move a post or two."""
    found = json.loads(run("evaluate", "locator", FOLDER / "test.csv", "--model", FOLDER / "words", "--json"))
    assert [found[name] for name in ("mean_km", "macro_f1", "answered")] == pytest.approx([310, 0.467, 0.867], rel=0.1)


def test_a_locator_maps_and_lists_its_words_and_is_a_base():
    model = load_model(FOLDER / "words", "locator")
    [marker] = Locator(model).words("Veneto", most=1)
    assert Locator(model).where(marker.word)[0][0].region == "Veneto"
    assert Locator(train_locator([Post("zorbak mirlon", "Molise")] * 9, model))("zorbak mirlon").region == "Molise"


@pytest.mark.parametrize("engine", ["vest", "network"])
def test_a_tagger_is_refreshed_with_no_training(engine, tmp_path):
    folder = shutil.copytree(FOLDER / engine, tmp_path / "model")
    assert not is_current(load_model(folder, "tagger"))
    run("refresh", folder)
    model = load_model(folder, "tagger")
    assert is_current(model) and model.format == FORMAT_VERSION
    assert scores(folder)["UPOS"] == pytest.approx(
        scores(FOLDER / engine)["UPOS"], abs=4
    )  # so tiny a model leans on the old lexicon


def test_a_lexicon_without_shares_or_old_words_opens():
    model = load_model(BUNDLED / "lexicon", "lexicon")
    del model.arrays["shares"], model.tables["shares"]
    del model.tables["tables"]["old_words"], model.tables["tables"]["old_spellings"]
    model.format = 1
    dictionary = Dictionary(model)
    assert dictionary.shares("sale") == {}
    assert "salire" in {reading.words[0].lemma for reading in Lexicon(dictionary).readings("sale")}
