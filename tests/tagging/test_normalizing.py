import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import Tagger

tagger = Tagger()
STANDARD = [
    "Domani Maria parte per Napoli,  con l’autobus delle 7:30.",
    "E' tardi: dammelo e andiamo alla stazione.",
    "Scrivi a @gino_77 o vai su https://example.org/xe?nun=1 #daje",
    "Ho letto il report sul workflow di Zuckerberg.",
    "Yo no sé qué hacer con la casa de mi madre.",
    "Je ne sais pas de quoi il parle avec ses amis.",
    "I think we are at the end of the road.",
]
DIALECT = ["Er gatto nun magna.", "El xe ndà in leto", "'o guaglione nun sape niente", "Xké nn vieni?", "avea"]
SPACES = st.sampled_from([" ", "  ", "\t", "\n", "\r\n", "\n\n"])


@pytest.mark.parametrize(
    ("text", "italian"),
    [
        ("Er gatto nun magna.", "Il gatto non mangia."),
        ("NUN VOJO MAGNÀ", "NON VOGLIO MANGIARE"),
        ("La casa de la nona xe granda.", "La casa della nonna è grande."),
        ("El xe ndà in leto.", "È andato in letto."),
        ("Aggio visto 'o specchio.", "Ho visto lo specchio."),
        ("Nun trovo er amico mio.", "Non trovo l'amico mio."),
        ("Dame el piron che go fame.", "Dammi la forchetta che ho fame."),
        ("Xké nn vieni?  Cmq ti aspetto.", "Perché non vieni?  Comunque ti aspetto."),
        ("La citta' e' piu' bella, e' vero.", "La città è più bella, è vero."),
        ("Mi g'ho fame, ndove che xe el pan?", "Io ho fame, dov'è il pane?"),
        ("Mè pare a travaja nen ancheuj.", "Mio padre non lavora oggi."),
        ("Frateme nun sape niente.", "Mio fratello non sa niente."),
        ("Iddu si mancia lu pani di la nostra casa.", "Lui si mangia il pane della nostra casa."),
        ("'A mamma nun vo' parlà.", "La mamma non vuole parlare."),
        ("Nun ce vojo annà co' te pe' le scale.", "Non ci voglio andare con te per le scale."),
        ("Iddu m'ha dittu ch'è tardu e ca c'è friddu.", "Lui mi ha detto che è tardi e che c'è freddo."),
        ("Tom ha speso troppi schei.", "Tom ha speso troppi soldi."),
        ("Egli avea fame.", "Egli aveva fame."),
        ("Aggio parlato cu Gennarino Scognamiglio.", "Ho parlato con Gennarino Scognamiglio."),
    ],
)
def test_text_comes_out_in_standard_italian(text, italian):
    assert tagger.normalize(text) == italian


@given(st.lists(st.tuples(st.sampled_from(STANDARD), SPACES), max_size=5))
def test_standard_and_foreign_text_stay_as_they_are(parts):
    text = "".join(sentence + space for sentence, space in parts)
    assert tagger.normalize(text) == text


@given(st.lists(st.tuples(st.sampled_from(STANDARD + DIALECT) | st.text(max_size=8), SPACES), max_size=6))
def test_lines_and_links_survive(parts):
    text = "".join(sentence + space for sentence, space in parts)
    italian = tagger.normalize(text)
    for kept in "\n", "\r", "https://example.org/xe?nun=1", "@gino_77", "#daje":
        assert italian.count(kept) == text.count(kept)


@given(st.lists(st.sampled_from([*STANDARD, *DIALECT, "", " "]), max_size=6))
def test_no_text_depends_on_its_batch(texts):
    assert list(tagger.normalize_pipe(texts)) == list(map(tagger.normalize, texts))
