"""The process that works on one upload. The server passes its output on to the page.

That is lines of JSON. The last has either a `problem`, or the `size` of the result, whose bytes follow it.
"""

import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple

from parlata.collector import collect_rarely
from parlata.errors import ParlataError
from parlata.formats.files import Input, open_input
from parlata.formats.readers.table import ReadOptions
from parlata.web.wording import for_visitor

TASK_FILE = "task.pickle"  # the server writes it in the upload's private folder


class Task(NamedTuple):
    work: Callable[[Input, ReadOptions, BinaryIO], None]  # it writes its result, if it has one, to the file
    path: str
    name: str  # the visitor's own name for the file, which is the one that results carry
    reading: ReadOptions


def report(**event: Any) -> None:
    print(json.dumps(event), flush=True)


def main() -> None:
    collect_rarely()
    report(stage="reading")
    task: Task = pickle.loads(Path(TASK_FILE).read_bytes())
    try:
        with open_input(task.path) as source, TemporaryFile() as result:
            source.name = task.name
            task.work(source, task.reading, result)
            report(size=result.tell())
            result.seek(0)
            copyfileobj(result, sys.stdout.buffer)
    except ParlataError as error:
        report(problem=for_visitor(str(error), task.name))
    except (OSError, MemoryError):
        report(problem={"key": "noRoom"})
