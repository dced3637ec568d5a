import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import count, islice

import pytest

from parlata import Locator, ParlataError, Tagger
from parlata.batching import gather
from parlata.formats.readers.table import ReadOptions
from parlata.running import locate, tag, workers
from parlata.running.job import read_batches
from parlata.running.workers import map_batches

TEXTS = [f"{start} {n} volte." for n in range(200) for start in ("Aò, daje", "Aggio ditto", "L'ho già detto")]


def process_of(_):
    return os.getpid()


@pytest.mark.parametrize("command", ["tag", "locate"])
def test_workers_give_the_same_bytes(tmp_path, monkeypatch, command):
    for module in "rows", "passages":
        monkeypatch.setattr(f"parlata.running.{module}.gather", partial(gather, most=70))
    (path := tmp_path / "in.tsv").write_text("\n".join(["text", *TEXTS]), encoding="utf-8")
    if command == "tag":
        job = tag.tag_job(Tagger("vest"), "conllu", ReadOptions())
    else:
        job = locate.locate_job(Locator(), "csv", locate.Options(), alone=True)
    sent = pickle.loads(pickle.dumps(job.work))
    alone = list(map_batches(job.work, read_batches(job, [path]), 1))
    assert len(alone) == 9
    assert list(map_batches(sent, read_batches(job, [path]), 2)) == alone


@pytest.mark.parametrize("make", [lambda: Tagger("vest"), Locator])
def test_an_engine_can_be_shared_between_threads(make):
    engine = make()
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(engine, TEXTS[:120]))
    assert [result.to_dict() for result in shared] == [result.to_dict() for result in engine.pipe(TEXTS[:120])]


def test_reading_stays_close_to_writing():
    batches = count()
    assert list(islice(map_batches(str, batches, 2), 3)) == ["0", "1", "2"]
    assert next(batches) < 12


def test_by_default_only_a_long_run_uses_the_cores(monkeypatch):
    monkeypatch.setattr(workers, "default_jobs", lambda: 2)
    monkeypatch.setattr(workers, "ALONE_SECONDS", float("inf"))
    assert set(map_batches(process_of, range(4), None)) == {os.getpid()}
    monkeypatch.setattr(workers, "ALONE_SECONDS", -1)
    assert [pid == os.getpid() for pid in map_batches(process_of, range(4), None)] == [True, False, False, False]


def test_a_worker_that_dies_stops_the_run():
    with pytest.raises(ParlataError, match="worker process was killed"):
        list(map_batches(os._exit, [1, 1], 2))


def test_a_signal_waits_until_the_workers_have_started(monkeypatch):
    submit, events = ProcessPoolExecutor.submit, []

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGTERM)
        events.append("start")
        return submit(*arguments)

    monkeypatch.setattr(ProcessPoolExecutor, "submit", interrupted)
    usual = signal.signal(signal.SIGTERM, lambda *_: events.append("signal"))
    assert list(map_batches(str, [1, 2], 2)) == ["1", "2"]
    signal.signal(signal.SIGTERM, usual)
    assert events == ["start", "signal"] * 2
