import csv
import io
import json
from base64 import b64decode

import anyio
import pytest

from parlata.web.uploads import MAX_UPLOAD, _end_worker, _safe_name

TABLE = "codice;frasi;pred_region\n007;Aò, daje che annamo a magnà!;x\n008;=1+1;y\n009;;z\n".encode("cp1252")


def events(client, path, content, **query):
    return [json.loads(line) for line in client.post(path, content=content, params=query).text.splitlines()]


def test_inspecting_gives_columns_rows_and_a_prefix_that_is_free(client):
    _, head, count, end = events(client, "/page/inspect", TABLE, name="Post.CSV")
    assert dict(head["columns"])["frasi"] == ["Aò, daje che annamo a magnà!", "=1+1", ""]
    assert (head["column"], head["prefix"], count, end) == (None, "pred2_", {"total": 3}, {"done": True})


def test_locating_gives_places_and_then_every_row(client):
    batch, notes, block, end = events(
        client, "/page/locate-file", TABLE, name="a.csv", to="csv", column="frasi", prefix="pred2_"
    )
    assert (batch["rows"], [(spot["place"], spot["count"]) for spot in batch["spots"]]) == (3, [("Roma", 1)])
    rows = list(csv.DictReader(io.StringIO(b64decode(block["block"]).decode("utf-8-sig")), delimiter=";"))
    assert [(row["codice"], row["pred2_region"]) for row in rows] == [("007", "Lazio"), ("008", ""), ("009", "")]
    assert rows[1]["frasi"] == "'=1+1"
    assert notes["notes"] and end == {"done": True}


def test_a_damaged_file_is_explained(client):
    (event,) = events(client, "/page/inspect", b"PK\x03\x04 not a workbook", name="a.xlsx")
    assert event["error"].startswith("upload.xlsx")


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
