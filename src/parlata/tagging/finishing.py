"""What follows the choice of readings: marking multiwords, and putting the wanted tagset in XPOS."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from parlata.lexicon.multiwords import Multiword
from parlata.lexicon.reading import GRAMMATICAL, Entry, Reading
from parlata.lexicon.user import UserLexicon
from parlata.tagging.batch import Note, TokenTable
from parlata.tagging.candidates import Candidates
from parlata.tagging.engine import Constraint
from parlata.tagging.tagsets import WHOLE_TOKENS, convert, needs_context, units
from parlata.text.spelling import fold
from parlata.text.tokens import BOUNDARY, JOINED, Tokens


def user_constraints(tokens: Tokens, user: UserLexicon | None) -> dict[int, Constraint]:
    """Ask that the words of a user's multiword name, term or foreign phrase be tagged as such."""
    constraints: dict[int, Constraint] = {}
    for start, end, upos in user.find_multiwords(tokens.forms) if user else ():
        if upos in _FITTING and not (tokens.gaps[start : end - 1] == BOUNDARY).any():
            constraints |= dict.fromkeys(range(start, end), _FITTING[upos])
    return constraints


def _in_name(reading: Reading) -> bool:
    entry = reading.words[0]
    return entry.upos == "PROPN" or (entry.upos in GRAMMATICAL and (len(reading.words) > 1 or not entry.form.istitle()))


_FITTING = {
    "PROPN": Constraint(_in_name),
    "NOUN": Constraint(lambda reading: reading.words[0].upos in ("NOUN", "ADJ", "ADP", "CCONJ", "DET", "NUM")),
    "X": Constraint(lambda reading: reading.words[0].upos == "X"),
}


def finish(batch: TokenTable, candidates: Candidates, tagset: str, explain: bool) -> TokenTable:
    """The lexicon's own multiwords are noted only when explaining."""
    changes: dict[int, Reading] = {}
    wants_listed = explain or tagset in WHOLE_TOKENS
    if tagset in WHOLE_TOKENS:
        batch.tokens["continues"] = np.zeros(len(batch.tokens["form"]), bool)
    for first, stop in pairwise(batch.sentence_bounds.tolist()) if wants_listed or candidates.user else ():
        forms = batch.tokens["form"][first:stop].tolist()
        own = candidates.user.find_multiwords(forms) if candidates.user else []
        listed = candidates.lexicon.multiwords.find(list(map(fold, forms))) if wants_listed else []
        found = own + [span for span in listed if not any(_overlap(span, other) for other in own)]
        for start, end, upos in found if explain else own:
            _note_multiword(batch, first + start, first + end, upos)
        if needs_context(tagset, found):
            readings = batch.chosen(slice(first, stop))
            words = [reading.words for reading in readings]
            tags = convert(tagset, words, candidates.frames, found)
            for start, end in units(tagset, words, found) if found else ():
                if end > start + 1:
                    batch.tokens["continues"][first + start + 1 : first + end] = True
            changes.update(zip(range(first, stop), map(_retagged, readings, map(tuple, tags)), strict=True))
    if tagset not in ("ud", "distrib"):
        batch = TokenTable(batch.texts, [_retagged_alone(r, tagset, candidates) for r in batch.readings], batch.tokens)
    return batch.reread(changes) if changes else batch


def _overlap(one: Multiword, other: Multiword) -> bool:
    return one.start < other.end and other.start < one.end


def _note_multiword(batch: TokenTable, first: int, stop: int, upos: str) -> None:
    tokens = batch.tokens
    if "note" not in tokens:
        tokens["note"] = np.empty(len(tokens["form"]), object)
    note = tokens["note"][first] = tokens["note"][first] or Note()
    note.multiword = "".join(
        tokens["form"][t] + " " * int(tokens["gap"][t] != JOINED) for t in range(first, stop)
    ).strip()
    note.multiword_upos = upos


@lru_cache(50_000)
def _retagged_alone(reading: Reading, tagset: str, candidates: Candidates) -> Reading:
    is_unknown = tagset == "vest" and reading.tag == "nw"
    return _retagged.__wrapped__(
        reading, ["nw"] if is_unknown else convert(tagset, [reading.words], candidates.frames, [])[0]
    )


@lru_cache(50_000)
def _retagged(reading: Reading, tags: Sequence[str]) -> Reading:
    pairs = zip(reading.words, tags, strict=True)
    words = tuple([Entry(word.form, word.lemma, word.upos, tag, word.feats) for word, tag in pairs])
    return Reading(words, reading.step, reading.tag, reading.norms)
