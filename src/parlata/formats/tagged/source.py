"""Where a tagged text is from, and what else is known of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from parlata.formats.documents.markup import Markup
from parlata.formats.readers.table import CsvStyle
from parlata.tagging.batch import TokenTable


class Source(NamedTuple):
    file: str
    row: int  # the number of a table's row or a document's paragraph, or the line where a piece of text starts
    offset: int = 0  # added to the text's offsets
    id: str | None = None  # the row's or the document's own
    metadata: Mapping[str, Any] = {}  # a row's other cells, or a document's attributes
    details: Mapping[str, Any] = {}  # what holds for this paragraph alone, such as its speaker
    opens: bool = True  # whether a document starts with this text
    closes: bool = True
    markup: Markup | None = None  # the XML that the text stands in, if that is to be written again
    style: CsvStyle | None = None  # of its file, if no other file's texts go to the same output, nor other columns

    @property
    def fields(self) -> Mapping[str, Any]:
        return {**self.metadata, **self.details} if self.details else self.metadata


def token_spans(batch: TokenTable, sources: Sequence[Source]) -> tuple[np.ndarray, np.ndarray]:
    """Where each token starts and ends in its cell, paragraph or file."""
    offsets = np.array([source.offset for source in sources], np.intp)[batch.tokens["text"]]
    return batch.tokens["start"] + offsets, batch.tokens["end"] + offsets
