import json
import logging
import shutil
import sys
from functools import partial

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from parlata import Locator, ModelError, Tagger
from parlata.cli import app as command
from parlata.storage import BUNDLED
from parlata.tagging.tagsets import TAGSETS
from parlata.web.app import MAX_BODY, create_app
from parlata.web.guard import without_message
from parlata.web.schemas import MAX_TEXTS, Located, Tagged

TEXTS = ["😂 Aò, daje che annamo a magnà!", "", "Portamelo domani. Anche se piove, dai."]
JSON = {"Content-Type": "application/json"}


def printed(*arguments):
    result = CliRunner().invoke(command, [*arguments, "--to", "jsonl"], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_health(client):
    assert client.get("/api/health").json()["status"] == "ok"


def test_locate_answers_as_the_command_does(client):
    answers = client.post("/api/locate", json={"texts": TEXTS}).json()
    assert [Located(**answer).pred_region for answer in answers] == ["Lazio", None, None]
    assert answers[0] == printed("locate", "-t", TEXTS[0])[0]


def test_normalize_answers_as_the_command_does(client):
    answers = client.post("/api/normalize", json={"texts": TEXTS}).json()
    assert [answer["pred_text"] == answer["text"] for answer in answers] == [False, True, True]
    assert answers[0] == printed("normalize", "-t", TEXTS[0])[0]


def test_locate_can_be_made_to_answer(client):
    assert client.post("/api/locate", json={"texts": TEXTS[2:], "always": True}).json()[0]["pred_region"]


def test_tag_answers_with_the_commands_sentences(client):
    answer = client.post("/api/tag", json={"texts": TEXTS}).json()[2]
    lines = printed("tag", "-t", TEXTS[2])
    assert answer["sentences"] == [{key: line[key] for key in ("text", "start", "end", "words")} for line in lines]


@pytest.mark.parametrize("tagset", TAGSETS)
def test_tag_takes_options_and_keeps_to_its_schema(client, tagset):
    answers = client.post("/api/tag", json={"texts": TEXTS, "tagset": tagset, "explain": True, "lines": True}).json()
    assert answers == [document.to_dict() for document in Tagger(tagset=tagset, explain=True).pipe(TEXTS, lines=True)]
    assert [len(Tagged(**answer).sentences) for answer in answers] == [1, 0, 1]


@given(texts=st.lists(st.text(max_size=30), max_size=4), job=st.sampled_from(["tag", "locate"]))
def test_any_texts_come_back_in_order(client, texts, job):
    assert [answer["text"] for answer in client.post(f"/api/{job}", json={"texts": texts}).json()] == texts


@pytest.mark.parametrize("path", ["/api/tag", "/api/locate"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"segreto",
        b'["segreto"]',
        b'{"texts": "segreto"}',
        b'{"text": ["segreto"]}',
        b'{"texts": ["segreto", null]}',
        b'{"texts": ["segreto", NaN]}',
        b'{"texts": ["segreto \\ud83d"]}',
        b'{"texts": ["segreto"], "\\ud83d": 1}',
        b'{"texts": ["segreto \xff"]}',
        b'{"texts": ["segreto"], "tagset": "penn"}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(json.dumps({"texts": ["segreto"] * (MAX_TEXTS + 1)}).encode(), id="many"),
    ],
)
def test_a_malformed_request_gets_one_line_that_quotes_no_text(client, path, body):
    response = client.post(path, content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert "segreto" not in response.text
    assert len(response.json()["detail"]) < 200


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused(client, chunked):
    body = json.dumps({"texts": ["a" * MAX_BODY]}).encode()
    assert client.post("/api/tag", content=iter([body]) if chunked else body, headers=JSON).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "example.org"}, 400),
        ({"Host": "localhost.example.org", "Origin": "http://localhost.example.org"}, 400),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.post("/api/locate", json={"texts": []}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("options", "headers", "status"),
    [
        ({"address": "0.0.0.0"}, {"Host": "lab.example.org"}, 200),
        ({"address": "0.0.0.0"}, {"Host": "lab.example.org", "Origin": "http://example.org"}, 403),
        ({"public_names": ["lab.example.org"]}, {"Origin": "https://lab.example.org"}, 200),
        ({"public_names": ["lab.example.org"]}, {"Host": "lab.example.org"}, 200),
        ({"public_names": ["lab.example.org"], "address": "0.0.0.0"}, {"Host": "example.org"}, 400),
    ],
)
def test_a_shared_server(options, headers, status):
    client = TestClient(create_app(**options), base_url="http://localhost")
    assert client.get("/api/health", headers=headers).status_code == status


def test_own_models_are_served(tmp_path):
    folder = shutil.copytree(BUNDLED / "locator", tmp_path / "mine")
    app = create_app(partial(Tagger, "vest", lexicon={"sbrodolo": "ADV"}), folder)
    client = TestClient(app, base_url="http://localhost")
    assert client.post("/api/tag", json={"texts": ["sbrodolo"]}).json()[0]["sentences"][0]["words"][0]["upos"] == "ADV"
    assert '"Roma"' in client.post("/page/locate-file?name=a.txt&to=csv", content=TEXTS[0]).text
    with pytest.raises(ModelError, match="is not a folder"):
        create_app(locator_folder=tmp_path / "missing")


def test_the_page_shades_the_places_that_the_locator_answers(client):
    areas = client.get("/page/setup").json()["italy"]["areas"]
    assert {name for name, rings in areas.items() if rings} == {place.name for place, _ in Locator().where("daje")}


def test_an_area_that_the_model_does_not_know_has_no_words(client):
    assert client.post("/page/area", json={"text": "Atlantide"}).json()["markers"] == []


def test_a_logged_exception_loses_its_message():
    text = "segreto"
    try:
        {}[text]
    except KeyError:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": sys.exc_info()})
    assert without_message(record)
    line = logging.Formatter().format(record)
    assert "KeyError" in line and "test_api.py" in line and text not in line


def test_a_blank_text_gets_no_answer_as_in_the_command(client):
    answers = client.post("/api/locate", json={"texts": ["", " ", "ciao"], "always": True}).json()
    assert [bool(answer["pred_region"]) for answer in answers] == [False, False, True]


def test_a_body_sent_as_a_form_is_told_the_remedy(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = client.post("/api/tag", content='{"texts": ["ciao"]}', headers=headers)
    assert (response.status_code, "Content-Type: application/json" in response.text) == (422, True)


def test_parse_adds_trees(client):
    [answer] = client.post("/api/tag", json={"texts": ["Mario dorme"], "parse": True}).json()
    assert [(word["head"], word["deprel"]) for word in answer["sentences"][0]["words"]] == [(2, "nsubj"), (0, "root")]
