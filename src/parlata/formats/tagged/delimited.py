"""A line for each word, in TSV or CSV, quoted as spreadsheets and dataframe libraries expect."""

import pickle
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any, BinaryIO

import numpy as np

from parlata.formats.cells import escaped, mark, may_be_formula
from parlata.formats.readers.table import CsvStyle
from parlata.formats.tagged.source import Source
from parlata.formats.tagged.words import Coded, word_columns
from parlata.formats.writers.chunks import Chunk, with_columns
from parlata.formats.writers.delimited import as_cells
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.writing import encoded, joined, written

_BOOLEANS = objects([b"False", b"True"])


def encode_words(style: CsvStyle | None, explain: bool, batch: TokenTable, sources: Sequence[Source]) -> Chunk:
    """With no style, the CSV is for a spreadsheet: in the input's style, and with formulas marked.

    Each text's lines are kept apart, since its metadata is added once the columns of all the texts are known.
    """
    settled = sources[0].style if sources else None
    marking = style is None
    style = style or settled or CsvStyle()
    columns, separator = word_columns(batch, sources, explain), style.separator.encode()
    if isinstance(feats := columns["feats"], Coded):
        columns["feats"] = feats._replace(values=[value or "_" for value in feats.values])
    cells = [cell for run in _runs(columns.values()) for cell in (_column(run, style, marking), separator)]
    ends = np.full(len(batch.words["id"]), b"\n", object)
    bounds = batch.word_bounds[batch.text_bounds]
    ends[bounds[1:][np.diff(bounds) > 0] - 1] = b"\n\r"  # no cell holds a CR
    fields = [source.fields for source, size in zip(sources, np.diff(bounds).tolist(), strict=True) if size]
    names = list(dict.fromkeys(chain.from_iterable(source.fields for source in sources)))
    data = pickle.dumps((joined(*cells[:-1], ends), fields))
    return Chunk(data, names, settled=settled is not None, notes=(list(columns), style, marking))


def _runs(columns: Iterable[Coded | np.ndarray]) -> Iterable[list[Any]]:
    """Neighbours with the same codes, such as a word's form, lemma and tags, are joined once for each value."""
    return (list(run) for _, run in groupby(columns, lambda own: id(own.codes if isinstance(own, Coded) else own)))


def _column(run: list[Any], style: CsvStyle, marking: bool) -> np.ndarray:
    if isinstance(first := run[0], Coded):
        cells = [_cells([value or "" for value in column.values], style, marking) for column in run]
        return encoded(map(style.separator.join, zip(*cells, strict=True)))[first.codes]
    if first.dtype == bool:
        return _BOOLEANS[first.view(np.uint8)]
    if style.separator == ";" and first.dtype.kind == "f":  # that Excel would read 0.987 as 987
        return objects([number.replace(b".", b",") for number in written(first).tolist()])
    return written(first)


def _cells(texts: list[str], style: CsvStyle, marking: bool) -> list[str]:
    """What is rare is first looked for in the whole column."""
    whole, separator = "".join(texts), style.separator
    if not whole.isprintable():
        texts = list(map(escaped, texts))
    if marking and (firsts := set(filter(may_be_formula, {text[:1] for text in texts}))):
        texts = [mark(text) if text[:1] in firsts else text for text in texts]
    if '"' in whole or separator in whole:
        texts = ['"' + text.replace('"', '""') + '"' if '"' in text or separator in text else text for text in texts]
    return texts


def write_words(chunks: Iterable[Chunk], file: BinaryIO) -> None:
    chunks = iter(chunks)
    first = next(chunks)
    columns, style, marking = first.notes
    with with_columns(first, chunks) as (names, ready):
        header = style.separator.join(_cells(columns + names, style, marking))
        file.write(BOM_UTF8 * style.byte_order_mark + header.encode() + b"\n")
        for chunk in ready:
            lines, fields = pickle.loads(chunk.data)
            cells = [_cells(as_cells([own.get(name) for own in fields], style), style, marking) for name in names]
            endings = encoded(style.separator.join(row) + "\n" for row in zip([""] * len(fields), *cells, strict=True))
            file.writelines(own.replace(b"\n", end) for own, end in zip(lines.split(b"\r"), endings, strict=False))
