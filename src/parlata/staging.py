"""Where content waits until it is whole, and whether a folder is free to take it."""

import os
import re
from pathlib import Path

_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|\.directory", re.IGNORECASE)


def contents(folder: Path) -> set[str]:
    """The names in a folder, less the files that a file manager leaves wherever it looks."""
    return {path.name for path in folder.glob("*") if not _LITTER.fullmatch(path.name)}


def partial_name(path: Path) -> Path:
    """A hidden name beside a path, for its content while that is incomplete."""
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.partial")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file that nobody can find half written."""
    partial = partial_name(path)
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
