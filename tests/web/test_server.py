import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import httpx2
import pytest

from parlata import InputError
from parlata.storage import BUNDLED, load_model, save_model
from parlata.web.server import listen
from parlata.web.uploads import MAX_WORKERS

TEXT = "Aò, daje che annamo a magnà"


def connect(server):
    return httpx2.Client(base_url=server.url, trust_env=False, verify=False, timeout=120)


def wait_for_files(server, present):
    """The server starts on an upload just after it is sent, and tidies up just after it answers."""
    for _ in range(2400):
        if any(server.folder.iterdir()) == present:
            return
        time.sleep(0.05)
    pytest.fail(f"The server's folder holds {list(server.folder.iterdir())}")


def test_concurrent_clients_get_their_own_answers(server):
    def visit(number):
        with connect(server) as client:
            body = {"texts": [f"{TEXT} {number}"]}
            tagged, located = (client.post(f"api/{job}", json=body).json()[0] for job in ("tag", "locate"))
        return tagged["sentences"][-1]["words"][-1]["form"], located["pred_region"]

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(visit, range(96))) == [(str(number), "Lazio") for number in range(96)]


def test_others_are_answered_during_an_upload_and_leaving_it_removes_the_file(server):
    content = f"{TEXT}\n".encode() * 200_000  # its answer overfills every buffer, so the job cannot end unread
    with (
        connect(server) as client,
        client.stream("POST", "page/locate-file?name=a.txt&to=jsonl", content=content) as job,
    ):
        lines = job.iter_lines()
        assert next(event["rows"] for event in map(json.loads, lines) if "rows" in event) < 200_000
        assert client.post("api/locate", json={"texts": [TEXT]}).json()[0]["pred_region"] == "Lazio"
        assert list(server.folder.glob("*/upload.txt"))
    wait_for_files(server, present=False)


def test_an_upload_says_that_it_waits_and_starts_when_another_leaves(server):
    def first_event(stack):
        content = f"{TEXT}\n".encode() * 200_000
        job = stack.enter_context(client.stream("POST", "page/locate-file?name=a.txt&to=jsonl", content=content))
        events = map(json.loads, job.iter_lines())
        return next(events), events

    with connect(server) as client, ExitStack() as later:
        with ExitStack() as earlier:
            running = [first_event(earlier) for _ in range(MAX_WORKERS)]
            assert [event for event, _ in running] == [{"stage": "reading"}] * MAX_WORKERS
            event, events = first_event(later)
            assert event == {"stage": "waiting"}
        assert next(events) == {"stage": "reading"}
    wait_for_files(server, present=False)


def test_a_parser_of_ones_own_is_used_for_texts_and_files(serve, tmp_path_factory):
    model = load_model(BUNDLED / "parser", "parser")
    renamed = json.loads(json.dumps(model.tables).replace('"nsubj"', '"soggetto"'))
    save_model(replace(model, tables=renamed), folder := tmp_path_factory.mktemp("models") / "parser")
    with serve("--parser", str(folder)) as server, connect(server) as client:
        body = {"texts": ["Mario dorme"]}
        plain, parsed = (client.post("api/tag", json=body | {"parse": parse}).json() for parse in (False, True))
        tagged = client.post("page/tag-file?name=a.txt&to=conllu&parse=true", content="Mario dorme").text
    assert "deprel" not in plain[0]["sentences"][0]["words"][0]
    assert parsed[0]["sentences"][0]["words"][0]["deprel"] == "soggetto"
    assert "\tsoggetto\t" in tagged


def test_a_missing_parser_stops_the_start(tmp_path):
    command = [sys.executable, "-m", "parlata", "serve", "--port", "0", "--parser", tmp_path / "missing"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (result.returncode > 0, "is not a folder" in result.stderr) == (True, True)


def test_no_text_is_logged_or_kept_and_ctrl_c_is_quiet(own_server):
    def broken_off():
        yield b"segreto\n" * 100_000
        wait_for_files(own_server, present=True)
        raise InterruptedError

    with connect(own_server) as client:
        assert client.post("api/tag", json={"texts": ["segreto"]}).status_code == 200
        assert client.post("api/tag", json={"texts": "segreto"}).status_code == 422
        assert "size" in client.post("page/locate-file?name=segreto.csv&to=csv", content="text\n=segreto").text
        wait_for_files(own_server, present=False)
        with pytest.raises(InterruptedError):
            client.post("page/inspect?name=a.txt", content=broken_off())
    wait_for_files(own_server, present=False)
    own_server.process.send_signal(signal.SIGINT)
    assert own_server.process.stdout.read().strip() == ""


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError, match="another --port"):
        listen("127.0.0.1", busy.getsockname()[1])


def test_answers_are_sent_without_delay():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as peer,
    ):
        assert peer.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
