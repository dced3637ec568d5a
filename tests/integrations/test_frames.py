import gc

import narwhals.stable.v2 as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import InputError, Locator, Tagger
from parlata.integrations import frames
from parlata.integrations.frames import locate_column, tag_column

TEXTS = ["😂 Aò, daje che annamo a magnà!", None, "Portamelo domani. Vado alla stazione.", " "]
LIBRARIES = [
    (pd.Series, pd.DataFrame),
    (lambda texts: pd.Series(texts, dtype="category"), pd.DataFrame),
    (lambda texts: pl.Series(texts, dtype=pl.String), pl.DataFrame),
    (lambda texts: pa.array(texts, pa.string()), pa.Table),
    (lambda texts: pa.chunked_array([texts[:1], texts[1:]], pa.large_string()), pa.Table),
]


def rows(frame):
    return nw.from_native(frame).to_arrow().to_pylist()


def words_of(texts):
    return [
        {"row": row, "sentence": number} | word | {"token": text[word["start"] : word["end"]]}
        for row, text in enumerate(texts)
        for number, sentence in enumerate(Tagger()(text or "").to_dict()["sentences"], 1)
        for word in sentence["words"]
    ]


@pytest.mark.parametrize(("column", "frame"), LIBRARIES)
def test_locating_gives_the_same_library_and_the_locators_answers(column, frame):
    result = locate_column(column(TEXTS))
    assert isinstance(result, frame)
    assert rows(result) == [guess.to_dict() for guess in Locator().pipe(text or "" for text in TEXTS)]


@pytest.mark.parametrize(("column", "frame"), LIBRARIES)
def test_tagging_gives_the_same_library_and_a_row_for_each_word(column, frame):
    result = tag_column(column(TEXTS))
    assert isinstance(result, frame)
    assert [list(row.values())[:15] for row in rows(result)] == [list(word.values()) for word in words_of(TEXTS)]


@given(st.lists(st.none() | st.text("dela mo.!'\n😂", max_size=20), max_size=7))
def test_any_texts_give_the_taggers_words(texts):
    assert tag_column(pa.array(texts, pa.string())).to_pylist() == words_of(texts)


def test_batches_change_nothing(monkeypatch):
    whole = locate_column(pa.array(TEXTS * 2))
    monkeypatch.setattr(frames, "_BATCH", 3)
    assert locate_column(pa.array(TEXTS * 2)) == whole


@pytest.mark.parametrize("texts", [[], [None]])
def test_a_column_with_no_text_keeps_the_types(texts):
    for function in (locate_column, tag_column):
        assert function(pl.Series(texts)).schema == function(pl.Series(TEXTS)).schema


@pytest.mark.parametrize("enabled", [False, True])
def test_the_garbage_collector_is_left_as_it_was_found(enabled):
    (gc.enable if enabled else gc.disable)()
    locate_column(pd.Series(TEXTS))
    with pytest.raises(InputError):
        locate_column(pd.Series([1]))
    found = gc.isenabled()
    gc.enable()
    assert found == enabled


def test_pandas_results_join_back():
    posts = pd.DataFrame({"text": TEXTS}, index=[40, 30, 20, 10])
    assert posts.join(locate_column(posts["text"])).loc[40, "pred_region"] == "Lazio"
    assert tag_column(posts["text"]).loc[20, "lemma"].tolist()[:2] == ["portare", "me"]


def test_always_answers_every_text_but_no_empty_one():
    result = locate_column(pl.Series(TEXTS), always=True, prefix="", evidence=False)
    assert result["region"].is_null().to_list() == [False, True, False, True]
    assert "evidence" not in result.columns


@pytest.mark.parametrize("function", [locate_column, tag_column])
@pytest.mark.parametrize(
    ("column", "message"), [(pd.DataFrame({"text": TEXTS}), "Expected a column"), (pd.Series([1, 2]), "not int")]
)
def test_other_input_is_refused(function, column, message):
    with pytest.raises(InputError, match=message):
        function(column)


def test_a_parser_adds_heads_and_relations():
    frame = frames.tag_column(pd.Series(["Mario dorme", None]), Tagger(parse=True))
    assert frame[["head", "deprel"]].to_numpy().tolist() == [[2, "nsubj"], [0, "root"]]
