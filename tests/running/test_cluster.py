"""These tests share one real Ray, on loopback."""

import io
import json
import os
import signal
import socket
import subprocess
import sys
from importlib.util import find_spec

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parlata import InputError, Locator, ParlataError
from parlata.formats.files import expand
from parlata.formats.writers.chunks import Batch
from parlata.running.cluster import connect, ray_folder, ray_results
from parlata.running.locate import Options, locate_files, locate_job

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")
TEXTS = [f"{start} {n}" for n in range(1500) for start in ("Aò, daje", "Aggio ditto", "Buongiorno")]


@pytest.fixture(scope="module", autouse=True)
def ray():
    with connect("local"):
        import ray  # only now, as it reads its settings when it is imported

        yield ray


@pytest.fixture
def address(ray):
    return ray.get_runtime_context().gcs_address


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "posts").mkdir()
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), folder / "a.parquet")
    (folder / "b.jsonl").write_text(json.dumps({"id": "007", "testo": TEXTS[0]}))
    (folder / "c.txt").write_text("\n".join(TEXTS[:5]), encoding="utf-8")
    return folder


def in_one_process(paths):
    locate_files(Locator(), paths, file := io.BytesIO(), "jsonl")
    return file.getvalue()


def dying_once(job, marker):
    """The job, with a worker that is killed after it has done two batches of a file."""

    def work(batch):
        if isinstance(batch, Batch) and batch.numbers[0] > 4000 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return job.work(batch)

    return job._replace(work=work)


def test_local_ray_keeps_to_loopback_and_has_no_api_server(ray, address):
    assert address.startswith("127.0.0.1:")
    assert "dashboard" not in ray._private.worker.global_worker.node.all_processes


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("ray.__version__", "2.610.0", "Ray 2.610.0 is not known to keep to this machine"),
        ("ray.util.get_node_ip_address", lambda: "192.0.2.1", "would listen on the network"),
    ],
)
def test_a_ray_that_may_not_keep_to_loopback_is_never_started(name, value, message, monkeypatch):
    monkeypatch.setattr(name, value)
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(ParlataError, match=message), connect("local"):
        pass


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with (
            pytest.raises(ParlataError, match="Cannot use Ray at 127"),
            connect(f"127.0.0.1:{closed.getsockname()[1]}"),
        ):
            pass


def test_a_killed_worker_loses_and_repeats_nothing(folder, tmp_path):
    paths, job = expand([folder]), locate_job(Locator(), "jsonl", Options(), alone=False)
    job.write(ray_results(dying_once(job, tmp_path / "died"), paths, 1, lambda _: None), file := io.BytesIO())
    assert (tmp_path / "died").exists()
    assert file.getvalue() == in_one_process(paths)


def test_workers_write_a_file_for_each_input_even_if_one_is_killed(folder, tmp_path):
    paths, job = expand([folder]), locate_job(Locator(), "jsonl", Options(), alone=True)
    ray_folder(dying_once(job, tmp_path / "died"), paths, tmp_path / "out", ".jsonl", 1, lambda _: None)
    parts = sorted((tmp_path / "out").iterdir())
    assert (tmp_path / "died").exists()
    assert [part.name for part in parts] == ["000000-a.jsonl", "000001-b.jsonl", "000002-c.jsonl"]
    assert b"".join(part.read_bytes() for part in parts) == in_one_process(paths)


def test_a_bad_row_is_named_and_leaves_no_folder(folder, tmp_path):
    (folder / "b.jsonl").write_text('{"text":"a"}\n{')
    job = locate_job(Locator(), "jsonl", Options(), alone=True)
    with pytest.raises(InputError, match=r"b\.jsonl, line 2"):
        ray_folder(job, [folder / "b.jsonl"], tmp_path / "out", ".jsonl", 1, lambda _: None)
    assert list(tmp_path.iterdir()) == [folder]


def test_the_command_tags_on_a_running_cluster(address, folder):
    command = [sys.executable, "-m", "parlata", "tag", "posts", "--engine", "vest"]
    on_ray = subprocess.check_output([*command, "--ray", address], cwd=folder.parent)
    assert on_ray == subprocess.check_output(command, cwd=folder.parent)
    assert on_ray.count(b"# file = posts/c.txt") > 0
