"""From a tree of elements to paragraphs. A schema says what each element of a format means for the text."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from lxml import etree

from parlata.formats.documents.markup import TAG, DocumentInfo, Markup, Paragraph

Element: TypeAlias = etree._Element
_SERIALISED_TAG = re.compile(r"<!--.*?-->|<\?.*?\?>|<[^>]*+>", re.DOTALL)
_INVISIBLE = "\u200b"  # the tagger reads past it, and it keeps the offsets of the spaces that it replaces
_EXTRA_SPACES = re.compile(r" [ \n]++|\n [ \n]*+")


class Role(Enum):
    BLOCK = auto()  # it starts and ends a paragraph
    LINES = auto()  # a block in which line breaks mean what they do in plain text
    INLINE = auto()
    SPACE = auto()  # inline, with a space on each side
    GAP = auto()  # inline, with a space after it
    BREAK = auto()  # inline, with a line break after it
    JOIN = auto()  # a break inside a word
    PAGE = auto()  # a break that parts no words, but may follow a hyphen
    HYPHEN = auto()
    ASIDE = auto()  # a note, which is read after the paragraph that it interrupts
    SKIP = auto()


class Schema:
    """By default an element is inline."""

    roles: Mapping[str, Role] = {}

    def role(self, element: Element, name: str) -> Role:
        return self.roles.get(name, Role.INLINE)

    def has_text(self, name: str, outer: bool | None) -> bool:
        """Whether the characters that stand directly in an element are read, given that of its parent, if any."""
        return True

    def document(self, element: Element, name: str, outer: DocumentInfo) -> DocumentInfo:
        """The document that a block is or belongs to."""
        return outer

    def details(self, element: Element, name: str, outer: Mapping[str, str]) -> Mapping[str, str]:
        """What holds for the paragraphs in a note, or in a block that is no document."""
        return outer


def by_role(**names: str) -> dict[str, Role]:
    return {name: Role[role.upper()] for role, listed in names.items() for name in listed.split()}


@lru_cache(1024)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def plain_text(element: Element | None) -> str:
    """The children of an element that has no text of its own, such as the parts of a name, are words apart."""
    if element is None:
        return ""
    return " ".join(("" if has_own_text(element) else " ").join(element.itertext()).split())


def has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


class _Open(NamedTuple):
    """An element that the walk is inside."""

    role: Role
    has_text: bool | None
    keeps_lines: bool
    document: DocumentInfo
    details: Mapping[str, str]


class _Stream(NamedTuple):
    """A paragraph, or one of its notes."""

    details: Mapping[str, str] | None  # a note's
    runs: list[tuple[str, int]]  # each with its place in the markup


class Walk:
    """With `keep_markup`, each paragraph has the markup up to its end, and a last one with no text has the rest."""

    def __init__(self, root: Element, schema: Schema, document: DocumentInfo, keep_markup: bool = False) -> None:
        self._root, self._schema = root, schema
        self._open = [_Open(Role.BLOCK, None, False, document, {})]
        serialised = etree.tostring(root, encoding=str) if keep_markup else ""
        self._source = (match[0] for match in _SERIALISED_TAG.finditer(serialised)) if keep_markup else None
        self._flat, self._size, self._tags, self._depths = list[str](), 0, list[str](), list[int]()
        self._streams = [_Stream(None, [])]
        self._reading = [self._streams[0]]  # the last is being added to
        self._line, self._has_sentences, self._is_joining = 0, False, False

    def __iter__(self) -> Iterator[Paragraph]:
        for event, element in etree.iterwalk(self._root, ("start", "end", "comment", "pi")):
            if event == "start":
                yield from self._start(element)
                self._add(element.text, element)
                continue
            if event == "end":
                yield from self._end(element)
            else:
                self._tag()
            self._add(element.tail, element)
        yield from self._paragraph(is_last=True)

    def _start(self, element: Element) -> Iterator[Paragraph]:
        name, outer = local_name(element.tag), self._open[-1]
        role = Role.SKIP if outer.role is Role.SKIP else self._schema.role(element, name)
        _, _, keeps_lines, document, details = outer
        if role in (Role.BLOCK, Role.LINES):
            yield from self._paragraph()
            keeps_lines, document = role is Role.LINES, self._schema.document(element, name, document)
            if document is outer.document:
                details = self._schema.details(element, name, details)
        elif role is Role.ASIDE:
            details = self._schema.details(element, name, details)
            self._streams.append(_Stream(details, []))
            self._reading.append(self._streams[-1])
        elif role in (Role.JOIN, Role.PAGE, Role.SPACE):
            self._break(role)
        elif role is Role.HYPHEN:
            self._read("-")
        self._has_sentences |= name == "s"
        has_text = role is not Role.SKIP and self._schema.has_text(name, outer.has_text)
        self._open.append(_Open(role, has_text, keeps_lines, document, details))
        self._tag()

    def _end(self, element: Element) -> Iterator[Paragraph]:
        role = self._open[-1].role
        if len(element) or element.text is not None:  # or else its one tag is written already
            self._tag()
        if role in (Role.BLOCK, Role.LINES):
            yield from self._paragraph()
        elif role is Role.ASIDE:
            self._reading.pop()
        elif role in (Role.SPACE, Role.GAP, Role.BREAK):
            self._read("\n" if role is Role.BREAK else " ")
        self._open.pop()

    def _tag(self) -> None:
        if self._source:
            tag = next(self._source)
            self._tags.append(tag)
            self._depths.append(-1 if tag[1] == "/" else 0 if tag[1] in "!?" or tag[-2] == "/" else 1)
            self._flat.append(TAG)
            self._size += 1

    def _add(self, text: str | None, element: Element) -> None:
        if not text:
            return
        if self._open[-1].has_text:
            read = text if self._open[-1].keeps_lines else text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
            if self._is_joining:
                read, self._is_joining = read.lstrip().rjust(len(read), _INVISIBLE), read.isspace()
            self._read(read)
            self._line = self._line or element.sourceline or 0
        if self._source:
            self._flat.append(text)
            self._size += len(text)

    def _read(self, text: str) -> None:
        self._reading[-1].runs.append((text, self._size))

    def _break(self, role: Role) -> None:
        """The tagger mends a word that a hyphen and a line break cut in two."""
        runs = self._reading[-1].runs
        text, place = (runs[-1][0].rstrip(), runs[-1][1]) if runs else ("", 0)
        if text.endswith(("-", "¬")) and text[-2:-1].isalpha():
            runs[-1] = text[:-1] + "-", place
            self._read("\n")
        elif role is Role.SPACE:
            self._read(" ")
        elif role is Role.JOIN and runs:
            runs[-1], self._is_joining = (text, place), True

    def _paragraph(self, is_last: bool = False) -> Iterator[Paragraph]:
        """End the paragraph, if it has any text."""
        if len(self._reading) > 1:  # a block inside a note only parts the note
            self._streams.append(_Stream(self._reading[-1].details, []))
            self._reading[-1] = self._streams[-1]
            return
        streams, place = [own for own in self._streams if any(text.strip() for text, _ in own.runs)], self._open[-1]
        if not self._source:
            for details, runs in streams:
                text = _tidied("".join([text for text, _ in runs]))
                yield Paragraph(text, self._line, place.document, place.details if details is None else details)
        elif streams or is_last:
            runs = [run for own in streams for run in (*own.runs, ("\n\n", 0))]
            yield Paragraph("".join([text for text, _ in runs]), self._line, place.document, {}, self._markup(runs))
        self._streams = [_Stream(None, [])]
        self._reading = [self._streams[0]]
        self._line, self._has_sentences, self._is_joining = 0, False, False

    def _markup(self, runs: list[tuple[str, int]]) -> Markup:
        starts, size = [], 0
        for text, place in runs:
            starts.append((size, place))
            size += len(text)
        prefix = f"{self._root.prefix}:" if self._root.prefix else ""
        markup = Markup("".join(self._flat), self._tags, self._depths, starts, prefix, self._has_sentences)
        self._flat, self._size, self._tags, self._depths = [], 0, [], []
        return markup


def _tidied(text: str) -> str:
    """Without the spaces that only laid out the file."""
    text = text.replace(_INVISIBLE, "").strip()
    if "  " in text or "\n" in text:
        text = _EXTRA_SPACES.sub(lambda match: "\n" * min(2, match[0].count("\n")) or " ", text)
    return text
