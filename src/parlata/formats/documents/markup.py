"""What the readers of documents give: paragraphs and, if XML is to be written again, the markup around them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

TAG = "\0"  # which XML cannot hold


class Markup(NamedTuple):
    """A stretch of XML. Joined in order, the paragraphs' stretches make the whole file."""

    flat: str  # its text, unescaped, with TAG for each tag, comment and instruction
    tags: list[str]
    depths: list[int]  # 1 for a start tag, -1 for an end tag, and otherwise 0
    runs: list[tuple[int, int]]  # where each run of the paragraph's text starts in that text, and in `flat`
    prefix: str = ""  # of the root's name, such as "tei:"
    has_sentences: bool = False  # in <s> already
    is_whole: bool = False  # no other file is written with it, so it keeps its prolog


@dataclass(eq=False)
class DocumentInfo:
    """A file, or one of the several that an XML file may hold."""

    metadata: Mapping[str, str] = field(default_factory=dict)
    id: str | None = None


class Paragraph(NamedTuple):
    text: str  # with markup, its notes follow it, each after a blank line
    line: int
    document: DocumentInfo
    details: Mapping[str, str | int] = {}
    markup: Markup | None = None
