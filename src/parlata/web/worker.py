"""The process that works on one upload. It reports in lines of JSON, which the server passes on to the page."""

import json
import sys
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr
from io import StringIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from parlata.collector import collect_rarely
from parlata.errors import ParlataError
from parlata.formats.cells import to_text
from parlata.formats.files import open_input
from parlata.formats.readers.table import ReadOptions
from parlata.formats.sheets import choose_sheets
from parlata.formats.tables import detect_format, open_sheets
from parlata.formats.texts import text_columns
from parlata.locating.guess import COLUMNS, Guess
from parlata.locating.locator import Locator
from parlata.running.locate import Options, locate_files

PREVIEW_ROWS, SAMPLES, SAMPLE_CHARACTERS = 3, 5, 280
BLOCK_BYTES = 48_000


def report(**event: Any) -> None:
    print(json.dumps(event), flush=True)


def inspect(path: Path, reading: ReadOptions) -> None:
    """Report the sheets, then the columns with their first cells, and then the number of rows."""
    with open_input(path) as source, open_sheets(source, detect_format(source, reading), reading) as sheets:
        report(sheets=[sheet.sheet for sheet in sheets if sheet.sheet])
        tables = choose_sheets(source.name, sheets, reading)
        first, texts = tables[0], text_columns(tables[0])
        report(
            columns=[
                (name, [to_text(cell)[:SAMPLE_CHARACTERS] for cell in cells[:PREVIEW_ROWS]])
                for name, cells in first.samples.items()
            ],
            column=texts[0] if len(texts) == 1 else None,
            header=first.header_line,
            prefix=_free_prefix([name for table in tables for name in table.columns]),
        )
        report(total=sum(1 for table in tables for _ in table))


def _free_prefix(columns: list[str]) -> str:
    prefixes = (f"pred{number}_" if number > 1 else "pred_" for number in count(1))
    return next(prefix for prefix in prefixes if not any(prefix + name in columns for name in COLUMNS))


class ReportingLocator(Locator):
    """Reports each batch's places, with the first texts that land in each."""

    def pipe(self, texts: Iterable[str], always: bool = False) -> Iterator[Guess]:
        texts = list(texts)
        guesses = list(super().pipe(texts, always))
        counts = Counter(guess.place for guess in guesses)
        spots: dict[str, dict[str, Any]] = {}
        for text, guess in zip(texts, guesses, strict=True):
            if guess.place is None:
                continue
            if guess.place not in spots:
                where = {name: getattr(guess, name) for name in ("place", "variety", "latitude", "longitude")}
                spots[guess.place] = where | {"count": counts[guess.place], "texts": []}
            if len(samples := spots[guess.place]["texts"]) < SAMPLES:
                samples.append(text[:SAMPLE_CHARACTERS])
        report(rows=len(texts), spots=list(spots.values()))
        return iter(guesses)


def locate(path: Path, reading: ReadOptions, model: str | None, form: str, options: dict[str, Any]) -> None:
    """Report the places batch by batch, and then the output file in blocks."""
    locator = ReportingLocator.load(model) if model else ReportingLocator()
    with TemporaryFile() as output, redirect_stderr(StringIO()) as notes:
        locate_files(locator, [path], output, form, Options(reading, **options))
        report(notes=notes.getvalue().splitlines())
        output.seek(0)
        while block := output.read(BLOCK_BYTES):
            report(block=b64encode(block).decode())


def main(name: str, arguments: dict[str, Any]) -> None:
    task: Any = {"inspect": inspect, "locate": locate}[arguments.pop("task")]
    try:
        task(Path(name), ReadOptions(**arguments.pop("reading")), **arguments)
    except (ParlataError, OSError) as error:
        report(error=str(error))
    else:
        report(done=True)


if __name__ == "__main__":
    collect_rarely()
    main(sys.argv[1], json.loads(sys.argv[2]))
