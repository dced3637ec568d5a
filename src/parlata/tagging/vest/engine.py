"""The `vest` engine: the cascade's first answer, then exception rules, then tag trigrams and word frequencies."""

import numpy as np

from parlata.lexicon.user import UserLexicon
from parlata.storage import Model
from parlata.tagging.batch import Columns
from parlata.tagging.cache import Lattice
from parlata.tagging.engine import Engine, Verdict
from parlata.tagging.stored import Profile
from parlata.tagging.vest.frequencies import SLOTS, Frequencies, decoded
from parlata.tagging.vest.narrowing import Narrower
from parlata.tagging.vest.trigrams import Trigrams
from parlata.text.sentences import punctuated_ends
from parlata.text.tokens import BOUNDARY


class VestEngine(Engine):
    def __init__(self, model: Model, user: UserLexicon | None = None) -> None:
        super().__init__(model, user)
        self._frequencies = Frequencies(model, self.candidates)
        self._states: list[str] = model.tables["states"]
        self._clauses: bool = model.tables["clauses"]
        self._trigrams = Trigrams(model.arrays["trigram_rows"], model.arrays["trigram_changes"])
        self._narrower = Narrower(model, self.candidates.lexicon.multiwords)

    def profile(self, token: str) -> Profile:
        return self._frequencies.profile(token)

    def encode(self, tokens: list[str], features: np.ndarray) -> Columns:
        return dict(zip(("states", "weights"), decoded(features), strict=True))

    def weigh(self, lattice: Lattice, find_ends: bool) -> Verdict:
        ends = lattice.gaps == BOUNDARY
        if find_ends:
            ends[punctuated_ends(lattice.forms, lattice.gaps, self.candidates.wordlist, self._clauses)] = True
        states, weights = (lattice.cache.types[name].take(lattice.types, 0) for name in ("states", "weights"))
        sentences = ends.cumsum() - ends
        reasons = self._narrower.narrow(lattice, sentences.tolist(), weights)

        # Two edge tokens, in state 0, stand before and after each sentence.
        places = np.arange(len(ends)) + 2 * sentences + 2
        all_states = np.zeros((places[-1] + 3, SLOTS), np.intp)
        all_weights = np.zeros(all_states.shape, np.float32)
        all_weights[:, 0] = 1
        all_states[places], all_weights[places] = states, weights
        shares = self._trigrams.posteriors(all_states, all_weights)

        slots = places.repeat(lattice.counts) * SLOTS + lattice.cache.slots["class"][lattice.slots]
        probabilities = shares.take(slots) * lattice.cache.slots["prior"][lattice.slots]

        def reason(token: int) -> str:
            if (weights[token] > 0).sum() == 1:
                return reasons.get(token, "cascade order and word frequency")
            window = slice(places[token] - 1, places[token] + 2)
            chosen = all_states[window][range(3), shares[window].argmax(1)]
            trigram = " ".join(self._states[state].partition(" ")[0] for state in chosen)
            return f"{reasons[token]}, then trigram {trigram}" if token in reasons else f"trigram {trigram}"

        return Verdict(probabilities, ends, reason)
