"""XML with each sentence in <s> and each token in <w> or <pc>, as in TEI. An XML input keeps its markup and text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np

from parlata.formats.documents.markup import TAG, Markup
from parlata.formats.tagged.source import Source
from parlata.formats.tagged.tokens import (
    NOT_XML,
    document_tag,
    reading_values,
    start_tag,
    tree_values,
    xml_texts,
)
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.spacing import spacing
from parlata.text.tokens import JOINED

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
# While tags are put in, each of these characters is held by one that XML cannot have, so that no offset moves.
_HELD = {"&": ("\1", "&amp;"), "<": ("\2", "&lt;"), ">": ("\3", "&gt;"), "\r": ("\4", "&#13;")}
_TAG = re.compile(TAG)


class Marked(NamedTuple):
    data: bytes
    is_whole: bool  # it is of the one XML input, which has its own root


class Spans(NamedTuple):
    """Elements to put into the joined markup."""

    starts: np.ndarray
    ends: np.ndarray
    openings: np.ndarray
    closings: np.ndarray


def encode_xml(batch: TokenTable, sources: Sequence[Source]) -> Marked:
    markups = [source.markup or _plain(text, source) for text, source in zip(batch.texts, sources, strict=True)]
    flat = "".join(markup.flat for markup in markups)
    tags = list(chain.from_iterable(markup.tags for markup in markups))
    places = [match.start() for match in _TAG.finditer(flat)]
    depths = dict(zip(places, chain.from_iterable(markup.depths for markup in markups), strict=True))
    starts, ends = _places(batch, markups)
    owners, firsts, lasts = batch.tokens["text"], batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    prefixes = objects(markup.prefix for markup in markups)[owners]
    words, starts, ends = _nested(Spans(starts, ends, *_word_tags(batch, prefixes)), flat, depths)
    wanted = np.array([not markup.has_sentences for markup in markups], bool)[owners[firsts]]
    firsts, lasts = firsts[wanted], lasts[wanted]
    sentences = Spans(starts[firsts], ends[lasts], "<" + prefixes[firsts] + "s>", "</" + prefixes[firsts] + "s>")
    layers = [_paragraphs(batch, sources, starts, ends), _nested(sentences, flat, depths)[0], words]
    whole = _inserted(flat, layers).split(TAG)
    marked = "".join(chain.from_iterable(zip(whole, [*tags, ""], strict=True)))
    return Marked(marked.encode(), bool(sources and sources[0].markup and sources[0].markup.is_whole))


def write_xml(chunks: Iterable[Marked], file: BinaryIO) -> None:
    chunks = iter(chunks)
    first = next(chunks)
    file.write(_DECLARATION + b"<corpus>\n" * (not first.is_whole))
    file.writelines(chunk.data for chunk in chain([first], chunks))
    file.write(b"</corpus>\n" * (not first.is_whole))


def _plain(text: str, source: Source) -> Markup:
    """A text that had no markup goes in a <doc>."""
    flat = NOT_XML.sub(lambda match: "\n" if match[0].isspace() else "\ufffd", text)
    tags = [document_tag(source) if source.opens else "", "</doc>\n" * source.closes]
    return Markup(TAG + flat + TAG, tags, [0, 0], [(0, 1)])


def _places(batch: TokenTable, markups: Sequence[Markup]) -> tuple[np.ndarray, np.ndarray]:
    """Where each token starts and ends in the joined markup."""
    sizes = [(len(text) + 1, len(markup.flat)) for text, markup in zip(batch.texts, markups, strict=True)]
    offsets = np.cumsum([(0, 0), *sizes], 0)
    runs = np.array([run for markup in markups for run in markup.runs], np.intp).reshape(-1, 2)
    read, flat = (runs + offsets[:-1].repeat([len(markup.runs) for markup in markups], 0)).T

    def moved(places: np.ndarray) -> np.ndarray:
        places = places + offsets[batch.tokens["text"], 0]
        return places + (flat - read)[read.searchsorted(places, "right") - 1]

    return moved(batch.tokens["start"]), moved(batch.tokens["end"] - 1) + 1


def _word_tags(batch: TokenTable, prefixes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """TEI's attributes, with UPOS in `pos` and XPOS in `type`. A tree adds `n`, `head` and `deprel`."""
    values = (xml_texts(reading_values(batch, field)) for field in ("lemma", "upos", "xpos", "feats", "norm", "form"))
    tags = [
        f'{"pc" if upos == "PUNCT" else "w"} lemma="{lemma}" pos="{upos}" type="{xpos}"'
        + (f' msd="{feats}"' if feats != "_" else "")
        + (f' norm="{norm}"' if norm != form else "")
        for lemma, upos, xpos, feats, norm, form in zip(*values, strict=True)
    ]
    readings = batch.tokens["reading"]
    openings = objects(["<" + tag for tag in tags])[readings]
    closings = objects(["</w>" if tag[0] == "w" else "</pc>" for tag in tags])[readings]
    if batch.trees:
        trees = zip(*(xml_texts(tree_values(batch, field)) for field in ("id", "head", "deprel")), strict=True)
        openings += objects(f' n="{number}" head="{head}" deprel="{relation}"' for number, head, relation in trees)
    openings += objects([">", ' join="right">'])[(batch.tokens["gap"] == JOINED).view(np.uint8)]
    for token in np.flatnonzero(prefixes != "").tolist():
        openings[token] = f"<{prefixes[token]}{openings[token][1:]}"
        closings[token] = f"</{prefixes[token]}{closings[token][2:]}"
    return openings, closings


def _paragraphs(batch: TokenTable, sources: Sequence[Source], starts: np.ndarray, ends: np.ndarray) -> Spans:
    """Those of the texts that had no markup."""
    opens, owners = spacing(batch).opens_paragraph, batch.tokens["text"]
    is_plain = np.array([not source.markup for source in sources], bool)[owners]
    firsts, lasts = opens & is_plain, np.roll(opens, -1) & is_plain
    tags = objects("" if source.markup else start_tag("p", source.details) for source in sources)
    return Spans(starts[firsts], ends[lasts], tags[owners[firsts]], np.full(lasts.sum(), "</p>", object))


def _nested(spans: Spans, flat: str, depths: dict[int, int]) -> tuple[Spans, np.ndarray, np.ndarray]:
    """Make spans nest with the tags that are there. Also return where each of those given now starts and ends."""
    places = np.fromiter(depths, np.intp)
    has_tags = places.searchsorted(spans.starts) < places.searchsorted(spans.ends)
    starts, ends, added = spans.starts.copy(), spans.ends.copy(), []
    for span in np.flatnonzero(has_tags).tolist():
        parts = list(_parts(flat, depths, starts.item(span), ends.item(span)))
        starts[span], ends[span] = parts[0][0], parts[-1][1]
        marks = [""] if len(parts) == 1 else [f' part="{part}"' for part in "I" + "M" * (len(parts) - 2) + "F"]
        opening, closing = spans.openings[span][:-1], spans.closings[span]
        added += [(*part, f"{opening}{mark}>", closing) for part, mark in zip(parts, marks, strict=True)]
    columns = zip(spans, zip(*added, strict=True) if added else [()] * len(spans), strict=True)
    return Spans(*(np.append(old[~has_tags], np.array(new, old.dtype)) for old, new in columns)), starts, ends


def _parts(flat: str, depths: dict[int, int], start: int, end: int) -> Iterator[tuple[int, int]]:
    """A span takes in the other tag of an element that it starts or ends with. At any other it is cut."""
    opened, closed = list[int](), list[int]()  # the tags inside whose partners are outside
    for match in _TAG.finditer(flat, start, end):
        if (depth := depths[match.start()]) > 0:
            opened.append(match.start())
        elif depth < 0 and opened:
            opened.pop()
        elif depth < 0:
            closed.append(match.start())
    while closed and depths.get(start - 1) == 1:
        start, closed = start - 1, closed[1:]
    while opened and depths.get(end) == -1:
        end, opened = end + 1, opened[:-1]
    for stop in [*closed, *opened, end]:
        if flat[start:stop].replace(TAG, "").strip():
            yield start, stop
        start = stop + 1


def _inserted(flat: str, layers: list[Spans]) -> str:
    """The outermost layer is first. At one place, elements close from the inside, and then open from the outside."""
    places = np.concatenate([*(spans.ends for spans in layers[::-1]), *(spans.starts for spans in layers)])
    tags = np.concatenate([*(spans.closings for spans in layers[::-1]), *(spans.openings for spans in layers)])
    order = np.argsort(places, kind="stable")
    for character, (holder, _) in _HELD.items():
        flat = flat.replace(character, holder)
    cuts = places[order].tolist()
    pieces = [""] * (2 * len(cuts) + 1)
    pieces[::2], pieces[1::2] = map(flat.__getitem__, map(slice, [0, *cuts], [*cuts, None])), tags[order].tolist()
    text = "".join(pieces)
    for holder, escape in _HELD.values():
        text = text.replace(holder, escape)
    return text
