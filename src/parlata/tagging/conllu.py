"""Writing a tagged batch as CoNLL-U. The lines make one template, in which % fills in all the numbers at once."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from parlata.lexicon.reading import Reading
from parlata.ranges import flatten
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.spacing import Spacing, spacing
from parlata.tagging.writing import encoded, joined, written
from parlata.text.patterns import LINE_BREAKS
from parlata.text.tokens import JOINED

_SPACES = objects(["", " "])
_NO_SPACE = b"\tSpaceAfter=No|TokenRange=%d"
_NO_TREE, _TREE = "\t_\t_\t", "\t\r\t"  # the second holds the place of a head and a relation, and no cell can spell it
# UD's escapes. It has none for rarer line breaks and spaces, which would end a line or be trimmed.
_ESCAPES = {code: f"\\u{code:04X}" for code in range(0x3001) if chr(code).isspace() or chr(code) in LINE_BREAKS}
_ESCAPES |= str.maketrans({" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"})


class Heading(NamedTuple):
    """What the comments say of a text."""

    newdoc: str = "# newdoc\n"  # before its first sentence
    name: str = ""  # its sentences' ids are this and their offsets
    comments: str = ""  # for each sentence
    offset: int = 0


def as_id(name: str) -> str:
    """UD's ids hold no space and no slash."""
    return "_".join(name.replace("/", ":").split())


def write_conllu(batch: TokenTable, headings: Sequence[Heading]) -> bytes:
    """There is a heading for each of the batch's texts."""
    tokens, firsts, sizes = batch.tokens, batch.sentence_bounds[:-1], np.diff(batch.word_bounds)
    if not len(firsts):
        return b""
    offsets, spaces = np.array([heading.offset for heading in headings])[tokens["text"]], spacing(batch)
    starts, ends = tokens["start"] + offsets, tokens["end"] + offsets
    templates = _token_templates(batch, sizes > 1, spaces)
    templates[firsts] = _comments(batch, headings, starts[firsts], spaces.opens_paragraph[firsts]) + templates[firsts]

    # A whole token takes its id and its span. A split one takes its first and last ids, its span, and each id.
    ids = batch.word_bounds[:-1] + 1 - batch.word_bounds[firsts].repeat(np.diff(batch.sentence_bounds))
    is_split = sizes > 1
    counts = 3 + is_split * (sizes + 1)
    at, numbers = flatten(ids - 4, counts)
    numbers[at + 1] = ids + sizes - 1
    numbers[at], numbers[at + 1 + is_split], numbers[at + 2 + is_split] = ids, starts, ends
    templates[0] = templates[0][1:]  # a blank line follows each sentence
    templates[-1] += b"\n"
    text = joined(templates) % tuple(numbers.tolist())
    if not batch.trees:
        return text
    *parts, rest = text.split(_TREE.encode())
    heads, relations = written(batch.trees["head"]), encoded(batch.trees["deprel"])
    return joined(objects(parts), b"\t", heads, b"\t", relations, b"\t") + rest


def _token_templates(batch: TokenTable, is_split: np.ndarray, spaces: Spacing) -> np.ndarray:
    tokens, forms = batch.tokens, np.empty(len(batch.readings), object)
    forms[tokens["reading"][is_split]] = tokens["form"][is_split]
    template = partial(_template, _TREE if batch.trees else _NO_TREE)
    templates = encoded(map(template, batch.readings, batch.kinds, forms.tolist()))[tokens["reading"]]
    touching = np.flatnonzero(tokens["gap"] == JOINED)
    templates[touching] = objects([own.replace(b"\tTokenRange=%d", _NO_SPACE) for own in templates[touching].tolist()])
    added = (
        {token: _ending("|".join(own)) for token, own in extra_misc(batch).items()},
        {token: _spaces_ending("SpacesBefore", space) for token, space in spaces.before.items()},
        {token: _spaces_ending("SpacesAfter", space) for token, space in spaces.after.items()},
    )
    for endings in added:
        changed = zip(templates[list(endings)].tolist(), endings.values(), strict=True)
        templates[list(endings)] = objects([own.replace(b"%d:%d", ending, 1) for own, ending in changed])
    return templates


def _ending(attributes: str) -> bytes:
    return b"%d:%d|" + _literal(attributes).encode()


@lru_cache(64)
def _spaces_ending(name: str, space: str) -> bytes:
    return _ending(f"{name}={space.translate(_ESCAPES)}")


def _comments(batch: TokenTable, headings: Sequence[Heading], starts: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """For each sentence, given where it starts and whether it opens a paragraph."""
    comments, previous = [], -1
    owners = batch.tokens["text"][batch.sentence_bounds[:-1]].tolist()
    for owner, start, is_new, text in zip(owners, starts.tolist(), opens.tolist(), _sentence_texts(batch), strict=True):
        newdoc, name, own, _ = headings[owner]
        opening = newdoc * (owner != previous) + "# newpar\n" * is_new
        comments.append(_literal(f"\n{opening}# sent_id = {name}{start}\n{own}# text = {text}\n"))
        previous = owner
    return encoded(comments)


def _sentence_texts(batch: TokenTable) -> list[str]:
    """Each sentence as its tokens spell it."""
    tokens = batch.tokens
    pieces = [""] * (2 * len(tokens["form"]))
    pieces[::2], pieces[1::2] = tokens["form"].tolist(), _SPACES.take(tokens["gap"], mode="clip").tolist()
    return ["".join(pieces[first : stop - 1]) for first, stop in pairwise((2 * batch.sentence_bounds).tolist())]


def _template(tree: str, reading: Reading, kind: str, token: str | None) -> str:
    """The lines of a reading, with %d for each number. `token` is the form of one that is split."""
    misc = f"TokenRange=%d:%d|Standard=No|Nonstandard={kind.title()}" if kind else "TokenRange=%d:%d"
    if token is None and reading.norms:
        misc = "|".join([misc, *map(_literal, norm_misc(reading, 0))])
    lines = "" if token is None else f"%d-%d\t{_literal(token)}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
    ending = misc if token is None else "_"  # the words of a split token have their standard forms
    for form, lemma, upos, xpos, feats in reading.words:
        cells = f"{form}\t{lemma}\t{upos}\t{xpos}\t{feats or '_'}"
        lines += f"%d\t{_literal(cells) if '%' in cells else cells}{tree}_\t{ending}\n"
    return lines


def norm_misc(reading: Reading, word: int) -> list[str]:
    """The MISC attribute for a word whose standard form differs."""
    differs = reading.norms and reading.norms[word] != reading.words[word].form
    return [_attribute("Norm", reading.norms[word])] if differs else []


def _literal(text: str) -> str:
    return text.replace("%", "%%")


def extra_misc(batch: TokenTable) -> dict[int, list[str]]:
    """Return the MISC attributes that explanations, multiwords and origins add to tokens."""
    fields: dict[int, dict[str, str]] = {}
    for token, note in batch.marked("note").items():
        fields[token] = {"MWE": note.multiword, "MWEPOS": note.multiword_upos} if note.multiword else {}
        if note.reason:
            readings, confidence = "; ".join(note.listed()), batch.tokens["confidence"].item(token)
            fields[token] |= {"Confidence": str(confidence), "Reason": note.reason}
            fields[token]["Readings"] = readings.replace("|", ",")
    for token, origin in batch.marked("origin").items():
        fields.setdefault(token, {})["Origin"] = origin
    return {token: list(map(_attribute, own, own.values())) for token, own in fields.items()}


def _attribute(name: str, text: str) -> str:
    return name + "=" + text.replace("\\", r"\\").replace("|", r"\p")
