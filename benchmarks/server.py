"""Timing `parlata serve` over loopback, by the clock. Any failed request stops the benchmark."""

import json
import re
import subprocess
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

from harness import PARLATA, Inputs, print_table
from texts import SHORT

CLIENTS, REQUESTS, UPLOAD_MB = 32, 500, 10
BATCH_CHARACTERS, JOB_MB = 100_000, 2
JOBS: dict[str, tuple[str, dict[str, Any]]] = {
    "Locate": ("locate", {}),
    "Normalise": ("normalize", {}),
    "Tag": ("tag", {}),
    "Parse": ("tag", {"parse": True}),
}


@contextmanager
def serving(engine: str = "network") -> Iterator[str]:
    command = [*PARLATA, "serve", "--port", "0", "--engine", engine]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


def requests(address: str, job: str, batches: Iterable[list[str]], **fields: Any) -> Iterator[float]:
    """Seconds for each batch of texts, on one connection."""
    with closing(HTTPConnection(address)) as connection:
        for texts in batches:
            body, start = json.dumps({"texts": texts} | fields).encode(), time.perf_counter()
            connection.request("POST", f"/api/{job}", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            if response.status != 200:
                raise RuntimeError(f"/api/{job} answered {response.status}: {response.read()}")
            while response.read(1 << 20):
                pass
            yield time.perf_counter() - start


def time_api(job: str, kind: str, path: Path, engine: str = "network", **fields: Any) -> tuple[float, float]:
    """Milliseconds for a short text, and seconds for a file's lines in batches."""
    with serving(engine) as address, path.open(encoding="utf-8") as file:
        list(requests(address, job, [SHORT[kind][:1]], **fields))
        batches = iter(lambda: [line[:-1] for line in file.readlines(BATCH_CHARACTERS)], [])
        seconds = sum(requests(address, job, batches, **fields))
        return 1000 * median(requests(address, job, ([text] for text in SHORT[kind][1:]), **fields)), seconds


def upload(address: str, path: Path, to: str, job: str = "locate", **fields: Any) -> float:
    """Seconds to send a file as the page does, and to get the result."""
    start, query = time.perf_counter(), urlencode({"name": path.name, "to": to} | fields)
    with closing(HTTPConnection(address, blocksize=1 << 16)) as connection, path.open("rb") as file:
        connection.request("POST", f"/page/{job}-file?{query}", file)
        response = connection.getresponse()
        last = next((event for event in map(json.loads, response) if event.keys() & {"size", "problem"}), {})
        if last.get("size") != sum(map(len, iter(lambda: response.read(1 << 20), b""))):
            raise RuntimeError(f"The upload failed: {last}")
    return time.perf_counter() - start


def print_load(inputs: Inputs) -> None:
    rows = (
        [case, f"{len(times):,}", 1000 * median(times), 1000 * quantiles(times, n=100)[-1]]
        for case, times in _loads(inputs)
    )
    print_table(["Case", "Requests", "Median, ms", "99th percentile, ms"], rows)
    header = ["Job", "First post, ms", "Later, ms", "API, MB/s", "Upload of one row, ms", "Upload, MB/s"]
    print_table(header, ([label, *_time_job(inputs, job, fields)] for label, (job, fields) in JOBS.items()))


def _time_job(inputs: Inputs, job: str, fields: dict[str, Any]) -> list[float]:
    """Dialect posts, on a server that has done nothing else. Uploads go in and come back as CSV."""
    size = min(inputs.size, JOB_MB)
    tables = [inputs.file("posts", "csv", megabytes) for megabytes in (0, size)]
    with inputs.file("posts", "txt", size).open(encoding="utf-8") as file:
        batches = list(iter(lambda: [line[:-1] for line in file.readlines(BATCH_CHARACTERS)], []))
    with serving() as address:
        list(requests(address, "locate", [[]]))  # returns once the server is running
        first, *later = requests(address, job, ([text] for text in batches[0][:100]), **fields)
        batched = sum(requests(address, job, batches, **fields))
        short, large = (upload(address, path, "csv", job, **fields) for path in tables)
    return [1000 * first, 1000 * median(later), size / batched, 1000 * short, size / large]


def _loads(inputs: Inputs) -> Iterator[tuple[str, list[float]]]:
    path = inputs.file("posts", "txt", min(inputs.size, UPLOAD_MB))
    with serving() as address, ThreadPoolExecutor(CLIENTS) as pool, path.open(encoding="utf-8") as file:
        posts = ([line[:-1]] for line in cycle(file))

        def take(count: int) -> list[list[str]]:
            return [next(posts) for _ in range(count)]

        for job in ("locate", "tag"):
            yield f"`/api/{job}`, one client", list(requests(address, job, take(REQUESTS)))
        clients = [requests(address, job, take(REQUESTS // 10)) for job in ["locate", "tag"] * (CLIENTS // 2)]
        yield f"Both, {CLIENTS} clients at once", [taken for times in pool.map(list, clients) for taken in times]
        uploading, times = pool.submit(upload, address, path, "csv"), []
        for taken in requests(address, "locate", posts):
            times.append(taken)
            if uploading.done() and len(times) > 1:
                break
            time.sleep(0.02)
        uploading.result()
        yield "`/api/locate` during an upload", times
