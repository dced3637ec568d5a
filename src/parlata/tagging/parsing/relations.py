"""Choosing each word's relation to its head, within what Universal Dependencies allows."""

import numpy as np

from parlata.lexicon.reading import XPOS
from parlata.tagging.batch import TokenTable, objects
from parlata.tagging.dialect.readings import is_subject_clitic

# The parts of speech that some relations are kept for.
_ONLY_FOR = {"det": ("DET", "PRON"), "punct": ("PUNCT",), "root": ()}
# A head has one of each of these at most.
_SINGLES = ("nsubj", "csubj"), ("obj",)


class Labeller:
    def __init__(self, relations: list[str]) -> None:
        universal, self.names = [relation.partition(":")[0] for relation in relations], objects(relations)
        self._singles = [np.isin(universal, names) for names in _SINGLES]
        self._tags = {upos: number for number, upos in enumerate(XPOS)}
        allowed = [[upos in _ONLY_FOR.get(relation, [upos]) for relation in universal] for upos in [*XPOS, ""]]
        self._penalties = np.where(allowed, 0, -1e4).astype(np.float32)

    def __call__(self, batch: TokenTable, scores: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """`scores` has a row for each word, and is overwritten. `heads` is the same for the words of one head."""
        entries = batch.words["entry"]
        scores += self._penalties[np.array([self._tags.get(entry.upos, -1) for entry in batch.entries], int)[entries]]
        # A dialect's subject clitic doubles the subject, and no Italian treebank has one.
        is_clitic = np.fromiter(map(is_subject_clitic, batch.entries), bool)[entries]
        best = scores.argmax(1)
        for is_single in self._singles:
            rivals = np.flatnonzero(is_single[best] & ~is_clitic)
            others = np.where(is_single, -np.inf, scores[rivals])
            order = np.lexsort((others.max(1) - scores[rivals, best[rivals]], heads[rivals]))
            losers = order[np.diff(heads[rivals[order]], prepend=-1) == 0]
            scores[rivals[losers]], best[rivals[losers]] = others[losers], others[losers].argmax(1)
        return np.where(is_clitic, "expl", self.names[best])
