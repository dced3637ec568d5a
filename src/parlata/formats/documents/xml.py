"""Reading TEI, and any other XML."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from lxml import etree

from parlata.errors import InputError
from parlata.formats.columns import column_key, listed
from parlata.formats.documents.markup import TAG, DocumentInfo, Paragraph
from parlata.formats.documents.packages import OpenDocument
from parlata.formats.documents.parsing import parse_loose_xml, whole_text
from parlata.formats.documents.walking import (
    Element,
    Role,
    Schema,
    Walk,
    by_role,
    has_own_text,
    local_name,
    plain_text,
)
from parlata.formats.files import Input

_FLAT_OPENDOCUMENT = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}document"
_DOCUMENTS = {"tei", "tei.2", "teicorpus", "corpus", "doc", "document", "documento"}
_TEXTS = {"text", "testo", "body", "content", "contenuto", "description"}
_PARAGRAPHS = {"p", "head", "ab", "u", "speaker", "para"}  # whatever stands in one is inline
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
    block=" ".join(_PARAGRAPHS) + " div lg sp list item table row cell front back group opener closer",
    space="l lb cb gap space caesura pause vocal kinesic incident",
    page="pb",
    aside="note stage figure",
    skip="teiHeader facsimile sourceDoc standOff fw del wit witDetail index spanGrp figDesc desc script style",
    inline="hi emph foreign milestone anchor w pc c",
    **{"break": "br s"},
)
_WHOLE_WORDS = {"w", "forename", "surname", "roleName", "nameLink", "addName", "name", "persName", "quote", "bibl"}
_LAST_CHOICES = {"sic", "reg", "expan", "rdg"}  # the corrected, else the original spelling is read, and the lemma
_LONGEST_FIELD = 300  # characters, past which a sibling of a record's text is text too
_UNSPOKEN = {"note", "stage", "figure", "speaker"}


class Tei(Schema):
    """An element that TEI does not name is inline among text, and otherwise a block.

    In a record such as <libro><autore>…</autore><testo>…</testo></libro>, the siblings of the text are its metadata.
    With a `column`, only the elements of that name are read.
    """

    def __init__(self, root: Element, file: str, column: str | None) -> None:
        self._texts, self._is_named = {column_key(column)} if column else _TEXTS, bool(column)
        tags = dict.fromkeys(element.tag for element in root.iter(etree.Element))
        self._text_tags = [tag for tag in tags if column_key(local_name(tag)) in self._texts]
        if column and not self._text_tags:
            names = listed(list(map(local_name, tags)))
            raise InputError(f"{file} has no element {column!r}: its elements are {names}; name one with --column")
        parents = (text.getparent() for text in root.iter(self._text_tags)) if self._text_tags else ()
        self._record_tags = {parent.tag for parent in parents if parent is not None}
        self._fields, self._is_mixed = lru_cache(256)(self._record_fields), lru_cache(256)(self._has_text_around)

    def role(self, element: Element, name: str) -> Role:
        parent = element.getparent()
        if parent is None or name.lower() in _DOCUMENTS or element.tag in self._text_tags:
            return Role.LINES
        if name in self._fields(parent) or not _is_chosen(element, parent):
            return Role.SKIP
        if element.get("break") == "no":
            return Role.JOIN
        if name in _WHOLE_WORDS and _touches_a_word(element) and self._is_mixed(parent):
            return Role.GAP
        if name == "s" and element.find(".//*[@pos][@type]") is not None:  # Parlata's own, which kept the spaces
            return Role.INLINE
        if name in _ROLES:
            return _ROLES[name]
        return Role.INLINE if not (len(element) or element.text) or self._is_mixed(parent) else Role.BLOCK

    def has_text(self, name: str, outer: bool | None) -> bool:
        return bool(outer) or not self._is_named or column_key(name) in self._texts

    def document(self, element: Element, name: str, outer: DocumentInfo) -> DocumentInfo:
        parent, header = element.getparent(), next(element.iterchildren("{*}teiHeader"), None)
        fields = self._fields(element) | _described(header)
        is_top = parent is None or (parent.getparent() is None and name not in _ROLES and bool(element.attrib))
        if not (fields or is_top or name.lower() in _DOCUMENTS or (name.lower() in _TEXTS and element.attrib)):
            return outer
        inherited = {key: value for key, value in outer.metadata.items() if header is None or key not in _HEADER}
        own = _attributes(element)
        identifier = own.pop("id", None) or fields.pop("id", None) or outer.id
        own = {key if inherited.get(key, value) == value else f"{name}_{key}": value for key, value in own.items()}
        return DocumentInfo({**inherited, **own, **fields}, identifier)

    def details(self, element: Element, name: str, outer: Mapping[str, str]) -> Mapping[str, str]:
        """A numbered division also gives its number under its type, as act=1, which those inside it keep."""
        if not (element.attrib or name in _UNSPOKEN):
            return outer
        details = {key: value for key, value in outer.items() if not key.startswith(f"{name}_")}
        if name in _UNSPOKEN:
            details = {key: value for key, value in details.items() if not key.endswith("_who")} | {"element": name}
        details |= {f"{name}_{key}": value for key, value in _attributes(element).items() if key != "id"}
        kind, number = details.get(f"{name}_type"), details.get(f"{name}_n")
        return details | ({kind: number} if name.startswith("div") and kind and number else {})

    def _record_fields(self, element: Element) -> dict[str, str]:
        if element.tag not in self._record_tags or self._is_mixed(element):
            return {}
        fields, texts = defaultdict[str, list[str]](list), set[str]()
        for child in element.iterchildren(etree.Element):
            name = local_name(child.tag)
            is_block = name in _ROLES or next(child.iter("{*}p", *self._text_tags), None) is not None
            if is_block or (len(value := plain_text(child)) > _LONGEST_FIELD and not self._is_named):
                texts.add(name)
            else:
                fields[name].append(value)
        return {name: "; ".join(values) for name, values in fields.items() if name not in texts}

    def _has_text_around(self, element: Element) -> bool:
        """Whether text stands directly in an element, or in the inline ones that it is in."""
        name, parent = local_name(element.tag), element.getparent()
        if name in _PARAGRAPHS or _ROLES.get(name) in (Role.SPACE, Role.BREAK, Role.INLINE) or has_own_text(element):
            return True
        return parent is not None and name not in _ROLES and self._is_mixed(parent)


def _is_chosen(element: Element, parent: Element) -> bool:
    """Of the alternatives in a <choice> or a critical apparatus, one is read."""
    if local_name(parent.tag) not in ("choice", "app"):
        return True
    choices = (child for child in parent.iterchildren(etree.Element) if local_name(child.tag) not in ("note", "wit"))
    return local_name(element.tag) == "note" or element is min(
        choices, key=lambda child: local_name(child.tag) in _LAST_CHOICES, default=None
    )


def _touches_a_word(element: Element) -> bool:
    """Tokenised corpora leave out the spaces between their words, and many editions those between parts of a name."""
    following = element.getnext()
    if element.tail or following is None or element.get("join") or element.get("part"):
        return False
    return isinstance(following.tag, str) and local_name(following.tag) in _WHOLE_WORDS


def _attributes(element: Element) -> dict[str, str]:
    return {name: value for key, value in element.items() if (name := local_name(key)) not in _PRESENTATION}


def _described(header: Element | None) -> dict[str, str]:
    """The fields of a teiHeader. A text may have several authors."""
    fields = {}
    for name, paths in _HEADER.items():
        elements = (own for path in paths for own in header.iterfind(path)) if header is not None else ()
        if values := list(filter(None, (plain_text(own) or own.get("when") for own in elements))):
            fields[name] = "; ".join(values) if name == "author" else values[0]
    return fields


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
    schema = OpenDocument() if root.tag == _FLAT_OPENDOCUMENT else Tei(root, source.name, column)
    for paragraph in Walk(root, schema, DocumentInfo(), keep_markup):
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
