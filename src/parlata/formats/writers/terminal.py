"""Located rows as a table for people to read."""

import pickle
import re
import shutil
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any, BinaryIO

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from parlata.formats.cells import to_text
from parlata.formats.columns import cell_at
from parlata.formats.writers.chunks import Batch, Chunk

HEADINGS = ("id", "text", "region", "place", "point", "evidence")
SHOWN_CHARACTERS, SHOWN_WORDS, FILE_WIDTH = 300, 5, 200
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def encode_table(batch: Batch) -> Chunk:
    rows = []
    for row, text in zip(batch.rows, batch.texts, strict=True):
        answer = {name.removeprefix(batch.prefix): row[name] for name in batch.answers}
        cells = [to_text(cell_at(row, batch.id_column)) if batch.id_column else "", text, *_answer_cells(answer)]
        rows.append([_printable(cell) for cell in cells])
    return Chunk.of(batch, pickle.dumps(rows), batch.id_column)


def _answer_cells(answer: dict[str, Any]) -> list[str]:
    if answer["reason"]:
        return ["-", "", "", f"no answer: {answer['reason']}"]
    others = [f"{r['region']} {r['probability']:.0%}" for r in answer["regions"] if r["region"] != answer["region"]]
    confidence = "" if answer["confidence"] is None else f" {answer['confidence']:.0%}"
    point = "" if answer["latitude"] is None else f"{answer['latitude']:.2f}, {answer['longitude']:.2f}"
    return [
        ", ".join([(answer["region"] or "-") + confidence, *others[:2]]),
        (answer["place"] or "") + (f" ({answer['variety']})" if answer["variety"] else ""),
        point + ("" if answer["radius_km"] is None else f" ±{answer['radius_km']:.0f}\xa0km"),
        ", ".join(f"{item['word']} ({item['area']})" for item in answer["evidence"][:SHOWN_WORDS]),
    ]


def _printable(cell: str) -> str:
    """Escape codes in a text must not reach the terminal."""
    return _CONTROLS.sub(" ", cell[:SHOWN_CHARACTERS]) + "…" * (len(cell) > SHOWN_CHARACTERS)


class _Column:
    """Stands for all of a column's cells, since rich is slow to draw a row, and learns the width that they get."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.widest = Text(max(cells, key=cell_len))
        self.width = 0  # rich does not draw a column that it has no room for

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, self.widest)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.width = options.max_width
        yield ""


def write_table(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    console = Console(width=shutil.get_terminal_size().columns if file.isatty() else FILE_WIDTH, color_system=None)
    for chunk in chunks:
        shown = slice(0 if chunk.notes else 1, None)
        rows = [cells[shown] for cells in pickle.loads(chunk.data)]
        lines, widths = _head(console, (chunk.notes, *HEADINGS[1:])[shown], rows)
        for cells in rows:
            folded = (_folded(console, cell, width) for cell, width in zip(cells, widths, strict=True))
            lines += ("  ".join(map(set_cell_size, line, widths)) for line in zip_longest(*folded, fillvalue=""))
        file.write("".join(line.rstrip() + "\n" for line in lines).encode())


def _head(console: Console, headings: Iterable[str], rows: list[list[str]]) -> tuple[list[str], list[int]]:
    """The lines above the rows, and each column's width."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(Text(_printable(heading)), overflow="fold")
    columns = [_Column(cells) for cells in zip(*rows, strict=True)]
    table.add_row(*columns)
    lines = ["".join(segment.text for segment in line) for line in console.render_lines(table)]
    return lines[:-1], [column.width for column in columns]


def _folded(console: Console, cell: str, width: int) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    return [line.plain for line in Text(cell).wrap(console, width, overflow="fold")] if width else [""]
