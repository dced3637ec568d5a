"""Running each measurement in a fresh process, and printing the results.

A child's peak memory is never reported below its parent's, so this process imports no model and holds no input.
"""

import hashlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
PARLATA = [sys.executable, "-m", "parlata"]


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process
    output: Any


def run(command: Sequence[object], read: Any = lambda output: hashlib.file_digest(output, "sha1").digest()) -> Run:
    """A failure stops the benchmark, with the command's own message."""
    started = time.perf_counter()
    with TemporaryFile("w+") as log, subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=log) as process:
        output = read(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))}\n{log.read()}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak, output)


def work(job: str, *arguments: object) -> Run:
    """Run one of the jobs in worker.py."""
    done = run([sys.executable, HERE / "worker.py", job, json.dumps(arguments, default=str)], lambda pipe: pipe.read())
    return done._replace(output=json.loads(done.output))


@dataclass
class Inputs:
    """The files to time, each made when it is first asked for."""

    folder: Path
    prose: list[Path]
    posts: list[Path]
    size: float  # MB of text

    def file(self, kind: str, form: str, size: float) -> Path:
        """`kind` is one of those in texts.py. With size 0 the file holds one short text."""
        path = self.folder / f"{kind}-{size:g}.{form}"
        if path.exists():
            return path
        if form in ("conllu", "words.parquet"):
            run([*PARLATA, "tag", self.file(kind, "txt", size), "-o", path])
        elif form == "located.csv":
            run([*PARLATA, "locate", self.file(kind, "txt", size), "--always", "--prefix=", "-o", path])
        else:
            work("make_input", kind, self.posts if kind == "posts" else self.prose, size, path)
        return path


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}" if number >= 10 else f"{number:.2f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(cell if isinstance(cell, str) else figure(cell) for cell in row), "|", flush=True)
    print()
