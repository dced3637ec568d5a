import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import Tagger
from parlata.tagging.dialect import step
from parlata.tagging.given import GivenToken

DIALECT = [
    "Er gatto nun magna, annamo a casa.",
    "El putelo no'l ga schei, e so mare la xe stanca.",
    "'A mamma nun sape addò sta frateme.",
    "Un sacciu unni è to frati, ca si nni jiu.",
    "Ndo vètu? Te vien anca ti?",
    "O figgeu o l'à accattou o pan.",
]
PIECES = [*sorted({word for text in DIALECT for word in text.split()}), *"'«.\n", "\n\n", "casa", "Roma", "the", "12"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text("aeuxçł'à", max_size=6), max_size=16).map(" ".join)


def word(tagger, text, form):
    return next(word for word in tagger(text).words if word.form == form)


@pytest.mark.parametrize(
    ("text", "form", "lemma", "upos", "norm"),
    [
        ("Er gatto nun magna.", "Er", "il", "DET", "Il"),
        ("Er gatto nun magna.", "magna", "mangiare", "VERB", "mangia"),
        ("El putelo xe stanco.", "xe", "essere", "AUX", "è"),
        ("No go più schei in scarsela.", "schei", "soldo", "NOUN", "soldi"),
        ("Questo mese ho speso davvero troppi schei per la macchina.", "schei", "soldo", "NOUN", "soldi"),
        ("Aggio visto a guagliona toja, è assaje bella.", "a", "il", "DET", "la"),
        ("El xe ndà co so fradeo.", "so", "suo", "DET", "suo"),
        ("Iddu un voli manciari nenti.", "un", "non", "ADV", "non"),
        ("La riunione è finita tardi e mo nun tengo genio 'e cucinà.", "cucinà", "cucinare", "VERB", "cucinare"),
    ],
)
def test_a_dialect_word_is_read_as_its_gloss(tagger, text, form, lemma, upos, norm):
    found = word(tagger, text, form)
    assert (found.lemma, found.upos, found.norm, found.nonstandard) == (lemma, upos, norm, "dialect")


def test_features_are_those_of_the_gloss(tagger):
    found = word(tagger, "Stasera annamo ar cinema.", "annamo")
    assert (found.lemma, found.features["Person"], found.features["Number"]) == ("andare", "1", "Plur")


def test_an_unlisted_word_is_found_by_its_sounds(tagger):
    assert tagger.meanings("sbarazzatu") == []
    assert word(tagger, "Iddu s'avia sbarazzatu di tutti cosi.", "sbarazzatu").lemma == "sbarazzare"


def test_a_word_that_nothing_explains_keeps_its_form_as_its_lemma(tagger):
    found = word(tagger, "Iddu s'accattau un zgruffuzzimbu pi so frati.", "zgruffuzzimbu")
    assert (found.lemma, found.norm, found.upos, found.standard) == (found.form, found.form, "NOUN", False)


def test_one_token_may_be_several_words(tagger):
    token = tagger("Aggio parlato cu frateme.").tokens[3]
    assert [(word.lemma, word.upos) for word in token.words] == [("fratello", "NOUN"), ("mio", "DET")]


def test_a_subject_clitic_is_a_pronoun(tagger):
    found = word(tagger, "Me pare el xe ndà in leto.", "el")
    assert (found.upos, found.features["Clitic"], found.features["Person"]) == ("PRON", "Yes", "3")


@pytest.mark.parametrize(
    ("text", "form", "kind", "norm"),
    [
        ("Non vengo xké sono stanca.", "xké", "spelling", "perché"),
        ("La citta' dorme.", "citta'", "spelling", "città"),
        ("Egli avea molta fame.", "avea", "old", "aveva"),
        ("Cantava all you need is love a squarciagola.", "need", "foreign", "need"),
        ("Ho comprato un frullomazzo nuovo.", "frullomazzo", "unknown", "frullomazzo"),
        ("Ho comprato un tavolo nuovo.", "tavolo", "", "tavolo"),
    ],
)
def test_a_word_says_how_it_is_not_standard(text, form, kind, norm):
    found = word(Tagger(), text, form)
    assert (found.nonstandard, found.norm, found.standard) == (kind, norm, not kind)


def test_a_word_s_meanings_have_their_regions(tagger):
    (italian, regions), *_ = tagger.meanings("Schei")
    assert (italian, regions[0]) == ("soldi", "Veneto")
    assert "soldo" in {reading.words[0].lemma for reading in tagger.readings("schei") if reading.step == "dialect"}


def test_the_step_can_be_left_out(engine):
    plain = pickle.loads(pickle.dumps(Tagger(engine, dialect=False)))
    assert "dialect" not in {word.nonstandard for text in DIALECT for word in plain(text).words}


def test_a_user_s_word_comes_first(engine):
    tagger = Tagger(engine, lexicon={"schei": ("scheo", "NOUN")})
    assert [word.lemma for word in tagger("No go più schei").words] == ["non", "avere", "più", "scheo"]


@given(st.lists(TEXTS, max_size=4))
def test_no_text_depends_on_its_batch(tagger, texts):
    assert list(tagger.pipe(texts)) == [tagger(text) for text in texts]


def test_a_long_text_is_cut_without_a_trace(tagger, monkeypatch):
    text = " ".join(DIALECT * 5)
    whole = tagger(text)
    monkeypatch.setattr(step, "_WINDOW", 50)
    assert tagger(text) == whole


@given(TEXTS)
def test_the_explanation_agrees_with_the_tags(engine, tagger, text):
    explained = Tagger(engine, explain=True)(text)
    assert explained.words == tagger(text).words
    for token in explained.tokens:
        best = token.readings[0][0]
        assert [(word.lemma, word.upos) for word in best.words] == [(word.lemma, word.upos) for word in token.words]


@given(st.lists(st.sampled_from([piece for piece in PIECES if piece.strip()]), min_size=1, max_size=10))
def test_given_words_stay_one_sentence_of_those_words(tagger, forms):
    (document,) = tagger.pipe_tokens([[GivenToken(form, [form]) for form in forms]])
    assert [[word.form for word in sentence.words] for sentence in document.sentences] == [forms]
