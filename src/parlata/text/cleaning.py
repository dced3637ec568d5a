"""Text as it is pasted: entities, HTML tags, invisible characters and words broken at a line's end.

A block's tag, such as <p> or <br>, ends a sentence. A broken compound, such as Emilia-Romagna, keeps its hyphen.
"""

import html
import re
from typing import NamedTuple

import numpy as np

_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|tr|td|th|table|tbody|thead|blockquote|hr|title|body|head|html|section|article"
_INLINES = "a|b|i|u|em|strong|span|font|img|sup|sub|small|big|code|pre|mark|cite|abbr|del|ins|wbr"
_SPACE = (
    r"[ \t]{0,40}+(?:\r?\n[ \t]{0,80}+)?+"  # no match spans a blank line or a NUL, so texts can be cleaned together
)
_VALUE = r"""(?:"[^"<>\n\0]{0,2000}+"|'[^'<>\n\0]{0,2000}+'|[^\s"'<>\0]{1,2000}+)"""
_ATTRIBUTES = rf"(?:(?=\s){_SPACE}[\w:-]{{1,40}}+={_VALUE}){{0,40}}+{_SPACE}/?>"
_INVISIBLE = r"\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_BREAK = r"[ \t]{0,9}+(?:\r\n?|\n)[ \t]{0,40}+"
# Opening with one set of characters lets the search skip quickly to them.
_PASTED = re.compile(
    rf"""[&<\-\u2010\u200d{_INVISIBLE}](?:
        (?<=&)(?P<entity>(?:amp;)?(?:[a-zA-Z]{{2,8}}\d{{0,2}}|\#\d{{2,7}}|\#[xX][0-9a-fA-F]{{2,6}});)
      | (?<=<)/?(?i:(?P<block>{_BLOCKS})|{_INLINES}){_ATTRIBUTES}
      | (?<=[a-zà-ù][-\u2010\u00ad])(?P<broken>{_BREAK})(?=[a-zà-ù])
      | (?<=[A-ZÀ-Ù]{{2}}[-\u2010\u00ad])(?P<capitals>{_BREAK})(?=[A-ZÀ-Ù]{{2}})
      | (?<=[a-zà-ù]-)(?P<compound>{_BREAK})(?=[A-Z][a-z])
      | (?<=[a-zA-Zà-ù.,\s]\u200d)  # between emoji it is part of the picture
      | (?<=[{_INVISIBLE}])[{_INVISIBLE}]*+
    )""",
    re.VERBOSE,
)


class CleanText(NamedTuple):
    """A text as its reader sees it, and the way back to the original.

    Each edit has a row in `edits`: where its replacement starts and ends in `text`, and its span in the original.
    """

    text: str
    edits: np.ndarray | None = None

    def clean_places(self, places: np.ndarray) -> np.ndarray:
        """Where characters of the original, which no edit touched, stand in `text`."""
        if self.edits is None:
            return places
        _, end, _, old_end = self.edits[self.edits[:, 3].searchsorted(places, "right") - 1].T
        return places - old_end + end

    def original_starts(self, starts: np.ndarray) -> np.ndarray:
        if self.edits is None:
            return starts
        start, end, old_start, old_end = self.edits[self.edits[:, 0].searchsorted(starts, "right") - 1].T
        return np.where((starts == start) & (start < end), old_start, np.maximum(old_start, old_end + starts - end))

    def original_ends(self, ends: np.ndarray) -> np.ndarray:
        if self.edits is None:
            return ends
        _, end, _, old_end = self.edits[np.maximum(self.edits[:, 0].searchsorted(ends) - 1, 0)].T
        return old_end + np.maximum(ends - end, 0)


def clean(text: str, lines: bool = False) -> CleanText:
    """With `lines`, the text keeps exactly the lines that it has."""
    pieces: list[str] = []
    edits, done, size = [(0, 0, 0, 0)], 0, 0
    for match in _PASTED.finditer(text):
        if (new := _replacement(match, lines)) != match[0]:
            pieces += text[done : match.start()], new
            size += match.start() - done + len(new)
            edits.append((size - len(new), size, *match.span()))
            done = match.end()
    return CleanText("".join([*pieces, text[done:]]), np.array(edits)) if pieces else CleanText(text)


def _replacement(match: re.Match[str], lines: bool) -> str:
    if match["entity"]:
        character = html.unescape(match[0].replace("&amp;", "&", match[0] != "&amp;"))
        return match[0] if len(character) > 1 else " " if character.isspace() else _PASTED.sub("", character)
    if lines and "\n" in match[0].replace("\r", "\n"):
        return match[0].replace("\u00ad", "")
    if match["block"]:
        return " " if lines else "\n\n"
    return "-" if match["compound"] else ""
