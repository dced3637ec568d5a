"""What the formats with an item for each token share: a split token has its words' values side by side."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from parlata.formats.cells import escaped, to_text
from parlata.formats.columns import column_key, distinct
from parlata.formats.tagged.source import Source
from parlata.lexicon.reading import Entry
from parlata.tagging.batch import TokenTable

SEPARATORS = {"feats": "||"}  # between two words' values. For the other fields it is |
TREE_FIELDS = ("id", "head", "deprel")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKS = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def reading_values(batch: TokenTable, field: str, separator: str = "") -> list[str]:
    """A field of a word's, for each of the batch's readings."""
    if field == "norm":
        own = (reading.norms or [word.form for word in reading.words] for reading in batch.readings)
        return list(map((separator or "|").join, own))
    join, number = (separator or SEPARATORS.get(field, "|")).join, Entry._fields.index(field)
    return [
        words[0][number] or "_" if len(words) == 1 else join([word[number] or "_" for word in words])
        for words, _, _, _ in batch.readings
    ]


def tree_values(batch: TokenTable, field: str) -> list[str]:
    """One of TREE_FIELDS, for each token."""
    cells = list(map(str, (batch.words if field == "id" else batch.trees)[field].tolist()))
    bounds = pairwise(batch.word_bounds.tolist())
    return [cells[first] if stop == first + 1 else "|".join(cells[first:stop]) for first, stop in bounds]


def xml_texts(texts: list[str]) -> list[str]:
    """Escape texts that have no line break. A character that XML cannot hold becomes U+FFFD."""
    whole = NOT_XML.sub("\ufffd", "\n".join(texts))
    for mark, entity in _MARKS.items():
        whole = whole.replace(mark, entity)
    return whole.split("\n")[: len(texts)]


def start_tag(name: str, attributes: Mapping[str, Any]) -> str:
    """A paragraph keeps an empty attribute, which may cancel its document's."""
    values = xml_texts([escaped(to_text(value)) for value in attributes.values()])
    pairs = zip(_attribute_names(tuple(attributes)), values, strict=True)
    return f"<{name}" + "".join([f' {key}="{value}"' for key, value in pairs if value or name != "doc"]) + ">"


def document_tag(source: Source) -> str:
    return start_tag("doc", {"file": source.file, "row": source.row, "id": source.id, **source.metadata})


@lru_cache(256)
def _attribute_names(names: tuple[str, ...]) -> list[str]:
    """The Corpus Workbench takes only lower-case ASCII letters, digits and underscores."""
    plain = [re.sub(r"\W+|^(?=\d|xml|$)", "_", column_key(name), flags=re.ASCII) for name in names]
    return (
        plain
        if len(set(plain)) == len(plain)
        else _attribute_names(tuple(n.replace(".", "_") for n in distinct(plain)))
    )
