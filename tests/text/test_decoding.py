import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.errors import InputError
from parlata.text.decoding import BLOCK, ROW_LIMIT, decode, split_lines

ASCII = "una riga senza accenti\n" * 10_000


def decoded(data, encoding=None):
    return "".join(decode(io.BytesIO(data), "f.txt", encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text", ["città", "città\n", "È l’ora: perché no? 5 €\r\n", "ciao a tutti", ASCII + "però", "è " * BLOCK]
)
def test_each_encoding_is_recognised(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("shift", range(-4, 3))
@pytest.mark.parametrize(("ending", "encoding"), [("😀 sì", "utf-8"), ("à bella", "cp1252"), ("😀 sì", "utf-16-le")])
def test_a_block_may_end_anywhere(shift, ending, encoding):
    text = ("a" * (BLOCK + shift) + ending) * 3
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850"])
@pytest.mark.parametrize("text", ["Aò, la città", "Aò, daje", "Unni c'è fumu c'è arrustu", "È così", ASCII + "però"])
def test_one_line_tells_the_older_encodings_apart(text, encoding):
    assert decoded(text.encode(encoding)) == text


def test_a_named_encoding_wins():
    assert decoded("città".encode("mac-roman"), "mac-roman") == "città"


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"a", "klingon", "Unknown encoding 'klingon'"),
        (b"a", "base64", "Unknown encoding"),
        ("a\nb\ncittà\n".encode("cp1252"), "utf-8", "f.txt, line 3: not valid utf-8"),
        ("città\n".encode() + "però\n".encode("cp1252"), None, "line 2: not valid utf-8"),
        (f"città\n{ASCII}".encode() + "però\n".encode("cp1252"), None, "line 10002: not valid utf-8"),
        ("perché\nciao 😀".encode()[:-1], None, "line 2: not valid utf-8"),
        (f"però\n{ASCII}".encode("cp1252") + "città".encode(), None, "mixes Windows-1252 with UTF-8"),
    ],
    ids=range(7),
)
def test_bytes_that_would_be_misread_are_refused(data, encoding, message):
    with pytest.raises(InputError, match=re.escape(message)):
        decoded(data, encoding)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_utf8_comes_back(text):
    assert decoded(text.encode()) == text


@given(st.lists(st.text("a\r\n\x0b\x85\u2028", max_size=5)))
def test_lines_do_not_depend_on_blocks(blocks):
    assert list(split_lines(blocks, "f")) == re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", "".join(blocks))


def test_an_endless_line_is_refused_at_the_limit():
    blocks = iter(["a\n"] + ["b" * BLOCK] * 1000)
    with pytest.raises(InputError, match="f, line 2: longer than 5,000,000"):
        list(split_lines(blocks, "f"))
    assert len(list(blocks)) == 1000 - ROW_LIMIT // BLOCK - 1
