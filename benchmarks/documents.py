"""Paragraphs as the least that makes a document of each format."""

import textwrap
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

FORMATS = ("xml", "html", "srt", "docx", "odt", "epub", "pdf")
PAGE_LINES = 50


def write(form: str, texts: Iterator[str], file: BinaryIO) -> None:
    if form == "pdf":
        _write_pdf((line for text in texts for line in textwrap.wrap(text, 90)), file)
    elif form == "srt":
        for number, cue in enumerate(cue for text in texts for cue in textwrap.wrap(text, 70)):
            times = (f"{time // 3600:02}:{time // 60 % 60:02}:{time % 60:02},000" for time in (number, number + 1))
            file.write(f"{number + 1}\n{' --> '.join(times)}\n{textwrap.fill(cue, 40)}\n\n".encode())
    else:
        template = "<p><r><t>{}</t></r></p>\n" if form == "docx" else "<p>{}</p>\n"
        body = "".join(template.format(escape(text, quote=False)) for text in texts)
        _write_markup(form, body, file)


def _write_markup(form: str, body: str, file: BinaryIO) -> None:
    page = f"<html><body>{body}</body></html>"
    if form in ("xml", "html"):
        file.write((page if form == "html" else f'<doc autore="Anonimo">{body}</doc>').encode())
        return
    parts = {
        "docx": {"_rels/.rels": "<Relationships/>", "word/document.xml": page},
        "odt": {"META-INF/manifest.xml": "<manifest/>", "content.xml": page},
        "epub": {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
            "a.xhtml": page,
        },
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in parts[form].items():
            archive.writestr(name, content)


def _write_pdf(lines: Iterator[str], file: BinaryIO) -> None:
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.use14corefonts": True, "text.parse_math": False}), PdfPages(file) as book:
        while page := "\n".join(islice(lines, PAGE_LINES)):
            text = page.encode("cp1252", "replace").decode("cp1252")
            (figure := Figure((8.3, 11.7))).text(0.05, 0.95, text, va="top")
            book.savefig(figure)
