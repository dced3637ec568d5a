import csv
import io
import json
import pickle
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from parlata.errors import InputError
from parlata.formats.tables import read_rows
from parlata.formats.writers import get_writer, terminal, xlsx
from parlata.formats.writers.chunks import Batch, Chunk

FORMULAS = ["=1+1", "+39 06", "-ciao", "@mario", "'=x", "\t=1", "-1+cmd"]
PLAIN = ["-12.5", "+3", "-1,5E-3", "'a vita", "007", "http://a.it", "{=1}", "<r><t>a</t></r>", "_x0041_"]
ROME = {"pred_region": "Lazio", "pred_latitude": 41.9, "pred_longitude": 12.5}


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")

    def write(form, *batches, answer=ROME):
        writer, chunks = get_writer(form), []
        for rows in batches:
            columns = list(dict.fromkeys(name for row in rows for name in row))
            texts, lines = [row.get("text", "") for row in rows], list(range(2, len(rows) + 2))
            rows = [row | answer for row in rows]
            batch = Batch(
                "in.csv", columns, rows, lines, texts, [*range(1, len(rows) + 1)], prefix="pred_", answers=[*answer]
            )
            chunks.append(writer.encode(batch))
        with (folder / f"out.{form}").open("wb") as file:
            writer.write(chunks, file)
        return folder / f"out.{form}"

    return write


def column(path, name):
    return [row.get(name) for row in read_rows(path)]


@pytest.mark.parametrize("form", ["jsonl", "csv", "tsv", "parquet", "geojson", "xlsx"])
@settings(max_examples=25)
@given(
    st.lists(st.lists(st.text("aè😀 ,;\t\"'\r\n=+-@1\0\\", min_size=1, max_size=6), max_size=4), min_size=1, max_size=3)
)
def test_any_text_comes_back_in_any_batches(write, form, batches):
    path = write(form, *([{"text": text} for text in texts] for texts in batches))
    assert column(path, "text") == [text for texts in batches for text in texts]


def test_csv_marks_formulas_and_says_how_many(write, capsys):
    path = write("csv", [{"=text": text} for text in FORMULAS + PLAIN])
    with path.open(newline="") as file:
        assert [cells[0] for cells in csv.reader(file)] == ["'=text", *("'" + text for text in FORMULAS), *PLAIN]
    assert "Marked 8 CSV cells" in capsys.readouterr().err
    assert column(path, "=text") == FORMULAS + PLAIN


def test_tsv_carries_formulas_unchanged(write):
    assert write("tsv", [{"text": "=1+1"}]).read_text().splitlines()[1] == "=1+1\tLazio\t41.9\t12.5"


def test_xlsx_types_texts_as_text(write):
    path = write("xlsx", [{"text": text} for text in FORMULAS + PLAIN])
    cells = openpyxl.load_workbook(path).active["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert column(path, "text") == FORMULAS + PLAIN


def test_xlsx_holds_as_text_what_excel_would_change(write):
    values = [7, 1.5, True, datetime(2024, 2, 1, 9, 30), 1234567890123456789, date(1861, 3, 17), {"a": [1]}]
    path = write("xlsx", [{"text": "a", "x": value} for value in values])
    assert column(path, "x") == [*values[:4], "1234567890123456789", "1861-03-17", '{"a":[1]}']


def test_output_past_xlsx_limits_is_refused(write, monkeypatch):
    assert column(write("xlsx", [{"text": "a" * 32_767}]), "text") == ["a" * 32_767]
    with pytest.raises(InputError, match="line 3: a cell is longer than xlsx's limit of 32,767"):
        write("xlsx", [{"text": "a"}, {"text": "😀" * 16_384}])
    monkeypatch.setattr(xlsx, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="limit of 2 rows"):
        write("xlsx", [{"text": "a"}], [{"text": "b"}])


@pytest.mark.parametrize(("form", "gap"), [("csv", ""), ("tsv", ""), ("xlsx", None), ("parquet", None)])
def test_a_column_that_comes_late_is_kept(write, form, gap):
    table = list(read_rows(write(form, [{"text": '"a"\n'}], [{"late": "=x", "text": "b"}])))
    assert list(table[0]) == ["text", "late", *ROME]
    assert [(row["text"], row["late"]) for row in table] == [('"a"\n', gap), ("b", "=x")]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 1234567890123456789, 1], [None, 1234567890123456789, 1]),
        ([1, 1.5], [1.0, 1.5]),
        ([1234567890123456789, 1.5], ["1234567890123456789", "1.5"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([True, 2, "tre", {}], ["true", "2", "tre", "{}"]),
    ],
)
def test_parquet_takes_a_type_that_loses_nothing(write, values, expected):
    assert column(write("parquet", *([{"x": value}] for value in values)), "x") == expected
    assert column(write("parquet", [{"x": value} for value in values]), "x") == expected


def test_json_keeps_integers_of_any_size(write):
    assert column(write("jsonl", [{"id": 2**70 + 1}]), "id") == [2**70 + 1]


@pytest.mark.parametrize(
    ("answer", "geometry"), [(ROME, {"type": "Point", "coordinates": [12.5, 41.9]}), (dict.fromkeys(ROME), None)]
)
def test_geojson_puts_longitude_first(write, answer, geometry):
    features = json.loads(write("geojson", [], [{"text": "a"}], answer=answer).read_text())["features"]
    assert features == [{"type": "Feature", "geometry": geometry, "properties": {"text": "a", **answer}}]


def test_geolingit_is_unquoted(write):
    rows = [{"text": '"Aò\tbello'}]
    assert write("geolingit-a", rows).read_text() == 'id\ttext\tregion\n1\t"Aò bello\tLazio\n'
    assert write("geolingit-b", rows).read_text() == 'id\ttext\tlatitude\tlongitude\n1\t"Aò bello\t41.9\t12.5\n'


CELLS = st.lists(st.sampled_from(["a", "è", "😀", "字", " ", "  ", "\xa0", "lunghissimo"]), max_size=12).map("".join)


@given(st.lists(st.lists(CELLS, min_size=6, max_size=6), max_size=3), st.integers(24, 200))
def test_a_table_to_read_is_the_one_that_rich_would_draw(rows, width):
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in terminal.HEADINGS:
        table.add_column(heading, overflow="fold")
    for cells in rows:
        table.add_row(*map(Text, cells))
    Console(width=width, file=(drawn := io.StringIO())).print(table)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(terminal, "FILE_WIDTH", width)
        terminal.write_table([Chunk(pickle.dumps(rows), notes="id")], file := io.BytesIO())
    assert file.getvalue().decode().splitlines() == [line.rstrip() for line in drawn.getvalue().splitlines()]
