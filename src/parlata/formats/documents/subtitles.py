"""Reading SubRip and WebVTT. A sentence may run over several cues, so a paragraph lasts until one ends with it."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from parlata.errors import InputError
from parlata.formats.documents.markup import DocumentInfo, Paragraph
from parlata.formats.files import Input

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
TIMES = re.compile(rf"\s*+({_TIME})\s*+[-–—]++\s?>\s*+({_TIME})")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*+>|<[\d:.]++>|\{\\[^{}]*+\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]++)>")
_FINAL = re.compile(r"[.!?…♪\])][\"'”’»]{0,3}\Z")
_PAUSE = 3  # seconds that end a paragraph
_MOST_CUES = 20  # in a paragraph, for captions with no punctuation


class Cue(NamedTuple):
    line: int
    start: str
    end: str
    lines: list[str]


def read_subtitles(source: Input) -> Iterator[Paragraph]:
    document, pieces, previous, end = DocumentInfo(), list[str](), "", 0.0
    line, details = 0, dict[str, str]()
    for cue in _cues(source.lines(), source.name):
        speaker = ""
        is_rolling = "<c>" in "".join(cue.lines) or _seconds(cue.end) - _seconds(cue.start) < 0.05
        for number, raw in enumerate(cue.lines):
            speaker = voice[1].strip() if (voice := _VOICE.search(raw)) else speaker
            text = html.unescape(_MARKUP.sub("", raw)).replace("\\N", " ").strip()
            if not text or (is_rolling and text == previous):  # automatic captions show each line again
                continue
            is_after_stop = _FINAL.search(previous) and not text.lstrip(".… ")[:1].islower()
            is_over = is_after_stop or _seconds(cue.start) - end > _PAUSE or len(pieces) > 4 * _MOST_CUES
            if pieces and ((is_over and not number) or speaker != details.get("speaker", "")):
                yield Paragraph("".join(pieces[1:]), line, document, details)
                pieces = []
            if not pieces:
                line, details = (
                    cue.line,
                    {"time": cue.start.replace(",", ".")} | ({"speaker": speaker} if speaker else {}),
                )
            pieces += "\n" if text[0] in "-–—" else " ", text
            previous, end = text, _seconds(cue.end)
    if pieces:
        yield Paragraph("".join(pieces[1:]), line, document, details)


def _cues(lines: Iterable[str], name: str) -> Iterator[Cue]:
    """After a blank line come a cue's number or name, comments and styles, but also text that strayed from its cue."""
    cue, apart, has_text = None, list[str](), False
    for number, line in enumerate(lines, 1):
        if times := TIMES.match(line):
            if cue:
                if not apart and cue.lines and cue.lines[-1].strip().isdigit():  # no blank line came before the number
                    cue.lines.pop()
                yield _with_strays(cue, apart[:-1])
            cue, apart = Cue(number, times[1], times[2], []), []
        elif cue and not apart and line.strip("\r\n"):
            cue.lines.append(line)
        else:
            apart.append(line)
            has_text |= bool(line.strip()) and not line.startswith("WEBVTT")
    if cue:
        yield _with_strays(cue, apart)
    elif has_text:
        raise InputError(
            f"{name} has no cue with times such as 00:00:01,000 --> 00:00:02,000: read it with --from text"
        )


def _with_strays(cue: Cue, apart: list[str]) -> Cue:
    blocks = re.split(r"\n\s*\n", "\n".join(line.strip() for line in apart).strip())
    strays = (block for block in blocks if not block.startswith(("NOTE", "STYLE", "REGION")))
    return cue._replace(lines=[*cue.lines, *(line for block in strays for line in block.split("\n"))])


def _seconds(time: str) -> float:
    return sum(float(part) * 60**place for place, part in enumerate(reversed(time.replace(",", ".").split(":"))))
