"""Reading TEI, and any other XML."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from lxml import etree

from parlata.errors import InputError
from parlata.formats.columns import column_key
from parlata.formats.documents.markup import TAG, Document, Paragraph
from parlata.formats.documents.parsing import parse_loose_xml, whole_text
from parlata.formats.documents.walking import Element, Role, Vocabulary, Walk, by_role, local_name, plain_text
from parlata.formats.files import Input

_DOCUMENTS = {"tei", "tei.2", "teicorpus", "corpus", "doc", "document", "documento"}
_TEXTS = {"text", "testo", "body", "content", "contenuto"}
_PARAGRAPHS = {"p", "head", "ab", "u", "item", "cell", "speaker", "para"}  # whatever stands in one is inline
_PRESENTATION = {"rend", "rendition", "style", "class", "space", "facs", "schemaLocation", "noNamespaceSchemaLocation"}
_HEADER = {  # where a teiHeader has each field, the best place first
    "title": ["{*}fileDesc/{*}titleStmt/{*}title"],
    "author": ["{*}fileDesc/{*}titleStmt/{*}author"],
    "date": [
        "{*}profileDesc/{*}creation/{*}date",
        ".//{*}bibl[@type='firstEdition']/{*}date",
        ".//{*}sourceDesc//{*}date",
    ],
}
_ROLES = by_role(
    block=" ".join(_PARAGRAPHS) + " div lg sp list table row front back group opener closer",
    space="l lb cb gap space",
    aside="note stage figure",
    skip="teiHeader facsimile sourceDoc standOff fw del rdg figDesc desc script style",
    inline="hi emph foreign pb milestone anchor w pc c",
    **{"break": "br s"},
)
_UNCHOSEN = {"sic", "reg", "expan"}  # in a <choice>, the corrected and otherwise the original spelling is read


class Tei(Vocabulary):
    """An element that TEI does not name is inline among text, and otherwise a block.

    In a record such as <libro><autore>…</autore><testo>…</testo></libro>, the siblings of the text are its metadata.
    """

    def __init__(self, column: str | None) -> None:
        self._texts = {column_key(column)} if column else _TEXTS
        self._fields, self._is_mixed = lru_cache(256)(self._record_fields), lru_cache(256)(self._has_text_around)

    def role(self, element: Element, name: str) -> Role:
        parent = element.getparent()
        if parent is None or name.lower() in _DOCUMENTS or column_key(name) in self._texts:
            return Role.LINES
        if element.get("break") == "no":
            return Role.JOIN
        if name == "w" and _needs_space(element):
            return Role.SPACE
        if name == "s" and element.find(".//*[@pos][@type]") is not None:  # Parlata's own, which kept the spaces
            return Role.INLINE
        if name in _ROLES:
            return _ROLES[name]
        if name in self._fields(parent) or (name in _UNCHOSEN and local_name(parent.tag) == "choice"):
            return Role.SKIP
        return Role.INLINE if not (len(element) or element.text) or self._is_mixed(parent) else Role.BLOCK

    def document(self, element: Element, name: str, outer: Document) -> Document:
        parent, fields = element.getparent(), self._fields(element) | _header(element)
        is_top = parent is None or (parent.getparent() is None and name not in _ROLES and bool(element.attrib))
        if not (fields or is_top or name.lower() in _DOCUMENTS or (name.lower() in _TEXTS and element.attrib)):
            return outer
        own = _attributes(element)
        identifier = own.pop("id", None) or fields.pop("id", None) or outer.id
        own = {key if outer.metadata.get(key, value) == value else f"{name}_{key}": value for key, value in own.items()}
        return Document({**outer.metadata, **own, **fields}, identifier)

    def details(self, element: Element, name: str) -> Mapping[str, str]:
        return {f"{name}_{key}": value for key, value in _attributes(element).items() if key != "id"}

    def _record_fields(self, element: Element) -> dict[str, str]:
        children = [(local_name(child.tag), child) for child in element.iterchildren(etree.Element)]
        counts = Counter(name for name, _ in children)
        if self._texts.isdisjoint(map(column_key, counts)) or self._is_mixed(element):
            return {}
        others = ((name, child) for name, child in children if column_key(name) not in self._texts)
        return {n: plain_text(child) for n, child in others if counts[n] == 1 and not len(child) and n not in _ROLES}

    def _has_text_around(self, element: Element) -> bool:
        """Whether text stands directly in an element, or in the inline ones that it is in."""
        name, parent = local_name(element.tag), element.getparent()
        if name in _PARAGRAPHS or _ROLES.get(name) in (Role.SPACE, Role.BREAK, Role.INLINE):
            return True
        if any(text and not text.isspace() for text in (element.text, *(child.tail for child in element))):
            return True
        return parent is not None and name not in _ROLES and self._is_mixed(parent)


def _needs_space(word: Element) -> bool:
    """Tokenised corpora leave out the spaces between their words."""
    following = word.getnext()
    touches = not word.tail and following is not None and following.tag == word.tag
    return touches and not (word.get("join") or word.get("part"))


def _attributes(element: Element) -> dict[str, str]:
    return {name: value for key, value in element.items() if (name := local_name(key)) not in _PRESENTATION}


def _header(element: Element) -> dict[str, str]:
    header = next(element.iterchildren("{*}teiHeader"), None)
    if header is None:
        return {}
    found = {
        name: [plain_text(own) or own.get("when") for path in paths for own in header.iterfind(path)]
        for name, paths in _HEADER.items()
    }
    return {name: value for name, values in found.items() if (value := next(filter(None, values), None))}


def read_xml(source: Input, column: str | None, keep_markup: bool = False, alone: bool = False) -> Iterator[Paragraph]:
    """`alone`: no other file goes to the same output."""
    text = whole_text(source)
    if not text.strip():
        return
    root = parse_loose_xml(text, source.name)
    del text
    if keep_markup and next(root.iter("{*}w"), None) is not None:
        raise InputError(f"{source.name} has its words in <w> already: tag it to another format, or take those out")
    before, after = _surroundings(root) if keep_markup and alone else ("", "")
    for paragraph in Walk(root, Tei(column), Document(), keep_markup):
        if markup := paragraph.markup:  # the last has no text
            tags = [before + markup.tags[0], *markup.tags[1:]] if before else markup.tags
            markup, before = markup._replace(tags=tags, is_whole=alone), ""
            if not paragraph.text:
                markup = markup._replace(flat=markup.flat + TAG, tags=[*tags, after + "\n"], depths=[*markup.depths, 0])
            paragraph = paragraph._replace(markup=markup)
        yield paragraph


def _surroundings(root: Element) -> tuple[str, str]:
    """The doctype, comments and instructions before the root, and those after it."""
    whole, own = etree.tostring(root.getroottree(), encoding=str), etree.tostring(root, encoding=str)
    after = "".join(etree.tostring(sibling, encoding=str) for sibling in root.itersiblings())
    return whole[: len(whole) - len(own) - len(after)], after
