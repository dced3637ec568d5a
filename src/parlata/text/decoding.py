"""Bytes to text and text to lines, a block at a time."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from parlata.errors import InputError

BLOCK = 1 << 16
ROW_LIMIT = 5_000_000  # characters in a line or a table's row
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman", "cp850")
_UTF8 = re.compile(rb"\xc3[\x88\xa0\xa8\xa9\xac\xb2\xb9]|\xe2\x80|\xf0\x9f")  # Italian's accents, curly quotes, emoji
_DECLARED = re.compile(rb"""<(?:\?xml|meta)[^<>]*(?:encoding|charset)=["']?(iso-8859-\d+|windows-125\d)""", re.I)
_NOT_ITALIAN = re.compile(r"[^\t-~àèéìòùÀÈÉâêôöü«»“”‘’–—…€°\xa0]")


def decode(stream: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield a stream's text in blocks, with its line ends as they are and no byte-order mark."""
    line, mark, declared = 1, "\ufeff", None
    # An ASCII opening says nothing about the rest, so the choice waits for the first block that does.
    while (block := stream.read(BLOCK)) and not encoding and block.isascii() and b"\0" not in block:
        declared = declared or _declared(block)
        line += block.count(b"\n")
        yield block.decode()
    block += stream.read(BLOCK)
    codec = encoding or (block and _detect(block, declared or _declared(block))) or "utf-8"
    try:
        "a".encode(codec)  # refuses codecs that are not for text, such as base64
        decoder = codecs.getincrementaldecoder(codec)()
        while block:
            if not (encoding or "utf" in codec.lower()) and _UTF8.search(block):
                raise InputError(f"{name} mixes {codec} with UTF-8 after line {line}: save it again as UTF-8")
            yield (text := decoder.decode(block).removeprefix(mark))
            block, line, mark = stream.read(BLOCK), line + text.count("\n"), ""
        decoder.decode(b"", final=True)
    except LookupError as error:
        raise InputError(f"Unknown encoding {encoding!r}: use a name such as utf-8, utf-16 or cp1252") from error
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise InputError(
            f"{name}, line {line}: not valid {codec}: save the file as UTF-8, or name its encoding with --encoding"
        ) from error


def _declared(opening: bytes) -> str | None:
    """The 8-bit encoding that XML or HTML names. Latin-1 stands for Windows-1252, as in browsers."""
    match = _DECLARED.search(opening, 0, 1024)
    return match and match[1].decode().lower().replace("iso-8859-1", "cp1252", match[1].endswith(b"-1"))


def _detect(sample: bytes, declared: str | None) -> str | None:
    if _UTF8.search(sample):  # so that a damaged UTF-8 file is refused, not read as another encoding
        return "utf-8"
    if declared:
        return declared
    from chardet import detect_all

    # A few lines are too little for chardet's statistics, so a guess loses to one that garbles fewer letters.
    guesses = (guess["encoding"] for guess in detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS))
    return min(
        filter(None, guesses), key=lambda e: len(_NOT_ITALIAN.findall(sample.decode(e, "replace"))), default=None
    )


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Yield lines with their own ends (LF, CRLF or CR), refusing an overlong one before it fills the memory."""
    rest, count = "", 0
    for block in blocks:
        lines = io.StringIO(rest[-1:] + block, newline="").readlines() or [""]
        lines[0] = rest[:-1] + lines[0]
        if len(lines[0]) > ROW_LIMIT:
            raise InputError(f"{name}, line {count + 1}: longer than {ROW_LIMIT:,} characters: break it into lines")
        rest = lines.pop()
        count += len(lines)
        yield from lines
    if rest:
        yield rest
