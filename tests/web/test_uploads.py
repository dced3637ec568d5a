import csv
import io
import json
from pathlib import Path

import anyio
import openpyxl
import pytest
from typer.testing import CliRunner

from parlata.cli import app as command
from parlata.text.decoding import ROW_LIMIT
from parlata.web.uploads import FORMATS, MAX_UPLOAD, _end_worker, _safe_name
from parlata.web.wording import for_visitor

TABLE = "codice;frasi;pred_region\n007;Aò, daje che annamo a magnà!;x\n008;=1+1;y\n009;;z\n".encode("cp1252")
ROMAN = "Aò, daje che annamo a magnà"


def send(client, path, content, **query):
    """All the events as one, with a list of the `stages`, and the `result` that follows them."""
    answer = io.BytesIO(client.post(f"/page/{path}", content=content, params=query).content)
    seen, stages = {}, []
    while "size" not in seen and "problem" not in seen:
        seen |= json.loads(answer.readline())
        stages += [seen.pop("stage")] if "stage" in seen else []
    return seen | {"stages": stages, "result": answer.read()}


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_inspecting_gives_columns_rows_and_prefixes_that_are_free(client):
    seen = send(client, "inspect", TABLE, name="Post.CSV")
    assert dict(seen["columns"])["frasi"] == ["Aò, daje che annamo a magnà!", "=1+1", ""]
    assert (seen["column"], seen["named"], seen["total"]) == ("frasi", False, 3)
    assert seen["prefixes"] == {"locate": "pred2_", "normalize": "pred_"}


@pytest.mark.parametrize("column", ["testo", "risposta"])
def test_posts_behind_a_cover_sheet_are_found(client, column):
    content = workbook(Copertina=[["Indagine"], ["2024"]], Dati=[["chi", column], ["a", ROMAN], ["b", ROMAN]])
    seen = send(client, "inspect", content, name="a.xlsx")
    assert (seen["sheets"], seen["chosen"]) == (["Copertina", "Dati"], ["Dati"])
    assert (seen["column"], seen["total"]) == (column, 2)


def test_every_chosen_sheet_gives_its_columns_and_rows(client):
    content = workbook(Nord=[["id", "text"], [1, ROMAN]], Sud=[["id", "testo", "anno"], [2, ROMAN, 1], [3, ROMAN, 2]])
    seen = send(client, "inspect", content, name="a.xlsx")
    assert (list(dict(seen["columns"])), seen["total"]) == (["id", "text", "testo", "anno"], 3)
    located = send(client, "locate-file", content, name="a.xlsx", to="jsonl", sheet=seen["chosen"])
    assert [json.loads(line)["source_sheet"] for line in located["result"].splitlines()] == ["Nord", "Sud", "Sud"]


def test_locating_gives_places_and_then_every_row(client):
    seen = send(client, "locate-file", TABLE, name="a.csv", to="csv", column="frasi", prefix="pred2_")
    assert (seen["rows"], [(spot["place"], spot["count"]) for spot in seen["spots"]]) == (3, [("Roma", 1)])
    rows = list(csv.DictReader(io.StringIO(seen["result"].decode("utf-8-sig")), delimiter=";"))
    assert [(row["codice"], row["pred2_region"]) for row in rows] == [("007", "Lazio"), ("008", ""), ("009", "")]
    assert rows[1]["frasi"] == "'=1+1"
    assert [(note["key"], note["count"]) for note in seen["notes"]] == [("formulas", "1")]
    assert (seen["stages"], seen["size"]) == (["reading", "writing"], len(seen["result"]))


def test_forced_guesses_are_counted_and_a_blank_row_gets_none(client):
    seen = send(client, "locate-file", f"{ROMAN}\n\nVado a casa.\n", name="a.txt", to="csv", always=True)
    assert (seen["rows"], sum(spot["count"] for spot in seen["spots"]), seen["forced"]) == (3, 2, 1)


@pytest.mark.parametrize(
    ("task", "form"), [(task, form) for task in ("normalize", "tag") for form in FORMATS[task] if form != "xlsx"]
)
def test_a_result_is_what_the_command_writes(client, tmp_path, monkeypatch, task, form):
    monkeypatch.chdir(tmp_path)
    Path("post.csv").write_bytes(content := f'id,anno,testo\n7,2024,"{ROMAN}"\n'.encode())
    CliRunner().invoke(command, [task, "post.csv", "--to", form, "-o", "result"], catch_exceptions=False)
    assert send(client, f"{task}-file", content, name="post.csv", to=form)["result"] == Path("result").read_bytes()


def test_a_document_offers_only_its_text_and_is_tagged_without_its_markup(client):
    content = b'<doc autore="Verga"><p>Mario dorme.</p><p>Piove.</p></doc>'
    seen = send(client, "inspect", content, name="a.xml")
    assert (seen["columns"], seen["named"]) == ([["text", ["Mario dorme.", "Piove."]]], True)
    words = send(client, "tag-file", content, name="a.xml", to="tsv")["result"].decode().splitlines()
    forms = [(word["autore"], word["form"]) for word in csv.DictReader(words, delimiter="\t")]
    assert forms == [("Verga", form) for form in ("Mario", "dorme", ".", "Piove", ".")]


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl"])
@pytest.mark.parametrize("content", [b"", b"\n \n"])
def test_a_file_with_no_text_is_refused(client, name, content):
    seen = send(client, "inspect", content, name=name)
    assert (seen["problem"]["key"], "columns" in seen) == ("empty", False)


@pytest.mark.parametrize(
    ("name", "content", "query", "problem"),
    [
        ("a.csv", b"id,testo\n", {}, {"key": "empty"}),
        ("a.xlsx", workbook(Uno=[], Due=[]), {}, {"key": "empty"}),
        ("a (1).xlsx", b"PK\x03\x04 not a workbook", {}, {"key": "damaged"}),
        ("a.parquet", b"PAR1\x15 cut short", {}, {"key": "damaged"}),
        ("a.csv.gz", b"\x1f\x8b\x08", {}, {"key": "damaged"}),
        ("a.jsonl", b'{"text": "a"}\n{"text', {}, {"key": "damaged", "line": "2"}),
        ("a.docx", b"PK\x03\x04 cut short", {}, {"key": "damaged"}),
        ("a.xml", b"<doc>\n<p>aperto</doc>", {}, {"key": "badMarkup", "line": "2"}),
        ("a.vrt", b"<s>\nciao\tINTJ\n</s>\n", {}, {"key": "tagged"}),
        ("a.xls", b"\xd0\xcf\x11\xe0 old", {}, {"key": "otherKind"}),
        ("a.txt", "è\n".encode() + b"\xff\n", {}, {"key": "encoding", "line": "2"}),
        ("a.csv", b"id,testo\n1,a\n2\n", {}, {"key": "raggedRow", "line": "3", "count": "2"}),
        ("a.csv", b'id,testo\n1,"a\n', {}, {"key": "openQuote"}),
        ("a.csv", b"id,testo\n1,a\n", {"header_row": 9}, {"key": "lateHeader"}),
        ("a.xlsx", workbook(Uno=[["testo"], ["a"]]), {"sheet": "Due"}, {"key": "noSheet"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_a_file_gets_one_of_the_pages_messages(client, name, content, query, problem):
    assert send(client, "inspect", content, name=name, **query)["problem"].items() >= problem.items()


@pytest.mark.parametrize(
    ("name", "content", "query", "problem"),
    [
        (
            "a.xlsx",
            workbook(Uno=[["frasi"], ["a"]], Due=[["altro"], ["b"]]),
            {"sheet": ["Uno", "Due"], "column": "frasi"},
            {"key": "noColumn", "sheet": "Due"},
        ),
        ("a.jsonl", b'{"text": ["a"]}\n', {}, {"key": "notTexts"}),
        ("a.csv", b"text,pred_region\na,b\n", {}, {"key": "columnTaken", "column": "'pred_region'"}),
        ("a.txt", b"a" * 40_000, {}, {"key": "tooMuchForExcel", "line": "1"}),
        ("a.txt", b"a" * (ROW_LIMIT + 1), {}, {"key": "longText"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_the_work_gets_one_of_the_pages_messages(client, name, content, query, problem):
    assert send(client, "locate-file", content, name=name, to="xlsx", **query)["problem"].items() >= problem.items()


def test_a_message_that_the_page_lacks_loses_its_exception_and_its_options():
    message = "mio (1).xyz, line 3: odd (KeyError('a')): save it again, or name it with --from"
    assert for_visitor(message, "mio (1).xyz") == {"key": "other", "text": "mio (1).xyz, line 3: odd: save it again"}


def test_an_oversized_upload_is_refused_unread(client):
    response = client.post(
        "/page/inspect?name=a.csv", content=b"text\n", headers={"Content-Length": f"{MAX_UPLOAD + 1}"}
    )
    assert response.status_code == 413


@pytest.mark.parametrize(
    ("name", "kept"),
    [("Dati.2024.CSV.gz", "upload.csv.gz"), ("../../a.xlsx", "upload.xlsx"), ("-", "upload"), ("a.b/c\0", "upload")],
)
def test_only_a_names_extension_reaches_the_disk(name, kept):
    assert _safe_name(name) == kept


@pytest.mark.parametrize("command", [["true"], ["sleep", "600"]])
def test_a_worker_ends_quietly_whether_or_not_it_has_just_finished(command, caplog):
    async def start_and_end():
        for _ in range(300):
            worker = await anyio.open_process(command)
            if command == ["true"]:
                assert [block async for block in worker.stdout] == []
            await _end_worker(worker)
            assert worker.returncode in (0, -15)

    anyio.run(start_and_end)
    assert caplog.messages == []
