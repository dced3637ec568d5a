"""Rewriting tagged texts in standard Italian, word for word. A sentence with nothing to change is not touched."""

from collections import defaultdict

import numpy as np

from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.reading import Entry, Reading
from parlata.lexicon.steps import RESPELT, Step
from parlata.tagging.batch import TokenTable
from parlata.tagging.dialect.readings import is_subject_clitic
from parlata.tagging.rewriting import Piece, rewritten
from parlata.text.spelling import cased_like, fold


def normalized(batch: TokenTable) -> list[str]:
    tokens, texts, bounds = batch.tokens, list(batch.texts), batch.sentence_bounds
    standard = [_standard_words(reading) for reading in batch.readings]
    changed = np.flatnonzero(np.array([words is not None for words in standard], bool)[tokens["reading"]])
    parts: dict[int, list[str]] = defaultdict(list)
    done: dict[int, int] = defaultdict(int)
    for sentence in np.unique(bounds.searchsorted(changed, "right") - 1).tolist():
        rows = slice(bounds.item(sentence), bounds.item(sentence + 1))
        number, codes = tokens["text"].item(rows.start), tokens["reading"][rows].tolist()
        text, starts, ends = texts[number], tokens["start"][rows].tolist(), tokens["end"][rows].tolist()
        pieces = [
            _piece(text[start:end], text[end:after], batch.readings[code], standard[code])
            for code, start, end, after in zip(codes, starts, ends, [*starts[1:], ends[-1]], strict=True)
        ]
        parts[number] += text[done[number] : starts[0]], rewritten(pieces)
        done[number] = ends[-1]
    for number, own in parts.items():
        texts[number] = "".join([*own, texts[number][done[number] :]])
    return texts


def _piece(text: str, space: str, reading: Reading, standard: list[Entry] | None) -> Piece:
    words = reading.words if standard is None else standard
    return Piece(text, space, list(words), standard is not None, reading.step == Step.DIALECT)


def _standard_words(reading: Reading) -> list[Entry] | None:
    """Return None for a token that stays as it is. E' for È does: that is how capitals are typed."""
    words, first = list(reading.words), reading.words[0]
    if reading.norms:
        if reading.step == Step.SPELLING and first.form.isupper() and fold(first.form).endswith("'"):
            return None
        return [Entry(norm, *w[1:]) for w, norm in zip(words, reading.norms, strict=True) if not is_subject_clitic(w)]
    if len(words) == 1 or reading.step not in RESPELT:
        return None
    if reading.step == Step.OLD and "Mood=Ind" in first.feats:  # vedevasi is si vedeva
        hosts = Lexicon.bundled().splitter.old_hosts(fold(first.form))
        host = next((entry for entry in hosts if entry[1:] == first[1:]), first)
        return [words[1]._replace(form=cased_like(first.form, words[1].form)), *words[2:], host]
    return words
