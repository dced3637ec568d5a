"""Finding and opening input files, and writing an output whole or not at all."""

import gzip
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from io import BufferedReader
from itertools import chain
from pathlib import Path
from stat import S_ISREG
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast

from parlata.errors import InputError
from parlata.progress import note
from parlata.staging import partial_name
from parlata.text.decoding import decode, split_lines

PathName = str | os.PathLike[str]
STDIN = Path("-")
EXTENSIONS = {
    ".txt": "text",
    ".conllu": "conllu",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".geojson": "geojson",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".conllup": "conllu",
}
# In a folder, only the commands that make or search a corpus read these.
CORPUS_EXTENSIONS = {
    **dict.fromkeys([".xml", ".tei"], "xml"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
    **dict.fromkeys([".vrt", ".vert"], "vertical"),
    **{f".{name}": name for name in ("docx", "odt", "epub", "pdf")},
}
DOCUMENTS = frozenset(CORPUS_EXTENSIONS.values()) - {"vertical"}
# Hidden files, Office's lock files, what Spark and macOS leave behind, and a folder's notes about itself.
_NOT_DATA = re.compile(
    r"\.|~\$|_SUCCESS|_temporary$|_(common_)?metadata|__MACOSX|(?i:readme|licen[cs]e)(\.|$)|SOURCE\.md"
)
_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"BZh91AY": "a bzip2 archive",
}


def extension(path: PathName) -> str:
    """The extension that tells a file's format: in lower case, and under any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def expand(paths: Iterable[PathName], documents: bool = False) -> list[Path]:
    """Replace each folder with its data files, at any depth, in order of name."""
    files = []
    for path in map(Path, paths):
        if path != STDIN and not path.exists():
            raise InputError(f"{path} does not exist: check the name and the current folder")
        files += (
            _data_files(path, [*EXTENSIONS, *(CORPUS_EXTENSIONS if documents else ())]) if path.is_dir() else [path]
        )
    return files


def _data_files(folder: Path, extensions: list[str]) -> list[Path]:
    files: list[Path] = []
    others: list[Path] = []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(map(_NOT_DATA.match, path.relative_to(folder).parts)):
            (files if extension(path) in ("", *extensions) else others).append(path)
    remedy = "name a file to read it, or save it as .txt"
    if not files:
        raise InputError(f"{folder} holds no {', '.join(extensions)} file: {remedy}")
    if others:
        note(f"{folder}: left out {len(others)} of another type, such as {others[0].name}: {remedy}")
    return files


class Input:
    """An open file or pipe. Its opening can be looked at, and then the whole can be read once."""

    def __init__(self, path: Path, raw: BufferedReader, encoding: str | None) -> None:
        self.path = path
        self.name = "stdin" if path == STDIN else os.fsencode(path).decode(errors="replace")
        self.raw = raw
        self.stream = cast(BufferedReader, gzip.open(raw)) if raw.peek(2).startswith(b"\x1f\x8b") else raw  # noqa: SIM115
        self._blocks = self._decode(encoding)

    @contextmanager
    def unpacking(self) -> Iterator[None]:
        """Report damage in the compressed stream that is being read."""
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.name} is a truncated or damaged gzip file: copy it again") from error

    @property
    def position(self) -> int:
        """How many bytes of the file have been read."""
        return self.raw.tell() if self.raw.seekable() else 0

    @cached_property
    def magic(self) -> bytes:
        with self.unpacking():
            return self.stream.peek(8)[:8]

    @cached_property
    def head(self) -> str:
        """The first block of text."""
        return next(self._blocks, "")

    def blocks(self) -> Iterator[str]:
        return chain([self.head], self._blocks)

    def lines(self) -> Iterator[str]:
        """Lines with their own ends."""
        return split_lines(self.blocks(), self.name)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Archives, PDF and Parquet keep their index at the end, so a pipe or a gzip stream is copied to disk first."""
        if self.stream is self.raw and self.raw.seekable():
            yield self.raw
            return
        with TemporaryFile() as copy:
            with self.unpacking():
                shutil.copyfileobj(self.stream, copy)
            yield copy

    def _decode(self, encoding: str | None) -> Iterator[str]:
        for magic, kind in _NOT_TEXT.items():
            if self.magic.startswith(magic):
                raise InputError(f"{self.name} is {kind}: unpack it, or save it as plain text, CSV or xlsx")
        with self.unpacking():
            yield from decode(self.stream, self.name, encoding)


@contextmanager
def open_input(path: PathName, encoding: str | None = None) -> Iterator[Input]:
    """Open a file, or standard input for '-', gzipped or not."""
    path = Path(path)
    with ExitStack() as stack:
        try:
            raw = BufferedReader(cast(Any, sys.stdin.buffer)) if path == STDIN else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"Cannot read {path} ({error.strerror}): check the name and its permissions") from error
        yield Input(path, raw, encoding)


@contextmanager
def open_text(path: PathName, encoding: str | None = None) -> Iterator[Iterator[str]]:
    """Give a file's decoded lines, each ending in a plain line feed."""
    with open_input(path, encoding) as source:
        yield (line.rstrip("\r\n") + "\n" for line in source.lines())


def read_lines(paths: Iterable[PathName], encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of files and folders, with no line ends."""
    for path in expand(paths):
        with open_text(path, encoding) as lines:
            yield from (line[:-1] for line in lines)


def check_output(output: PathName | None, inputs: Iterable[PathName]) -> None:
    """Refuse an output (None for standard output) that is one of the inputs, under any name."""
    if output is not None and not Path(output).exists():
        return
    target = os.fstat(1) if output is None else Path(output).stat()
    for path in map(Path, inputs):
        if S_ISREG(target.st_mode) and os.path.samestat(target, os.fstat(0) if path == STDIN else path.stat()):
            raise InputError(f"{output or path} is both an input and the output: write to another file")


@contextmanager
def atomic_output(path: PathName) -> Iterator[BinaryIO]:
    """Give a binary file that takes its name only once it is complete."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file to write")
    if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    partial = partial_name(target)
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror or error}): check that its folder exists, is writable and has room"
        ) from error
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears whole or not at all, gzipped if its name says so."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.suffix.lower() == ".gz":
        with atomic_output(path) as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)
    else:
        with atomic_output(path) as file:
            yield file
