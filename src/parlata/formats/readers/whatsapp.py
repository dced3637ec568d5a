"""Reading WhatsApp's chat export."""

import re
from collections.abc import Iterator

from parlata.errors import InputError
from parlata.formats.columns import Row
from parlata.formats.files import Input
from parlata.formats.readers.table import Table

_TIME = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[APap]\.?\s?[Mm]\.?)?"
# iPhones put the time in brackets, and Android a dash after it. WhatsApp's own notices have no author.
MESSAGE = re.compile(rf'\u200e?(?:\[({_TIME})\]|({_TIME}) [-–]) (?:([^:"“\r\n]{{1,80}}):(?: |(?=[\r\n])|\Z))?')
# What WhatsApp writes in an author's name. iPhones put a mark of direction before it.
_NOTICE = re.compile(
    r"\A\u200e[^\n]*+|\u200e?<(?:Media omess[io]|Media omitted|allegato: [^<>]*+|attached: [^<>]*+"
    r"|Questo messaggio è stato modificato|This message was edited)>|\u200e(?:\w++ omess[oa]|\w++ omitted)\Z"
    r"|\A(?:Questo messaggio è stato eliminato|Hai eliminato questo messaggio|This message was deleted"
    r"|You deleted this message)\.?\Z|\A[^\n]{1,200}? \((?:file allegato|file attached)\)"
)


def read_whatsapp(source: Input) -> Table:
    return Table(source.name, ["time", "author", "text", "notice"], _messages(source))


def _messages(source: Input) -> Iterator[tuple[int, Row]]:
    start, opening, lines = 0, None, list[str]()
    for number, line in enumerate(source.lines(), 1):
        if found := MESSAGE.match(line):
            yield from [(start, _row(opening, lines))] if opening else ()
            start, opening, lines = number, found, []
        elif not opening and line.strip():
            raise InputError(f"{source.name}, line {number}: not a WhatsApp message: read the file with --from text")
        lines.append(line[found.end() if found else 0 :].rstrip("\r\n"))
    yield from [(start, _row(opening, lines))] if opening else ()


def _row(opening: re.Match[str], lines: list[str]) -> Row:
    author = opening[3] and opening[3].strip("\u200e\u202a\u202c")  # marks of direction around a phone number
    text = "\n".join(lines).rstrip("\n")
    notices = _NOTICE.findall(text) if author else [text]
    text = (_NOTICE.sub("", text).strip() if author else "") if notices else text
    notice = " ".join(notices).replace("\u200e", "") or None
    return {"time": opening[1] or opening[2], "author": author, "text": text, "notice": notice}
