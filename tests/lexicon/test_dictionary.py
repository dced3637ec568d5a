import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.lexicon.dictionary import Dictionary, pack
from parlata.lexicon.reading import Entry

WORDS = st.text("abcèà'-", min_size=1, max_size=6)


@pytest.fixture(scope="module")
def dictionary():
    return Dictionary.bundled()


def finite(mood, tense, person, number):
    return f"Mood={mood}|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"


@pytest.mark.parametrize(
    ("lemma", "feats", "forms"),
    [
        ("cercare", finite("Ind", "Fut", 1, "Sing"), "cercherò"),
        ("mangiare", finite("Cnd", "Pres", 3, "Sing"), "mangerebbe"),
        ("studiare", finite("Ind", "Pres", 2, "Sing"), "studi"),
        ("inviare", finite("Ind", "Pres", 2, "Sing"), "invii"),
        ("capire", finite("Ind", "Pres", 3, "Plur"), "capiscono capiscon"),
        ("sentire", finite("Ind", "Pres", 1, "Sing"), "sento"),
        ("mandare", finite("Ind", "Pres", 1, "Sing"), "mando"),
        ("andare", finite("Imp", "Pres", 2, "Sing"), "va' vai va"),
        ("dire", finite("Imp", "Pres", 2, "Sing"), "di' dì"),
        ("intervenire", finite("Ind", "Past", 3, "Sing"), "intervenne"),
        ("riproporre", finite("Sub", "Pres", 3, "Sing"), "riproponga"),
        ("essere", finite("Sub", "Imp", 3, "Plur"), "fossero fosser"),
        ("avere", "VerbForm=Inf", "avere aver"),
        ("porre", "VerbForm=Inf", "porre por"),
        ("pentire", "VerbForm=Ger", "pentendo"),
        ("discutere", "Gender=Masc|Number=Sing|Tense=Past|VerbForm=Part", "discusso"),
        ("sparire", "Gender=Fem|Number=Plur|Tense=Past|VerbForm=Part", "sparite"),
        ("twittare", finite("Ind", "Imp", 1, "Plur"), "twittavamo"),
        ("velocizzare", finite("Ind", "Fut", 2, "Plur"), "velocizzerete"),
    ],
)
def test_conjugates(dictionary, lemma, feats, forms):
    for form in forms.split():
        assert Entry(form, lemma, "VERB", "V", feats) in dictionary.entries(form)


@pytest.mark.parametrize(
    "entry",
    [
        "uomini uomo NOUN S Gender=Masc|Number=Plur",
        "uova uovo NOUN S Gender=Fem|Number=Plur",
        "mani mano NOUN S Gender=Fem|Number=Plur",
        "notte notte NOUN S Gender=Fem|Number=Sing",
        "fiume fiume NOUN S Gender=Masc|Number=Sing",
        "problemi problema NOUN S Gender=Masc|Number=Plur",
        "economista economista NOUN S Number=Sing",
        "città città NOUN S Gender=Fem",
        "dischi disco NOUN S Gender=Masc|Number=Plur",
        "attrici attore NOUN S Gender=Fem|Number=Plur",
        "selfie selfie NOUN S Gender=Masc",
        "felici felice ADJ A Number=Plur",
        "antichissime antico ADJ A Degree=Abs|Gender=Fem|Number=Plur",
        "migliori migliore ADJ A Degree=Cmp|Number=Plur",
        "bel bello ADJ A Gender=Masc|Number=Sing",
        "ventitreesima ventitreesimo ADJ NO Gender=Fem|Number=Sing|NumType=Ord",
        "centottantuno centottantuno NUM N NumType=Card",
        "trent' trenta NUM N NumType=Card",
        "l' il DET RD Definite=Def|Number=Sing|PronType=Art",
        "glie gli PRON PC Clitic=Yes|Gender=Masc|Number=Sing|Person=3|PronType=Prs",
        "stata essere AUX VA Gender=Fem|Number=Sing|Tense=Past|VerbForm=Part",
        "poter potere AUX VM VerbForm=Inf",
        "non non ADV BN PronType=Neg",
        "po' poco ADV B ",
        "obliquamente obliquamente ADV B ",
    ],
)
def test_has_entry(dictionary, entry):
    entry = Entry(*entry.split(" "))
    assert entry in dictionary.entries(entry.form)


@pytest.mark.parametrize("form", ["ando", "dicete", "discututo", "citta", "magnare", "brutt", "the", "farlo", "nella"])
def test_lacks_what_is_not_one_standard_word(dictionary, form):
    assert form not in dictionary
    assert dictionary.entries(form) == ()


@pytest.mark.parametrize(("form", "lemma"), [("cerchi", "cercare"), ("figlia", "figlio"), ("sono", "essere")])
def test_commonest_lemma_comes_first(dictionary, form, lemma):
    assert dictionary.entries(form)[0].lemma == lemma


def test_frequencies_cover_words_outside_the_dictionary(dictionary):
    assert dictionary.zipf("casa") > dictionary.zipf("the") > dictionary.zipf("xqzzy") == 0


def test_restores_accents(dictionary):
    assert dictionary.accented("citta") == ("città",)
    assert dictionary.accented("parlero") == ("parlerò",)
    assert dictionary.accented("casa") == ()


@pytest.mark.parametrize("form", ["", "\ud800", "casa\0", "e\tè"])
def test_odd_strings_are_not_words(dictionary, form):
    assert (dictionary.entries(form), dictionary.zipf(form), dictionary.accented(form)) == ((), 0, ())


@given(st.lists(st.builds(Entry, WORDS, WORDS, st.sampled_from(["NOUN", "ADJ"]), st.just("S"), WORDS), unique=True))
def test_packing_keeps_every_entry_in_order(entries):
    dictionary = Dictionary(pack(dict.fromkeys(entries, 1), {"zz": 3.21}, {}))
    assert sorted(dictionary.forms()) == sorted({entry.form for entry in entries})
    assert dictionary.zipf("zz") == 3.21
    for form in dictionary.forms():
        assert list(dictionary.entries(form)) == [entry for entry in entries if entry.form == form]
