"""Reading documents as paragraphs, with their markup kept out of the words. Each reader is imported when needed."""

from collections.abc import Iterator
from importlib.util import find_spec

from parlata.errors import InputError, require
from parlata.formats.documents.markup import Paragraph
from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions, Table
from parlata.progress import note


def read_paragraphs(source: Input, form: str, options: ReadOptions) -> Iterator[Paragraph]:
    paragraph = None
    for paragraph in _paragraphs(source, form, options):
        yield paragraph
    if paragraph is None and form != "pdf":
        note(f"{source.name} has no text" + " between its tags: attributes are read only as metadata" * (form == "xml"))


def _paragraphs(source: Input, form: str, options: ReadOptions) -> Iterator[Paragraph]:
    if form == "xml":
        from parlata.formats.documents.xml import read_xml

        yield from read_xml(source, options.column)
    elif form == "html":
        from parlata.formats.documents.html import read_html
        from parlata.formats.documents.parsing import whole_text

        yield from read_html(whole_text(source), source.name)
    elif form == "subtitles":
        from parlata.formats.documents.subtitles import read_subtitles

        yield from read_subtitles(source)
    elif form == "pdf":
        yield from _pdf_paragraphs(source, any(map(source.path.is_relative_to, options.folders)))
    else:
        from parlata.formats.documents.packages import read_docx, read_epub, read_odt

        with source.seekable() as file:
            yield from {"docx": read_docx, "odt": read_odt, "epub": read_epub}[form](file, source.name)


def _pdf_paragraphs(source: Input, is_in_folder: bool) -> list[Paragraph]:
    """One that cannot give any text does not stop the reading of its folder."""
    if is_in_folder and not find_spec("pypdfium2"):
        note(f"{source.name}: left out, as PDF needs pip install '.[documents]'")
        return []
    require("documents", "pypdfium2")
    from parlata.formats.documents.pdf import read_pdf

    with source.seekable() as file:
        paragraphs = list(read_pdf(file, source.name))
    if not paragraphs:
        message = f"{source.name} has no text layer, only pictures of its pages: run OCR on it first"
        if not is_in_folder:
            raise InputError(message)
        note(message)
    return paragraphs


def paragraph_table(source: Input, form: str, options: ReadOptions) -> Table:
    """A document for the commands that read rows."""
    rows = (
        (paragraph.line or number, {**paragraph.document.metadata, **paragraph.details, "text": paragraph.text})
        for number, paragraph in enumerate(read_paragraphs(source, form, options), 1)
    )
    return Table(source.name, ["text"], rows, ragged=True)
