import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

from parlata import InputError, Tagger
from parlata.integrations.sklearn import ContentLemmas, PointRegressor, RegionClassifier

# Invented words, which only training can place.
TEXTS = [f"{opening} {word}" for opening in ("oggi", "ma che", "sempre", "ecco") for word in ("zurbèl", "frangùzzu")]
REGIONS = ["piedmont", "Sicilia"] * 4
POINTS = np.array([(45.07, 7.68), (38.12, 13.36)] * 4)


def test_regions_cross_validate():
    assert cross_val_score(RegionClassifier(), TEXTS, REGIONS, cv=2, scoring="f1_macro").tolist() == [1, 1]


def test_points_are_scored_in_kilometres_in_a_grid_search():
    search = GridSearchCV(PointRegressor(), {"base": [None]}, cv=KFold(2), error_score="raise").fit(TEXTS, POINTS)
    assert -30 < search.best_score_ < 0
    assert search.predict(["zurbèl"]) == pytest.approx(POINTS[:1], abs=0.3)


def test_any_labels_come_back_as_given_and_survive_pickling():
    fitted = RegionClassifier().fit(pd.DataFrame({"text": TEXTS}), [7, 3] * 4)
    copy = pickle.loads(pickle.dumps(fitted))
    assert copy.predict(["frangùzzu", "zurbèl"]).tolist() == [3, 7]
    assert copy.predict_proba(["", "zurbèl"]).sum(axis=1) == pytest.approx([1, 1])


def test_a_region_is_one_class_under_its_commonest_spelling():
    labels = ["piedmont", "Sicilia", "Piemonte", "sicilia", "piedmont", "sicilia", "PIEMONTE ", "sicilia"]
    fitted = RegionClassifier().fit(TEXTS, labels)
    assert fitted.classes_.tolist() == ["piedmont", "sicilia"]
    assert fitted.predict_proba(["zurbèl"])[0, 0] > 0.9
    assert fitted.score(TEXTS, labels) == 1
    assert fitted.score(TEXTS[:2], ["Piemonte", "Lazio"], sample_weight=[3, 1]) == 0.75


def test_the_regressor_declares_several_outputs():
    tags = get_tags(PointRegressor()).target_tags
    assert (tags.multi_output, tags.single_output) == (True, False)


def test_the_bundled_model_adds_what_it_knows():
    fitted = RegionClassifier(base="bundled").fit(TEXTS, REGIONS)
    assert fitted.predict(["amunì picciriddi", "cerea madamin", "zurbèl"]).tolist() == ["Sicilia", *["piedmont"] * 2]


@pytest.mark.parametrize(
    ("estimator", "texts", "labels", "message"),
    [
        (RegionClassifier(), TEXTS, REGIONS[1:], "inconsistent"),
        (RegionClassifier(), [None, *TEXTS[1:]], REGIONS, "must hold strings"),
        (RegionClassifier(), TEXTS, POINTS[:, 0], "continuous"),
        (PointRegressor(), TEXTS, POINTS[:, 0], "two columns"),
        (PointRegressor(), TEXTS, POINTS[:, ::-1], "swapped"),
        (PointRegressor(), TEXTS, POINTS * 10, "out of range"),
    ],
)
def test_bad_data_is_refused(estimator, texts, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(texts, labels)


@pytest.mark.parametrize("estimator", [RegionClassifier(), PointRegressor()])
def test_predicting_needs_fitting(estimator):
    with pytest.raises(NotFittedError):
        estimator.predict(TEXTS)


POSTS = ["I gatti dormono nelle case di Roma.", "", "Er gatto nun magna.", "Portamelo!", "e di"]


def test_the_analyser_gives_content_lemmas_in_standard_italian():
    assert list(map(ContentLemmas(), POSTS)) == [
        ["gatto", "dormire", "casa", "roma"],
        [],
        ["gatto", "non", "mangiare"],
        ["portare"],
        [],
    ]
    assert ContentLemmas(["ADV"], Tagger(lexicon={"sbrodolo": "ADV"}))("Il gatto parla sbrodolo") == ["sbrodolo"]


@pytest.mark.parametrize("given", [list, iter, pd.Series, pd.DataFrame])
def test_the_batched_step_gives_the_analyser_s_features(given):
    texts = POSTS * 500  # more than a batch
    batched = make_pipeline(ContentLemmas(), CountVectorizer(analyzer=list)).fit_transform(given(texts))
    assert (
        batched.toarray().tolist()
        == CountVectorizer(analyzer=ContentLemmas()).fit_transform(POSTS).toarray().tolist() * 500
    )


@pytest.mark.parametrize(
    ("steps", "option"),
    [
        ([CountVectorizer(analyzer=ContentLemmas(tagger=Tagger()))], "countvectorizer__analyzer__upos"),
        ([ContentLemmas(), CountVectorizer(analyzer=list)], "contentlemmas__upos"),
    ],
)
def test_the_classes_of_word_can_be_searched_and_the_result_pickled(steps, option):
    texts = ["Il gatto dorme.", "Il cane dorme.", "I gatti corrono.", "I cani corrono."]
    pipeline = clone(make_pipeline(*steps, MultinomialNB()))
    search = GridSearchCV(pipeline, {option: [["VERB"], ["NOUN"]]}, cv=2, error_score="raise").fit(texts, [0, 1] * 2)
    assert (search.best_params_, search.best_score_) == ({option: ["NOUN"]}, 1)
    assert pickle.loads(pickle.dumps(search)).predict(["Vedo due cani"]).tolist() == [1]


@pytest.mark.parametrize(
    ("upos", "texts", "message"),
    [
        ("NOUN", POSTS, "give a list"),
        (["noun"], POSTS, "give a list"),
        (["NOUN"], POSTS[0], "one string"),
        (["NOUN"], [None], "must hold strings"),
        (["NOUN"], [POSTS], "one column"),
    ],
)
def test_the_analyser_refuses_what_it_cannot_use(upos, texts, message):
    with pytest.raises(InputError, match=message):
        ContentLemmas(upos).transform(texts)
