"""The vertical format of Sketch Engine and the Corpus Workbench: a line for each token, and for each tag."""

from collections.abc import Sequence

import numpy as np

from parlata.formats.tagged.source import Source
from parlata.formats.tagged.tokens import TREE_FIELDS, document_tag, reading_values, start_tag, tree_values, xml_texts
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.spacing import spacing
from parlata.tagging.writing import encoded, joined, reading_forms
from parlata.text.tokens import JOINED

FIELDS = ("upos", "lemma", "xpos", "feats", "norm", "form")  # after the token
_ENDINGS = objects([b"\n", b"\n<g/>\n", b"\n</s>\n", b"\n</s>\n<g/>\n", b"\n</s>\n</p>\n", b"\n</s>\n</p>\n"])


def write_vertical(batch: TokenTable, sources: Sequence[Source]) -> bytes:
    """<g/> stands between tokens that touch."""
    tokens, opens = batch.tokens, spacing(batch).opens_paragraph
    columns = [reading_forms(batch), *(reading_values(batch, field) for field in FIELDS)]
    lines = encoded(xml_texts(list(map("\t".join, zip(*columns, strict=True)))))[tokens["reading"]]
    if batch.trees:
        trees = zip(*(tree_values(batch, field) for field in TREE_FIELDS), strict=True)
        lines += encoded(xml_texts([f"\t{number}\t{head}\t{relation}" for number, head, relation in trees]))
    endings = _ENDINGS[(tokens["gap"] == JOINED) + 2 * tokens["last"] + 2 * np.roll(opens, -1)]
    paragraphs = encoded(start_tag("p", {"row": source.row, **source.details}) + "\n<s>\n" for source in sources)
    openings = np.full(len(lines), b"", object)
    openings[batch.sentence_bounds[:-1]] = b"<s>\n"
    openings[opens] = paragraphs[tokens["text"][opens]]
    # A text may have no tokens, and yet open or close a document.
    between = np.full(len(lines) + 1, b"", object)
    for source, first, stop in zip(sources, batch.text_bounds, batch.text_bounds[1:], strict=False):
        if first < stop or not (source.opens and source.closes):
            between[first] += (document_tag(source) + "\n").encode() if source.opens else b""
            between[stop] += b"</doc>\n" * source.closes
    return joined(between[:-1], openings, lines, endings) + between[-1]
