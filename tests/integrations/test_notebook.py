from parlata import Guess, Locator, Tagger
from parlata.integrations.notebook import Summary

ROMAN = "Aò, daje che annamo a magnà"
MAP = 'src="data:image/'


def test_a_document_is_a_table_of_its_first_words():
    assert "<td>Porta</td><td>portare</td><td>VERB</td>" in Tagger()("Portamelo domani.")._repr_html_()
    assert "The first 200 of 300 words" in Tagger()("casa " * 300)._repr_html_()


def test_a_guess_is_a_table_and_a_map():
    html = Locator()(ROMAN)._repr_html_()
    assert "<td>Lazio</td>" in html and "<td>daje</td>" in html and MAP in html


def test_an_abstention_says_why():
    assert "No answer: standard Italian" in Locator()("Domani vado alla stazione.")._repr_html_()


def test_a_bare_point_has_a_map_and_a_bare_region_has_none():
    assert MAP in Guess("Lazio", 41.9, 12.5, "Roma")._repr_html_()
    assert MAP not in Guess("Ticino")._repr_html_()


def test_many_guesses_are_counted_and_mapped():
    html = Summary(Locator().pipe([ROMAN, ROMAN, ROMAN, ""]))._repr_html_()
    assert "75.0%" in html and "No answer" in html and MAP in html
    assert MAP not in Summary([])._repr_html_()


def test_text_stays_text():
    for result in (Tagger()("<script>x</script>"), Guess("<script>"), Summary([Guess("<script>")])):
        assert "<script" not in result._repr_html_() and "&lt;" in result._repr_html_()


def test_a_parsed_text_shows_its_trees():
    document = Tagger(parse=True)("Mario dorme.")
    assert all(">nsubj</text>" in shown._repr_html_() for shown in (document, document.sentences[0]))
    assert Tagger()("Mario dorme.").sentences[0]._repr_html_() is None
