"""Parsing XML within bounds: nothing is fetched, and libxml2 limits nesting and the growth of entities."""

import re
from html.entities import html5

from lxml import etree

from parlata.errors import InputError
from parlata.formats.documents.walking import Element
from parlata.formats.files import Input
from parlata.formats.readers.json import DOCUMENT_LIMIT

_DECLARATION = re.compile(r"\A\s*+<\?xml\s[^>]*+>")
# Corpora put together by scripts have bare ampersands, HTML's entities and "a < b". The first two choices are kept.
_LOOSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)|&(?!#\w++;)(?:([\w.:-]{1,40}+);)?|<(?![^\W\d]|[/!])",
    re.DOTALL,
)


def whole_text(source: Input) -> str:
    blocks, size = [], 0
    for block in source.blocks():
        blocks.append(block)
        if (size := size + len(block)) > DOCUMENT_LIMIT:
            raise InputError(f"{source.name} has over {DOCUMENT_LIMIT:,} characters: split it into several files")
    return "".join(blocks)


def parse_xml(data: bytes, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False, collect_ids=False)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (use|try|see) .*|, line \d+, column \d+", "", error.msg).strip().rstrip(".")
        raise InputError(f"{name}, line {error.lineno}: the XML cannot be read ({cause}): mend it there") from error


def parse_loose_xml(text: str, name: str) -> Element:
    """Several elements with no root get one, <corpus>."""
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    declared = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s++([^\s%]+)", text)}

    def mended(match: re.Match[str]) -> str:
        if match[1] in declared or (match[0][0] == "<" and len(match[0]) > 1):
            return match[0]
        if not match[1]:
            return "&amp;" if match[0] == "&" else "&lt;"
        return "".join(f"&#{ord(character)};" for character in html5.get(match[1] + ";", "")) or match[0]

    data = _LOOSE.sub(mended, text).encode()
    try:
        return parse_xml(data, name)
    except InputError as error:
        if getattr(error.__cause__, "code", None) != etree.ErrorTypes.ERR_DOCUMENT_END:
            raise
    return parse_xml(b"<corpus>" + data + b"</corpus>", name)
