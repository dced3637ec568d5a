"""Reading the text layer of a PDF. It has only lines, so paragraphs and running heads are inferred from them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, quantiles
from typing import IO, NamedTuple

import pypdfium2

from parlata.errors import InputError
from parlata.formats.documents.markup import DocumentInfo, Paragraph

_FINAL = re.compile(r"[.!?…:][\"'”’»)]{0,3}\Z")
_NUMBER = re.compile(r"\d+|\A[ivxlc]+\Z")
_PAGE_NUMBER = re.compile(r"[\s\-–—]*(?:pag(?:ina|\.)?\s*)?#(?:\s*(?:/|di)\s*#)?[\s\-–—]*")
_NOTE_MARK = re.compile(r"(?<=[a-zà-ù]{2})\d{1,3}\b|(?<=[a-zà-ù][.,;:!?»”])\d{1,3}\b")
_LINE = re.compile(r"\S[^\r\n\ufffe\x02]*[\ufffe\x02]?")  # PDFium puts one of those two for a hyphen that ends a line
_WIDE_GAP = 1.25  # times the usual distance between lines
_LEAST_REPEATS = 3  # of a running head


class PrintedLine(NamedTuple):
    text: str
    page: int
    left: float
    width: float
    bottom: float


def read_pdf(file: IO[bytes], name: str) -> Iterator[Paragraph]:
    try:
        with pypdfium2.PdfDocument(file) as pdf:
            found = pdf.get_metadata_dict(skip_empty=True)
            pages = [list(_lines(page, number)) for number, page in enumerate(pdf, 1)]
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name} is damaged, password-protected or not a PDF: save it again") from error
    document = DocumentInfo({key.lower(): found[key] for key in ("Title", "Author") if key in found})
    lines = list(_without_running_heads(pages))
    width = quantiles([0, 0, *(line.width for line in lines)], n=5, method="inclusive")[-1]
    leading = median([above.bottom - below.bottom for above, below in pairwise(lines)] or [0])
    pieces, page = list[str](), 0
    for line, following in pairwise([*lines, None]):
        assert line
        page = page or line.page
        pieces += line.text, "\n" if line.text.endswith("-") else " "
        if not following or _ends_paragraph(line, following, width, leading):
            yield Paragraph("".join(pieces[:-1]), 0, document, {"page": page})
            pieces, page = [], 0


def _ends_paragraph(line: PrintedLine, following: PrintedLine, width: float, leading: float) -> bool:
    """A line does if the next one's first word would have fitted on it, or if the next is set apart or indented."""
    letter = following.width / len(following.text)
    if following.text[0].islower() or line.text.endswith("-"):
        return False
    if line.width + letter * (len(following.text.split()[0]) + 6) < width:
        return True
    is_apart = line.page == following.page and line.bottom - following.bottom > _WIDE_GAP * leading
    return is_apart or (following.left > line.left + letter and bool(_FINAL.search(line.text)))


def _lines(page: pypdfium2.PdfPage, number: int) -> Iterator[PrintedLine]:
    """Without the raised numbers that refer to notes."""
    layer = page.get_textpage()
    text, last = layer.get_text_range(), layer.count_chars() - 1

    def box(place: int) -> tuple[float, float, float, float]:
        return layer.get_charbox(min(place, last), loose=True)

    def unless_raised(mark: re.Match[str]) -> str:
        (_, bottom, _, top), own = box(mark.start() - 1), box(mark.start())
        return "\0" * len(mark[0]) if own[1] > bottom + (top - bottom) / 5 else mark[0]

    for match in _LINE.finditer(_NOTE_MARK.sub(unless_raised, text)):
        if own := re.sub("[\ufffe\x02]", "-", match[0]).replace("\0", "").strip():
            left, bottom, _, _ = box(match.start())
            yield PrintedLine(own, number, left, box(match.start() + len(match[0].rstrip()) - 1)[2] - left, bottom)
    page.close()


def _without_running_heads(pages: list[list[PrintedLine]]) -> Iterator[PrintedLine]:
    """The lines, less page numbers and what recurs, but for its numbers, at the edges of many pages."""

    def edges(lines: list[PrintedLine]) -> dict[int, str]:
        places = {0, 1, len(lines) - 2, len(lines) - 1} & set(range(len(lines)))
        return {place: _NUMBER.sub("#", lines[place].text.lower()) for place in places}

    repeats = Counter(key for lines in pages for key in set(edges(lines).values()))
    least = max(_LEAST_REPEATS, len(pages) / 3)
    for lines in pages:
        heads = {place for place, key in edges(lines).items() if repeats[key] >= least or _PAGE_NUMBER.fullmatch(key)}
        yield from (line for place, line in enumerate(lines) if place not in heads)
