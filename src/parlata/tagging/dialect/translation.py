"""A text with each dialect token replaced by its gloss, and the way back from the engine's choices to the tokens."""

import unicodedata
from collections.abc import Mapping

import numpy as np

from parlata.caching import Memo
from parlata.lexicon.reading import Reading
from parlata.tagging.batch import Columns, Note, objects
from parlata.tagging.candidates import Candidates
from parlata.tagging.dialect.readings import glossed_reading, italian_tokens
from parlata.tagging.engine import Constraint
from parlata.text.tokens import BOUNDARY, SPACE, Tokens


class Translation:
    """`glossed` has the places of the tokens that `glosses` replace. A gloss may be no Italian token, or several."""

    def __init__(self, tokens: Tokens, glossed: np.ndarray, glosses: list[str]) -> None:
        forms = objects(tokens.forms)
        self._forms = [form if form.isascii() else unicodedata.normalize("NFC", form) for form in forms[glossed]]
        self._gaps, self._glossed, self._glosses = tokens.gaps, glossed, glosses
        italian = list(map(italian_tokens, self._forms, glosses))
        self._sizes = sizes = np.ones(len(forms), np.intp)
        sizes[glossed] = list(map(len, italian))
        self._stops = stops = sizes.cumsum()
        is_gloss = np.isin(np.arange(len(forms)), glossed, kind="table").repeat(sizes)
        forms, gaps = forms.repeat(sizes), tokens.gaps.repeat(sizes)
        forms[is_gloss], gaps[is_gloss] = objects([word for words in italian for word in words]), SPACE
        # A gloss is a whole word, so a space follows it even if its token was elided. Punctuation stays joined.
        for token in glossed[(tokens.gaps[glossed] != SPACE) & (stops[glossed] > 0)].tolist():
            if tokens.gaps[token] == BOUNDARY or (sizes[token] and not tokens.forms[token + 1][-1].isalnum()):
                gaps[stops[token] - 1] = tokens.gaps[token]
        if not len(forms):  # nothing but subject clitics
            forms, gaps = objects([","]), np.array([BOUNDARY], np.int8)
        self.italian = Tokens.bare(forms.tolist(), gaps)

    def moved(self, constraints: Mapping[int, Constraint]) -> dict[int, Constraint]:
        return {self._stops.item(token) - 1: own for token, own in constraints.items() if self._sizes[token] == 1}

    def projected(
        self, readings: list[Reading], decided: Columns, candidates: Candidates, explain: bool
    ) -> tuple[list[Reading], Columns]:
        """From a row for each Italian token to one for each of the text's, which takes after its gloss's last word."""
        glossed, stops, is_dropped = self._glossed, self._stops, self._sizes == 0
        lasts = np.maximum(stops - 1, 0)
        columns = {name: column[lasts] for name, column in decided.items()}
        ends_within = columns["last"] & ~is_dropped & (self.italian.gaps[lasts] != BOUNDARY)
        columns["last"] = ends_within | (self._gaps == BOUNDARY)
        columns["confidence"][is_dropped] = 1
        columns["form"][glossed] = objects(self._forms)
        if "note" in columns:
            columns["note"][is_dropped] = None

        codes, starts = decided["reading"].tolist(), stops - self._sizes
        spans = zip(self._forms, self._glosses, starts[glossed].tolist(), stops[glossed].tolist(), strict=True)
        keys: list[tuple] = [(form, gloss, *codes[start:stop]) for form, gloss, start, stop in spans]
        numbers: Memo = Memo(lambda _: len(readings) + len(numbers))
        columns["reading"][glossed] = list(map(numbers.__getitem__, keys))
        added = [
            glossed_reading(form, gloss, tuple([readings[code] for code in own]), candidates)
            for form, gloss, *own in numbers
        ]
        for token, (form, gloss, *own) in zip(glossed.tolist(), keys, strict=True) if explain else ():
            before = tuple([readings[code] for code in own[:-1]])
            columns["note"][token] = _projected_note(columns["note"][token], form, gloss, before, candidates)
        used, columns["reading"] = np.unique(columns["reading"], return_inverse=True)
        return objects(readings + added)[used].tolist(), columns


def _projected_note(
    note: Note | None, form: str, gloss: str, before: tuple[Reading, ...], candidates: Candidates
) -> Note:
    if not note:
        return Note([(glossed_reading(form, gloss, (), candidates), 1.0)], "subject clitic")
    ranked = [(glossed_reading(form, gloss, (*before, last), candidates), share) for last, share in note.readings]
    return Note(ranked, note.reason)
