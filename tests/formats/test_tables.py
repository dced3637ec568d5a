import csv
import gzip
import io
import json
import re
import subprocess
import sys
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from parlata.errors import InputError
from parlata.formats.cells import to_json
from parlata.formats.files import expand
from parlata.formats.readers.table import ReadOptions
from parlata.formats.tables import read_rows, read_tables
from parlata.formats.texts import with_texts

ROWS = [{"id": "007", "text": "Aò, che città"}, {"id": "1234567890123456789", "text": 'Disse "no"'}]
CSV = 'id,text\n007,"Aò, che città"\n1234567890123456789,"Disse ""no"""\n'
TSV = 'id\ttext\n007\tAò, che città\n1234567890123456789\tDisse "no"\n'
JSONL = '{"id":"007","text":"Aò, che citt\\u00e0"}\n{"id":"1234567890123456789","text":"Disse \\"no\\""}\n'
POINT = {"type": "Point", "coordinates": [12.5, 41.9]}
AREA = {"type": "Polygon", "coordinates": [[[9, 45], [10, 45], [9, 46], [9, 45]]]}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


def texts(path, column=None, **options):
    tables = read_tables(path, ReadOptions(column, **options))
    return [text for table in tables if table.columns for _, _, text in with_texts(table, column)]


XLSX = workbook(Dati=[["Titolo"], [], ["id", "text"], [*ROWS[0].values()], [], [*ROWS[1].values()]])
SAME = {
    "plain.csv": CSV,
    "CAPITALS.CSV": CSV,
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "semicolons.csv": 'sep=;\nid;text\n007;Aò, che città\n1234567890123456789;"Disse ""no"""\n;\n',
    "title.csv": "Post raccolti, 2024\n\n" + CSV,
    "title-like-a-header.csv": "Testo,\n" + CSV,
    "details.csv": "Esportato il,1/2/2024\nRighe,2\n" + CSV,
    "title-in-two-cells.csv": "Sondaggio,marzo 2024\n" + CSV,
    "many-empty-rows.csv": "\n" * 70 + CSV,
    "mac.csv": CSV.encode("mac-roman"),
    "dos.csv": CSV.encode("cp850"),
    "array.json": json.dumps(ROWS, indent=1),
    "array.jsonl": json.dumps(ROWS),
    "wrapped.json": json.dumps({"count": 2, "data": ROWS, "users": [{"name": "a"}]}),
    "pretty-lines.json": "".join(json.dumps(row, indent=1) for row in ROWS),
    "lines.json": JSONL,
    "script.js": "window.YTD.tweets.part0 = " + json.dumps(ROWS, indent=1),
    "empty-rows.csv": CSV.replace("\n", "\n\n  \n,\n"),
    "trailing.csv": CSV.replace("\n", ",\n"),
    "spaced.csv": 'id, text\n007, "Aò, che città"\n1234567890123456789, "Disse ""no"""\n',
    "unquoted.tsv": TSV,
    "tabs.csv": TSV,
    "quoted.tsv": TSV.replace('Disse "no"', '"Disse ""no"""'),
    "from-r.tsv": '"id"\t"text"\n"007"\t"Aò, che città"\n"1234567890123456789"\t"Disse ""no"""\n',
    "excel-unicode.txt": TSV.replace("\n", "\r\n").encode("utf-16"),
    "excel.tsv": CSV.replace(",", "\t").replace("Aò\t", "Aò,").replace("\n", "\r\n"),
    "lines.jsonl": JSONL + "\n",
    "book.xlsx": XLSX,
    "book.xlsx.gz": gzip.compress(XLSX),
    "table.parquet": parquet(ROWS),
    "unnamed-csv": CSV,
    "unnamed-with-title": "Post raccolti\n\n" + CSV,
    "unnamed-jsonl": JSONL,
    "unnamed-xlsx": XLSX,
    "unnamed-parquet": parquet(ROWS),
}


@pytest.mark.parametrize("name", SAME)
def test_however_it_was_saved_the_rows_are_the_same(save, name):
    found = [(table.columns, list(table)) for table in read_tables(save(name, SAME[name]))]
    assert found == [(["id", "text"], ROWS)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "N;TESTO \n1;ciao\n", ["ciao"]),
        ("a.csv", 'text\nciao\n""\n\nuè; ja\n', ["ciao", "", "uè; ja"]),
        ("a.csv", 'id,text\n1,"due\r\nrighe"\n2,\n', ["due\r\nrighe", ""]),
        ("a.csv", "id,text\n1,'=1+1\n2,''@a\n3,'a vita\n4,'-5\n", ["=1+1", "'@a", "'a vita", "'-5"]),
        ("a.tsv", "id\ttext\n1\t'=1+1\n", ["'=1+1"]),
        ("a.tsv", "text\nuno, testo, tre\nciao\n", ["uno, testo, tre", "ciao"]),
        ("a.tsv", 'id\ttext\n1\t"Aò\n2\tbello"\n3\t"Sì" disse\n4\t"No"\n', ['"Aò', 'bello"', '"Sì" disse', '"No"']),
        ("a.tsv", 'id\ttext\tx\n1\t"due\n\nrighe"\ta\n2\t"a\tb"\tc\n', ["due\n\nrighe", "a\tb"]),
        ("a.tsv", 'id\ttext\n1\t"due\nrighe"\n2\tuna\n', ["due\nrighe", "una"]),
        ("a.txt", "Testo\n\nuno, due\n", ["Testo", "", "uno, due"]),
        ("a.txt", "Bel post, commento, ciao\n{non json}\n", ["Bel post, commento, ciao", "{non json}"]),
        ("a.jsonl", '{"text":null}\n{"id":1}\n{"text":NaN}\n{"text":7}\n', ["", "", "", "7"]),
        ("a.jsonl", '{"text":"a"}\n{"full_text":"b"}\n', ["a", "b"]),
        ("a.jsonl", '{"text":"\\ud83d\\ude00 \\ud83d \\\\ud83d"}', ["😀 \ufffd \\ud83d"]),
        ("a.csv", "Testo\nAò, daje\nuè, ja, jamme\n", ["Aò, daje", "uè, ja, jamme"]),
        ("a.csv", 'Commento\r\nAò, daje\r\npost\r\n"a; b"\r\n', ["Aò, daje", "post", "a; b"]),
        ("a.csv", "Frasi raccolte, 2024\nTesto\nAò, daje\n", ["Aò, daje"]),
        ("a.csv", ",text\n0,Aò daje\n1,post\n", ["Aò daje", "post"]),
        ("a.csv", ",,text\n0,a,Aò daje\n1,b,post\n", ["Aò daje", "post"]),
        ("a.csv", "Sondaggio;;;;marzo 2024\nn;età;sesso;zona;commento\n1;30;f;a;Aò\n", ["Aò"]),
        ("a.csv", "commento,2023,2024\nAò,1,2\n", ["Aò"]),
        ("a.csv", "id,post,messaggio\n1,https://a.it/1,Aò\n2,,daje\n", ["Aò", "daje"]),
        ("a.csv", "testo,commento\nAò,\n", ["Aò"]),
        ("a.csv", "text,full_text\nAò…,Aò daje\nbreve,\n", ["Aò daje", "breve"]),
        ("a.csv", "id,ID,nota,nota,text\n1,2,a,b,Aò\n", ["Aò"]),
        ("a.jsonl", '{"text":"a…","extended_tweet":{"full_text":"a b"}}\n{"text":"c"}', ["a b", "c"]),
        ("a.json", '["Aò, la citt\\u00e0", null]', ["Aò, la città", ""]),
        ("a.txt", '["Aò"]', ["Aò"]),
        ("a.txt", '["Aò" disse]', ['["Aò" disse]']),
        ("a.json", '{"text": "Aò", "tags": ["a"]}', ["Aò"]),
        ("a.json", "[]", []),
        ("tweets.js", 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "citt\\u00e0"}}]', ["città"]),
        ("result.json", '{"messages": [{"text": ["Aò ", {"type": "bold", "text": "daje"}]}]}', ["Aò daje"]),
        ("a.json", '{"messages": [{"sender_name": "a", "content": "citt\\u00c3\\u00a0"}]}', ["città"]),
        (
            "a.txt",
            "12/03/24, 18:05 - Diario di viaggio\nPartenza\n",
            ["12/03/24, 18:05 - Diario di viaggio", "Partenza"],
        ),
        ("a.xlsx", workbook(A=[["id", "testo"], [1, "a"]], B=[["Regione", "Post"], ["Lazio", 12]]), ["a"]),
        ("a.xlsx", workbook(Legenda=[["testo", "Le parole"], ["id", "Il numero"]], A=[["testo"], ["a"]]), ["a"]),
        ("a.xlsx", workbook(B=[["Campo", "Senso"], ["testo", "Le parole"], ["id", "n"]], A=[["testo"], ["a"]]), ["a"]),
        ("a.conllu", "# sent_id = 1\n# text = a = b\n1\ta" + "\t_" * 8 + "\n\n", ["a = b"]),
        ("a.parquet", parquet([{"text": "città".encode()}]), ["città"]),
        ("a.xlsx", workbook(A=[["text"], ["=) ciao"], ["a_x000D_b"]]), ["=) ciao", "a\rb"]),
        ("a.xlsx", workbook(Note=[["leggimi"]], A=[["text"], ["a"]], B=[["id", "Testo"], [1, "b"]]), ["a", "b"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_texts(save, name, content, expected):
    assert texts(save(name, content)) == expected


def test_partitioned_parquet_keeps_the_columns_in_its_folders_names(tmp_path):
    rows = [{"text": "a", "region": "Valle d'Aosta"}, {"text": "b", "region": None}]
    pq.write_to_dataset(pa.Table.from_pylist(rows), tmp_path, partition_cols=["region"])
    assert [row for path in expand([tmp_path]) for row in read_rows(path, ReadOptions(folders=(tmp_path,)))] == rows
    assert [list(row) for path in expand([tmp_path]) for row in read_rows(path)] == [["text"]] * 2


@pytest.mark.parametrize(("point", "cells"), [([12.5, 41.9], {"longitude": 12.5, "latitude": 41.9}), ([], {})])
def test_geojson_in_each_of_its_forms(save, point, cells):
    geometry = {"type": "Point", "coordinates": point}
    feature = {"type": "Feature", "id": 7, "geometry": geometry, "properties": {"text": "a"}}
    collection = {"type": "FeatureCollection", "features": [feature]}
    for path in (
        save("one.geojson", json.dumps(feature)),
        save("indented.json", json.dumps(collection, indent=16)),
        save("sorted.json", json.dumps(collection, sort_keys=True)),
    ):
        assert list(read_rows(path)) == [{"text": "a", "id": 7, **cells}]


@pytest.mark.parametrize(
    ("geometry", "properties", "added"),
    [
        (POINT, {"latitudine_nota": "x"}, {"longitude": 12.5, "latitude": 41.9}),
        (POINT, {"pred_longitude": 12.5, "pred_latitude": 41.9}, {}),
        (POINT, {"lat": 45, "lon": 9}, {"source_geometry": POINT}),
        (AREA, {}, {"source_geometry": AREA}),
    ],
)
def test_geojson_loses_no_geometry(save, geometry, properties, added):
    feature = {"type": "Feature", "geometry": geometry, "properties": {"text": "a"} | properties}
    assert list(read_rows(save("a.geojson", json.dumps(feature)))) == [feature["properties"] | added]


@pytest.mark.parametrize(
    ("opening", "time"),
    [("{} - ", "12/03/24, 18:05"), ("\u200e[{}] ", "12/03/24, 18:05:33"), ("{} - ", "3/12/24, 6:05\u202fPM")],
)
def test_a_whatsapp_chat_has_a_row_for_each_message(save, opening, time):
    messages = ["Hai creato il gruppo “Cena: sabato”", "Zia: Aò, daje\r\n\r\nore: 8", "\u202a+39 333\u202c: uè"]
    rows = list(read_rows(save("chat.txt", "".join(f"{opening.format(time)}{text}\r\n" for text in messages))))
    assert [tuple(row.values()) for row in rows] == [
        (time, None, "", messages[0]),
        (time, "Zia", "Aò, daje\n\nore: 8", None),
        (time, "+39 333", "uè", None),
    ]


def test_a_whole_telegram_export_names_each_messages_chat(save):
    chats = [{"name": name, "messages": [{"from": "a", "text": name * 2}]} for name in "xy"]
    export = {"about": "…", "contacts": {"list": [{"first_name": "a"}]}, "chats": {"list": chats}}
    rows = read_rows(save("result.json", json.dumps(export)))
    assert [(row["chat"], row["text"]) for row in rows] == [("x", "xx"), ("y", "yy")]


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@given(
    titles=st.lists(st.sampled_from([["Sondaggio"], ["Post"], [], ["Sondaggio", "", "marzo 2024"]]), max_size=3),
    first=st.sampled_from(["", "n"]),
    rows=st.lists(
        st.lists(st.sampled_from(["post", "commento", "testo", "id", "Aò daje", "7"]), min_size=3, max_size=3)
    ),
)
def test_no_cell_of_data_moves_the_header(save, form, titles, first, rows):
    grid = [*titles, [first, "tipo", "descrizione"], *rows]
    content = workbook(A=grid) if form == "xlsx" else "".join(";".join(row) + "\n" for row in grid)
    assert texts(save(f"a.{form}", content), "descrizione") == [row[2] for row in rows]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_the_header_row_can_be_given(save, name):
    grid = [["testo", '"nota'], [], ["chi", "frase"], ["a", "Aò"]]
    lines = "".join((";" if name == "a.csv" else "\t").join(row) + "\n" for row in grid)
    assert texts(save(name, workbook(A=grid) if name == "a.xlsx" else lines), header_row=3) == ["Aò"]


def test_a_table_with_no_header_has_numbered_columns(save):
    assert texts(save("a.csv", "1;Aò\n2;testo\n"), "2", header_row=0) == ["Aò", "testo"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_an_unnamed_column_may_be_first_filled_late(save, name):
    grid = [["id", "text", ""], *[["1", "a", ""]] * 60, ["2", "b", "nota"]]
    content = workbook(A=grid) if name == "a.xlsx" else "".join(",".join(row) + "\n" for row in grid)
    assert list(read_rows(save(name, content)))[-1] == {"id": "2", "text": "b", "": "nota"}


def test_reading_changes_no_setting_of_the_process(save):
    paths = [str(save("a.csv", "text\n" + "a" * 200_000)), str(save("a.xlsx", XLSX))]
    code = f"""
import csv, warnings, numpy, openpyxl, pyarrow, narwhals
settings = lambda: (csv.field_size_limit(), [*warnings.filters])
before = settings()
import parlata.integrations.frames
from parlata.formats.tables import read_rows
for path in {paths}:
    assert next(rows := read_rows(path)) and settings() == before
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_nan_is_not_passed_on(save):
    [row] = read_rows(save("a.jsonl", json.dumps({"id": 2**70, "score": float("nan")})))
    assert json.loads(to_json(row)) == {"id": 2**70, "score": None}


def test_a_named_column_finds_the_header_and_the_delimiter(save):
    path = save("a.txt", "Interviste\nchi;Risposta data\nA;sì, post\n")
    assert texts(path, "risposta data") == ["sì, post"]


def test_data_is_never_taken_for_the_header(save):
    assert list(next(read_rows(save("a.csv", "n,parole,tipo\n1,ciao,post\n")))) == ["n", "parole", "tipo"]


def test_unnamed_and_repeated_columns_are_kept(save):
    rows = list(read_rows(save("a.csv", ",text,nota,nota,nota.1\n0,a,b,c,d\n")))
    assert rows == [{"": "0", "text": "a", "nota": "b", "nota.2": "c", "nota.1": "d"}]


def test_a_workbook_gives_what_its_cells_show_and_names_its_hidden_sheets(save, capsys):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.write_number(1, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write_formula(1, 1, '="ci"&"ao"', value="ciao")
        hidden = book.add_worksheet()
        hidden.write_column(0, 0, ["text", "nascosto"])
        hidden.hide()
    assert list(read_rows(save("a.xlsx", file.getvalue()))) == [{"id": "007", "text": "ciao"}]
    assert "hidden: 'Sheet2'" in capsys.readouterr().err
    assert texts(save("a.xlsx", file.getvalue()), sheets=("sheet2", "1")) == ["nascosto", "ciao"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"a\nb"\n2,uno, due\n', "a.csv, line 4: 3 cells where the header has 2"),
        ("a.csv", "id,text\n1,a\n2\n", "line 3: 1 cell"),
        ("a.csv", 'id,text\n1,a\n2,"aperta\n3,b\n', "line 3: a quoted cell does not end"),
        ("a.tsv", 'id\ttext\n1\t"a\n2\tb\tc\n', "line 3: 3 cells"),
        ("a.csv", "id,parole\n1,a\n", "no text column: its columns are 'id', 'parole'; name one with --column"),
        ("a.txt", "id,parole\n1,a\n", "no text column"),
        ("a.csv", "text,text\na,b\n", "several columns of texts, 'text', 'text.1': name one with --column"),
        ("a.csv", "testo,commento\nAò,bella frase\n", "several columns of texts, 'testo', 'commento'"),
        ("a.csv", "id,post,parole\n1,https://a.it/1,Aò\n", "no text column"),
        ("a.csv", "tipo,descrizione\nvideo,Aò daje\npost,Nun saccio\n", "--header-row if line 1 is not the header"),
        ("a.csv", "id,text,\n1,uno, due,\n", "line 2: 4 cells"),
        ("a.xlsx", workbook(A=[["id", "testo"], [1, "a"]], B=[["Voce", "Commento"], ["x", "y"]]), "with --sheet"),
        (
            "a.json",
            '{"data": [{"id": 1, "text": "a"}], "old": {"tweets": [{"text": "b", "n": 1}]}}',
            "'data', 'old.tweets'",
        ),
        ("a.json", "[1, 2]", "line 1: a row is neither an object nor a text"),
        ("a.jsonl", '{"text":"a","x":' + "[" * 600 + "]" * 600 + "}", "line 1: JSON nested over 100 deep"),
        ("a.jsonl", '{"text":"a"}\n{"text":\n', "line 2: not JSON"),
        ("a.json", '[\n {"text":"a"},\n {"te', "line 3: not JSON"),
        ("a.jsonl", '{"text":["a"]}', "line 1: the text is a list"),
        ("a.jsonl", '{"text":' + "[" * 100_000, "line 1: JSON nested over"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], "truncated or damaged gzip"),
        ("a.xlsx", XLSX[:-99], "cannot be read as xlsx"),
        ("a.parquet", parquet(ROWS)[:-9], "cannot be read as Parquet"),
        ("a.conllu", "# sent_id = 1\n1\ta" + "\t_" * 8, "line 1: the sentence has no '# text ='"),
        ("a.rtf", "{\\rtf1", "is an RTF document"),
        ("a.pptx", XLSX, "office document"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(save, name, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        texts(save(name, content))


CELLS = st.text('aè ,;\t"\r\n', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;"), st.sampled_from([0, 1]))
def test_any_standard_csv_comes_back(save, cells, delimiter, quoting):
    rows = [{"id": str(i), "text": text, "other": other} for i, (text, other) in enumerate(cells)]
    writer = csv.DictWriter(file := io.StringIO(), ["id", "text", "other"], delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    assert list(read_rows(save("a.csv", file.getvalue()))) == rows


@given(st.lists(st.text('a ,;"', max_size=6).filter(lambda text: '""' not in text)), st.sampled_from(["", "\tLazio"]))
def test_any_unquoted_tsv_comes_back(save, posts, label):
    content = f"id\ttext{label}\n" + "".join(f"{i}\t{post}{label}\n" for i, post in enumerate(posts))
    assert texts(save("a.tsv", content)) == posts


@settings(max_examples=300)
@given(
    st.sampled_from(["a.csv", "a.tsv", "a.jsonl", "a.txt", "a.conllu", "a.geojson", "a.json"]),
    st.lists(
        st.sampled_from([*'\t\n\r\0",;{}[]:#1 \\', "text", "id", '"features":', '{"text":']).map(str.encode)
        | st.binary()
    ),
)
def test_junk_is_read_or_refused(save, name, parts):
    with suppress(InputError):
        assert all(isinstance(text, str) for text in texts(save(name, b"".join(parts))))
