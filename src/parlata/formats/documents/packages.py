"""Reading the documents that are zip archives of XML: Word, OpenDocument and EPUB."""

import posixpath
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import IO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from parlata.errors import InputError
from parlata.formats.documents.html import read_html
from parlata.formats.documents.markup import DocumentInfo, Paragraph
from parlata.formats.documents.parsing import parse_xml
from parlata.formats.documents.walking import Element, Role, Schema, Walk, by_role, local_name, plain_text
from parlata.formats.readers.json import DOCUMENT_LIMIT
from parlata.text.decoding import decode

_DUBLIN_CORE = {"title": "title", "author": "creator", "date": "date"}


class WordProcessingMl(Schema):
    """Tracked changes are read as accepted."""

    roles = by_role(
        block="p",
        space="tab ptab",
        hyphen="noBreakHyphen",
        aside="txbxContent",
        skip="pPr rPr del moveFrom Fallback rt oMath",
        **{"break": "br cr"},
    )

    def has_text(self, name: str, outer: bool | None) -> bool:
        return name == "t"


class OpenDocument(Schema):
    roles = by_role(
        block="p h",
        space="s tab",
        aside="note frame custom-shape",
        skip="note-citation annotation tracked-changes automatic-styles scripts title desc binary-data ruby-text "
        "meta settings styles master-styles",
        **{"break": "line-break"},
    )

    def role(self, element: Element, name: str) -> Role:
        # The title of a drawing is no text, unlike the field that shows the document's.
        return Role.INLINE if name == "title" and element.prefix == "text" else super().role(element, name)


class Package:
    """An archive that unpacks no more than DOCUMENT_LIMIT bytes in all."""

    def __init__(self, file: IO[bytes], name: str, kind: str) -> None:
        self._name, self._left = name, DOCUMENT_LIMIT
        self._damaged = InputError(f"{name} is damaged, password-protected or not {kind}: save it again")
        try:
            self._archive = ZipFile(file)
        except (BadZipFile, ValueError, NotImplementedError) as error:
            raise self._damaged from error
        self.parts = set(self._archive.namelist())

    def read(self, part: str) -> bytes:
        try:
            self._left -= (size := self._archive.getinfo(part).file_size)
            if self._left < 0:
                raise InputError(f"{self._name} unpacks to over {DOCUMENT_LIMIT:,} bytes of text: split it")
            with self._archive.open(part) as file:
                return file.read(size + 1)
        except (KeyError, BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise self._damaged from error

    def tree(self, part: str) -> Element:
        return parse_xml(self.read(part), f"{self._name}[{part}]")

    def document(self, part: str, *fields: str) -> DocumentInfo:
        """From the Dublin Core in one of its parts."""
        if part not in self.parts:
            return DocumentInfo()
        root = self.tree(part)
        values = {name: plain_text(root.find(f".//{{*}}{_DUBLIN_CORE[name]}")) for name in fields}
        return DocumentInfo({name: value for name, value in values.items() if value})


def read_docx(file: IO[bytes], name: str) -> Iterator[Paragraph]:
    """The body, and then the notes. Page headers and comments are left out."""
    package = Package(file, name, "a Word document")
    document = package.document("docProps/core.xml", "title", "author")
    links = package.tree("_rels/.rels").iterfind("{*}Relationship")
    bodies = [link.get("Target", "").lstrip("/") for link in links if link.get("Type", "").endswith("/officeDocument")]
    body = next((part for part in bodies if part.startswith("word/")), "word/document.xml")
    for part in body, *(part for part in ("word/footnotes.xml", "word/endnotes.xml") if part in package.parts):
        yield from Walk(package.tree(part), WordProcessingMl(), document)


def read_odt(file: IO[bytes], name: str) -> Iterator[Paragraph]:
    package = Package(file, name, "an OpenDocument text")
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise InputError(f"{name} is password-protected: save it without its password")
    yield from Walk(package.tree("content.xml"), OpenDocument(), package.document("meta.xml", "title", "author"))


def read_epub(file: IO[bytes], name: str) -> Iterator[Paragraph]:
    """The chapters, in reading order."""
    package = Package(file, name, "an EPUB book")
    contents = package.tree("META-INF/container.xml").xpath("string(//*[local-name()='rootfile']/@full-path)")
    root, document = package.tree(contents), package.document(contents, *_DUBLIN_CORE)
    items = {item.get("id"): item.get("href", "") for item in root.iter("{*}item")}
    locks = package.tree("META-INF/encryption.xml").iter("{*}*") if "META-INF/encryption.xml" in package.parts else ()
    locked = {unquote(lock.get("URI", "")) for lock in locks if local_name(lock.tag) == "CipherReference"}
    for number, chapter in enumerate(root.iter("{*}itemref"), 1):
        link = unquote(items.get(chapter.get("idref"), ""))
        part = posixpath.normpath(posixpath.join(posixpath.dirname(contents), link))
        if part in locked:
            raise InputError(f"{name} is locked by DRM, and cannot be read")
        text = "".join(decode(BytesIO(package.read(part)), f"{name}[{part}]"))
        for paragraph in read_html(text, f"{name}[{part}]", document):
            yield paragraph._replace(details={"section": number})
