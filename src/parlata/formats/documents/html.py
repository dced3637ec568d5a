"""Reading HTML."""

from collections.abc import Iterator

from lxml import etree

from parlata.errors import InputError
from parlata.formats.documents.markup import Document, Paragraph
from parlata.formats.documents.walking import Element, Role, Vocabulary, Walk, by_role, plain_text

_META = {
    "author": "author",
    "dc.creator": "author",
    "date": "date",
    "dc.date": "date",
    "article:published_time": "date",
}


class Html(Vocabulary):
    roles = by_role(
        block="html body p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd table tr td th caption blockquote hr address center "
        "section article main header footer aside figure figcaption form fieldset legend details summary",
        lines="pre",
        space="img input button label",
        skip="head title script style template noscript nav svg math select textarea iframe object rt rp",
        **{"break": "br"},
    )

    def role(self, element: Element, name: str) -> Role:
        is_note_mark = name in ("a", "sup") and element.find("sup" if name == "a" else "a") is not None
        is_note_mark = (is_note_mark and len(plain_text(element)) < 8) or (name == "a" and _is_note_link(element))
        if is_note_mark or element.get("hidden") is not None:
            return Role.SKIP
        return super().role(element, name)


def _is_note_link(link: Element) -> bool:
    kinds = " ".join(link.get(name, "") for name in ("epub:type", "role", "class"))
    return any(kind in kinds for kind in ("noteref", "backlink", "footnote-back"))


def read_html(text: str, name: str, document: Document | None = None) -> Iterator[Paragraph]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if failures := parser.error_log.filter_from_fatals():  # it stopped there, and the rest would be lost
        cause = failures[0].message.partition(",")[0].strip()
        raise InputError(f"{name}, line {failures[0].line}: the HTML cannot be read ({cause}): mend it there")
    if root is not None:
        yield from Walk(root, Html(), document or Document(_metadata(root)))


def _metadata(root: Element) -> dict[str, str]:
    metas = ((meta.get("name") or meta.get("property") or "", meta.get("content")) for meta in root.iter("meta"))
    found = {_META[name.lower()]: value for name, value in metas if name.lower() in _META}
    return {name: value for name, value in {"title": plain_text(root.find("head/title")), **found}.items() if value}
