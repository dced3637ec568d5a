"""The library's messages about a file, as keys of the page's own, which are translated and name no option."""

import re
from typing import Any

# The first pattern that matches what follows the file's name gives the key. Its groups are values for the message.
KEYS = {
    "empty": r"is empty$",
    "formulas": r"Marked (?P<count>[\d,]+) CSV cell",
    "longValues": r"Values of (?P<column>'.*') with over",
    "noColumn": r"has (?:no (?:text )?column|several columns of texts)",
    "notTexts": r"the text is (?:a list or an object|not UTF-8)",
    "columnTaken": r"already has a column (?P<column>'.*'): ",
    "noSheet": r"has no sheet ",
    "lateHeader": r"ends before line ",
    "raggedRow": r"\d+ cells? where the header has (?P<count>\d+)",
    "openQuote": r"a quoted cell does not end",
    "encoding": r"not valid [\w-]+: save the file as UTF-8|mixes [\w-]+ with UTF-8",
    "damaged": r"cannot be read as |is (?:a truncated or )?damaged|not (?:JSON|a GeoJSON|a WhatsApp|CoNLL-U)",
    "badMarkup": r"the (?:XML|HTML) cannot be read|has no cue with times",
    "locked": r"is (?:password-protected|locked by DRM)",
    "scanned": r"has no text layer",
    "noExtra": r"This needs \w+: in Parlata's folder, run (?P<command>.*)",
    "tagged": r"is a tagged corpus|has its words in <w> already",
    "longDocument": r"(?:has|unpacks to) over [\d,]+ (?:characters|bytes)",
    "otherKind": r"is an? [^:]+: unpack it",
    "longText": r"(?:a text of over|longer than) [\d,]+ characters",
    "tooMuchForExcel": r"(?:The output has more|a cell is longer) than xlsx's limit",
}
_PLACE = r"(?:\[(?P<sheet>[^\]]*)\])?(?:, (?:in the text that starts on )?line (?P<line>\d+))?:? "
_TECHNICAL = re.compile(r" \((?:[^()]|\([^()]*\))*\)|[:;,][^:;,]* --[a-z].*")  # an exception, or advice with an option


def for_visitor(message: str, name: str) -> dict[str, Any]:
    """A key, with the sheet and the line if they are known. A message with no key of its own stays in English."""
    place = re.match(f"(?:{re.escape(name)}{_PLACE})?", message)
    assert place
    rest = message[place.end() :]
    for key, pattern in KEYS.items():
        if found := re.match(pattern, rest):
            return {"key": key} | place.groupdict() | found.groupdict()
    return {"key": "other", "text": message[: place.end()] + _TECHNICAL.sub("", rest)}
