"""What the commands that read texts share: from their arguments to inputs and an output, and a job run between."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parlata.collector import collect_rarely
from parlata.errors import InputError
from parlata.formats.files import CORPUS_EXTENSIONS, EXTENSIONS, STDIN, check_output, expand, extension, open_output
from parlata.progress import meter, note
from parlata.running.job import Job, Progress, read_batches
from parlata.running.workers import map_batches

_SUFFIXES = {"table": ".txt", "text": ".txt", "vertical": ".vrt", "geolingit-a": ".tsv", "geolingit-b": ".tsv"}
_SHOWN = 50


def _suffix(form: str) -> str:
    return _SUFFIXES.get(form, f".{form}")


def use_one_thread() -> None:
    """Keep each process to one core, which also keeps sums in one order. Call it before numpy is imported."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")


@dataclass
class Plan:
    paths: list[Path]
    texts: list[str]
    output: Path | None
    jobs: int | None
    ray: str | None

    @classmethod
    def make(
        cls,
        files: list[Path] | None,
        texts: list[str] | None,
        output: Path | None,
        jobs: int | None,
        ray: str | None,
        documents: bool = False,
    ) -> "Plan":
        """Check the arguments, before any model is loaded. With `documents`, a folder's XML, PDF and so on are read."""
        if files and texts:
            raise InputError("Both -t and a FILE were given: put the whole text in quotes, or leave -t out")
        if prose := next((str(file) for file in files or () if " " in str(file) and not os.path.lexists(file)), None):
            raise InputError(f"There is no file {prose[:80]!r}: check the name or, if it is the text, put -t before it")
        paths = [] if texts else expand(files or [STDIN], documents)
        if ray and (texts or STDIN in paths):
            raise InputError("--ray reads files: name a folder that every node can see")
        if STDIN in paths and sys.stdin.isatty():
            note("Reading standard input: end it with Ctrl-D, or give a FILE or -t TEXT")
        output = None if output == STDIN else output
        check_output(output, paths)
        # Bytes that the locale could not decode arrive as surrogates.
        texts = [text.encode(errors="surrogateescape").decode(errors="replace") for text in texts or []]
        return cls(paths, texts, output, jobs, ray)

    @property
    def _to_folder(self) -> bool:
        return bool(self.ray and self.output and not extension(self.output) and not self.output.is_char_device())

    @property
    def _to_terminal(self) -> bool:
        return self.output is None and sys.stdout.isatty()

    def shown(self, top: int | None) -> int | None:
        """How many results to list. A terminal gets a screenful or two unless more are asked for."""
        return top or (_SHOWN if self._to_terminal else None)

    def write_results(self, tables: Iterable[Any], form: str, top: int | None, plain_csv: bool) -> None:
        """Write the Arrow tables that answer a question about a corpus."""
        from parlata.corpus.writing import show_results, write_results

        with open_output(self.output) as file:
            if form != "table":
                write_results(tables, form, file, plain_csv)
            elif show_results(tables, file) >= _SHOWN and self.shown(top) != top:
                file.flush()
                note(f"These are the first {_SHOWN}: --top asks for more, and a pipe or -o gets them all")

    @property
    def alone(self) -> bool:
        """Whether each output comes from one file."""
        return len(self.paths) == 1 or self._to_folder

    def format(self, chosen: str | None, formats: Sequence[str], piped: str) -> str:
        """The output's format: the one chosen, or its extension's, or what suits a terminal or a pipe."""
        if chosen in ("xlsx", "parquet") and self._to_terminal:
            raise InputError(f"{chosen} is not for a terminal: name a file with -o")
        if chosen:
            return chosen
        if self.output is None or not extension(self.output):
            return "table" if self._to_terminal else piped
        known = EXTENSIONS | CORPUS_EXTENSIONS
        named = known.get(extension(self.output))
        if named is None or named not in formats:
            endings = ", ".join(_suffix(name) for name in formats if name in known.values())
            raise InputError(f"{self.output} is not a kind of file that this writes: end it in {endings}, or add --to")
        return named

    def run(
        self,
        job: Job,
        form: str,
        description: str,
        typed: Iterable[Any],
        regroup: Callable[[Iterable[Any]], Iterable[Any]] = iter,
    ) -> None:
        """Run a job over the files, or over the `typed` batches that -t gave."""
        collect_rarely()
        with self.meter(description) as progress:
            if self.ray:
                self._run_on_ray(self.ray, job, form, progress)
                return
            batches = typed if self.texts else read_batches(job, self.paths, progress)
            with open_output(self.output) as file, closing(map_batches(job.work, regroup(batches), self.jobs)) as done:
                job.write(done, file)

    def _run_on_ray(self, address: str, job: Job, form: str, progress: Progress) -> None:
        from parlata.running.cluster import connect, ray_folder, ray_results

        with connect(address):
            if self.output and self._to_folder:
                ray_folder(job, self.paths, self.output, _suffix(form), self.jobs, progress)
            else:
                with open_output(self.output) as file:
                    job.write(ray_results(job, self.paths, self.jobs, progress), file)

    def meter(self, description: str) -> AbstractContextManager[Progress]:
        if self.texts or self._to_terminal or (STDIN in self.paths and sys.stdin.isatty()):
            return nullcontext(lambda _: None)
        return meter(description, None if STDIN in self.paths else sum(p.stat().st_size for p in self.paths) or None)
