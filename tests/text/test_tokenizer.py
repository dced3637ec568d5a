import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.lexicon.cascade import Lexicon
from parlata.text.sentences import punctuated_ends
from parlata.text.tokenizer import tokenize
from parlata.text.tokens import BOUNDARY

WORDS = Lexicon.bundled().wordlist
PIECES = [*"'’.,:;-/@#()[]\"?!… \n\r\t\u00a0\u0301\u200d", "art", "po", "citta", "http://", "3", "E", "l", "😍", "\n\n"]
TEXTS = st.one_of(st.text(max_size=60), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))


def cut(text):
    return " ".join(tokenize(text, WORDS).forms)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("L'ora dell’anno, un po' dopo.", "L' ora dell’ anno , un po' dopo ."),
        ("la citta' e' vuota", "la citta' e' vuota"),
        ("scrisse 'uscita' e 'papa'.", "scrisse ' uscita ' e ' papa ' ."),
        ("disse 'la citta' e' bella' e uscì", "disse ' la citta' e' bella ' e uscì"),
        ('‘casa’ e l\'"amico"', '‘ casa ’ e l\' " amico "'),
        ("'na cosa, la 'nduja", "'na cosa , la 'nduja"),
        ("negli anni '80 e nell''87", "negli anni '80 e nell' '87"),
        ("McDonald's e O'Neill", "McDonald 's e O'Neill"),
        ("l'art. 12, la sig.ra e il dott. Neri, ecc.", "l' art. 12 , la sig.ra e il dott. Neri , ecc."),
        ("G. Verdi gioca in serie A. Il resto no.", "G. Verdi gioca in serie A . Il resto no ."),
        ("la S.p.A. e gli U.S.A.?", "la S.p.A. e gli U.S.A. ?"),
        ("1.000,50 euro alle 12:30 del 3/4/1958: 5%", "1.000,50 euro alle 12:30 del 3/4/1958 : 5 %"),
        ("dal 1915-1918, 2° posto, 39mln", "dal 1915 - 1918 , 2° posto , 39 mln"),
        ("un week-end e/o una e-mail", "un week-end e/o una e-mail"),
        ("@tizio_1: #buongiorno😍😍🎉 :) <3", "@tizio_1 : #buongiorno 😍😍 🎉 :) <3"),
        ("vedi https://example.com/a?b=1, o a@example.com.", "vedi https://example.com/a?b=1 , o a@example.com ."),
        ("👨\u200d👩\u200d👧🇮🇹👍🏽", "👨\u200d👩\u200d👧 🇮🇹 👍🏽"),
        ("no *---* o.O >///< T__T :SSS :*** .-. >:(", "no *---* o.O >///< T__T :SSS :*** .-. >:("),
        ("vai:Sono le ore:33, o.ora", "vai : Sono le ore : 33 , o . ora"),
        ("qui▶http://example.com/a😍 e http://…", "qui ▶ http://example.com/a 😍 e http://…"),
        ("[USER] ma dai!!! boh...", "[USER] ma dai !!! boh ..."),
        ("un nuovo provvedim... http://example.com", "un nuovo provvedim... http://example.com"),
        ("a 30°C, ½ litro, 3 m², ciao a tuttə", "a 30 °C , ½ litro , 3 m² , ciao a tuttə"),
        ("il D.Lgs. n. 81/2008 e l'appart. al primo piano", "il D.Lgs. n. 81/2008 e l' appart. al primo piano"),
        ("la guerra[12] finì.¹ Poi", "la guerra [12] finì . ¹ Poi"),
        ("che bello... http://example.com", "che bello ... http://example.com"),
    ],
)
def test_tokens(text, tokens):
    assert cut(text) == tokens
    assert unicodedata.normalize("NFC", cut(unicodedata.normalize("NFD", text))) == tokens


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Un titolo\nIl testo comincia qui.", 2),
        ("una riga che\ncontinua\n\nun altro paragrafo", 2),
        ("una riga che\r\ncontinua\r\n\r\nun altro paragrafo", 2),
        ("Ieri siamo andati a\nRoma,\nNapoli e Bari.", 1),
        ("Finito.\nanche questo", 2),
        ("la spesa:\n- pane\n- latte", 3),
        ("che sonno 😴\nche fame", 2),
        (
            "Il treno della sera, che di solito arriva puntuale\nalla stazione, oggi ha fatto tardare il signor\nNeri.",
            1,
        ),
    ],
)
def test_a_line_break_is_a_boundary_unless_the_next_line_continues(text, pieces):
    assert (tokenize(text, WORDS).gaps == BOUNDARY).sum() == pieces
    assert (tokenize(text, WORDS, lines=True).gaps == BOUNDARY).sum() == len(list(filter(None, text.splitlines())))


@pytest.mark.parametrize(
    ("text", "lasts"),
    [
        ("Piove. Esco? Sì! ok", [".", "?", "!"]),
        ('Disse: "Basta." Poi uscì', ['"']),
        ('"Vieni?" chiese piano', []),
        ("boh... forse... Domani", ["..."]),
        ("pane, latte ecc. Il resto dal dott. Neri", ["ecc."]),
        ("evviva! #estate", []),
    ],
)
def test_punctuation_ends_sentences(text, lasts):
    tokens = tokenize(text, WORDS)
    assert [tokens.forms[last] for last in punctuated_ends(tokens.forms, tokens.gaps, WORDS)] == lasts


@given(TEXTS, st.booleans())
def test_tokens_slice_the_text_and_drop_only_white_space(text, lines):
    tokens = tokenize(text, WORDS, lines)
    assert tokens.forms == [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert "".join(tokens.forms) == "".join(text.split())
    assert list(tokens.gaps[-1:]) == [BOUNDARY] * bool(tokens.forms)


@pytest.mark.parametrize("blob", ["data:image/png;base64,iVBOR+w0/KGgo=", "/9j/4AAQ+kZJ" * 5000, "ah" * 20_000])
def test_an_inline_image_or_an_endless_word_is_one_token(blob):
    assert tokenize(f"Ecco ({blob}) qui", WORDS).forms == ["Ecco", "(", blob, ")", "qui"]
