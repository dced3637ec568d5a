import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.formats import pieces


def cut(blocks, limit):
    with patch.object(pieces, "PIECE_LIMIT", limit):
        return list(pieces.cut_pieces(blocks))


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Uno.\n\nDue.\r\n \r\n", "Tre.\nQuattro. Cinque"),
        ("Uno.\n", "Due ecc.\ntre. Quattro"),
        ("Arriva domani. ", "Il dott. Rossi no"),
        ("Va. Sì! ", "Poi e\npoi"),
        ("uno\r\n", "due tre "),
        ("uno due ", "tre"),
    ],
)
def test_the_best_place_is_chosen(first, rest):
    assert cut([first + rest + "x" * 3], len(first + rest) + 1)[0].text == first


@given(
    st.lists(st.text("aB.!", max_size=4).flatmap(lambda w: st.sampled_from([" ", "\n", "\r\n", "\r"]).map(w.__add__)))
)
def test_pieces_slice_the_text_however_it_arrives(blocks):
    text = "".join(blocks)
    found = cut(blocks, 12)
    assert found == cut([text], 12) == cut(text, 12)
    assert "".join(piece.text for piece in found) == text
    for piece in found:
        assert text.startswith(piece.text, piece.offset)
        assert len(piece.text) <= 12
        assert piece.line == 1 + len(re.findall(r"\r\n|\r|\n", text[: piece.offset]))


def test_text_with_no_white_space_is_cut_at_the_limit():
    assert [piece.text for piece in cut(["a\n" + "b" * 11], 10)] == ["a\n", "b" * 10, "b"]
