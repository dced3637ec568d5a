"""Reading HTML."""

import re
from collections.abc import Iterator

from lxml import etree

from parlata.errors import InputError
from parlata.formats.documents.markup import DocumentInfo, Paragraph
from parlata.formats.documents.walking import Element, Role, Schema, Walk, by_role, plain_text

# Word hides its bullets with mso-list.
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden|mso-list:\s*ignore", re.IGNORECASE)
_BLOCK = re.compile(r"display:\s*block", re.IGNORECASE)
_NOTE_KIND, _NOTE_MARK = re.compile("noteref|backlink|footnote-back"), re.compile(r"\d{1,4}|\[ ?\w{1,4} ?\]|\*+")
_WORD_END = re.compile(r"(?:[^\W\d]{3}|\D[.,;:!?»”])\Z")  # not a unit, as in km²
_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)  # a browser reads on, and libxml2 does not
_META = {
    "author": "author",
    "dc.creator": "author",
    "date": "date",
    "dc.date": "date",
    "article:published_time": "date",
}


class Html(Schema):
    roles = by_role(
        block="html body p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd table tr td th caption blockquote hr address center "
        "section article main header footer aside figure figcaption form fieldset legend details summary",
        lines="pre",
        space="img input button label",
        skip="head title script style template noscript nav svg math select textarea "
        "iframe object video audio canvas rt rp",
        **{"break": "br"},
    )

    def role(self, element: Element, name: str) -> Role:
        style = element.get("style", "")
        if (
            _HIDDEN.search(style)
            or element.get("hidden") is not None
            or (name in ("a", "sup") and _marks_note(element))
        ):
            return Role.SKIP
        return self.roles.get(name, Role.BLOCK if _BLOCK.search(style) else Role.INLINE)


def _marks_note(element: Element) -> bool:
    """A link or raised number is a note's mark if it says so, is both, is in brackets, or is stuck to a word."""
    if _NOTE_KIND.search(" ".join(element.get(name, "") for name in ("epub:type", "role", "class"))):
        return True
    text, previous = plain_text(element), element.getprevious()
    if not _NOTE_MARK.fullmatch(text):
        return False
    before = (element.getparent().text if previous is None else previous.tail or plain_text(previous)) or ""
    return (
        text[0] == "["
        or next(element.iterdescendants("a", "sup"), None) is not None
        or bool(_WORD_END.search(before[-3:]))
    )


def read_html(text: str, name: str, document: DocumentInfo | None = None) -> Iterator[Paragraph]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    root = etree.fromstring(_END.sub("", text).encode(), parser) if text.strip() else None
    if failures := parser.error_log.filter_from_fatals():  # it stopped there, and the rest would be lost
        cause = failures[0].message.partition(",")[0].strip()
        raise InputError(f"{name}, line {failures[0].line}: the HTML cannot be read ({cause}): mend it there")
    if root is not None:
        yield from Walk(root, Html(), document or DocumentInfo(_metadata(root)))


def _metadata(root: Element) -> dict[str, str]:
    metas = ((meta.get("name") or meta.get("property") or "", meta.get("content")) for meta in root.iter("meta"))
    found = {_META[name.lower()]: value for name, value in metas if name.lower() in _META}
    return {name: value for name, value in {"title": plain_text(root.find("head/title")), **found}.items() if value}
