"""The glosses that each token of a stretch may have: listed ones, those that it sounds like, and stand-ins."""

from typing import NamedTuple

import numpy as np

from parlata.caching import RowCache, lazy
from parlata.lexicon.cascade import Lexicon
from parlata.lexicon.dictionary import Dictionary
from parlata.lexicon.glossary import COUNT_STEPS, LIKENESS_STEPS, Glossary, numbers_in
from parlata.lexicon.sounds import COST_STEPS, LETTER_BITS, LONGEST_WORD, Matches, Sounds, source_codes
from parlata.ranges import flatten, ranges
from parlata.storage import Model
from parlata.tagging.batch import Columns
from parlata.tagging.dialect.features import KEEP, numbered, of_glosses, option_features, token_features, type_features
from parlata.tagging.dialect.finding import BEFORE_CAPITALS, ENOUGH, sums_around
from parlata.text.spelling import fold, unaccented
from parlata.text.tokens import BOUNDARY

# Before an Italian word that stands in for one that nothing explains: it lends its tags, and not its meaning.
STAND_IN_MARK = "?"
EXACT_WEIGHT = 8  # of a use with a form's very spelling, beside one with another, in telling regions apart
_REGION_REACH = 24  # tokens
_MOST_LISTED, _MOST_BY_SOUND = 6, 3
_WELL_ATTESTED = 1.5  # uses in its region, from which a form needs no search by sound
_FAMILIAR_ZIPF = 3.5
_LOWER, _CAPITALISED, _NAME, _OTHER_CASE = range(4)
_MOST_CACHED = 50_000
_DESCRIPTION = [
    *((name, np.int32) for name in ("form", "itself")),  # a form's number among the glossary's forms, and its glosses
    *((name, np.int32) for name in ("start", "size")),  # of its uses
    *((name, np.int32) for name in ("length", "case", "end2", "end3")),
    *((name, np.bool) for name in ("is_spelt", "is_word", "is_chat", "is_known_name", "opens")),
    ("zipf", np.float32),
]


class Options(NamedTuple):
    """A type is a form in a region, as a name or not. Its options stand together, and the first is KEEP."""

    types: np.ndarray  # each token's
    stays: np.ndarray  # it is Italian whatever the chooser says, since too little around it is dialect
    regions: np.ndarray  # each type's
    counts: np.ndarray
    glosses: np.ndarray  # each option's
    classes: np.ndarray  # its likeliest part of speech
    is_listed: np.ndarray
    token_features: np.ndarray
    type_features: np.ndarray
    option_features: np.ndarray
    embeddings: int  # the number of distinct features

    def by_token(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """List the options of all the tokens: where each token's start, how many it has, and each one's row."""
        counts = self.counts[self.types]
        firsts, rows = flatten((self.counts.cumsum() - self.counts)[self.types], counts)
        return firsts, counts, rows


class Proposer:
    def __init__(self, model: Model, glossary: Glossary, dictionary: Dictionary) -> None:
        self._model, self._glossary, self._dictionary = model, glossary, dictionary
        self._described, self._matched = RowCache(self._describe, _MOST_CACHED), RowCache(self._match, _MOST_CACHED)

    @lazy
    def _sounds(self) -> Sounds:
        return Sounds(self._model)

    def __call__(self, forms: list[str], gaps: np.ndarray, strengths: np.ndarray) -> Options:
        numbering = {form: number for number, form in enumerate(dict.fromkeys(forms))}
        tokens = np.fromiter(map(numbering.__getitem__, forms), np.intp, len(forms))
        cut = [form[-LONGEST_WORD - 1 :] for form in numbering]
        described = self._described(cut)
        words = {name: described[name] for name, _ in _DESCRIPTION}
        words["text"] = np.fromiter(cut, object)
        is_name = (words["case"][tokens] == _CAPITALISED) & ~np.roll(words["opens"][tokens] | (gaps == BOUNDARY), 1)
        shape = len(self._glossary.regions), 2, len(numbering)
        keys = np.ravel_multi_index((self._regions(words, tokens, gaps, strengths), is_name, tokens), shape)
        distinct, token_types = np.unique(keys, return_inverse=True)
        regions, names, rows = np.unravel_index(distinct, shape)
        types = {name: column[rows] for name, column in words.items()} | {"region": regions}
        types["case"][names > 0] = _NAME
        model, options = self._model, self._options(types)
        (by_token, by_type, by_option), size = numbered(
            token_features(strengths, gaps),
            type_features(model, types, options),
            option_features(model, types, options),
        )
        return Options(
            types=token_types,
            stays=self._stays(words, tokens, gaps, strengths),
            regions=regions,
            counts=np.bincount(options["type"]),
            glosses=options["gloss"],
            classes=of_glosses(model, "upos", options["word"]),
            is_listed=options["loose"] > 0,
            token_features=by_token,
            type_features=by_type,
            option_features=by_option,
            embeddings=size,
        )

    def _describe(self, forms: list[str]) -> np.ndarray:
        keys, glossary = list(map(fold, forms)), self._glossary
        rows = np.empty(len(forms), _DESCRIPTION)
        rows["form"], rows["itself"] = numbers_in(glossary.forms, keys), numbers_in(glossary.glosses, keys)
        rows["length"] = [min(len(key), LONGEST_WORD + 1) for key in keys]
        rows["is_spelt"] = [key.replace("'", "").replace("-", "").isalpha() for key in keys]
        rows["is_spelt"] &= rows["length"] <= LONGEST_WORD
        rows["start"], sizes = glossary.find(keys)
        rows["size"] = sizes * rows["is_spelt"]
        rows["is_word"] = list(map(self._dictionary.__contains__, keys))
        rows["zipf"] = list(map(self._dictionary.zipf, keys))
        rows["case"] = [_LOWER if form.islower() else _CAPITALISED if form.istitle() else _OTHER_CASE for form in forms]
        wordlist, chat = Lexicon.bundled().wordlist, Lexicon.bundled().respeller.chat
        rows["is_chat"] = [unaccented(key) in chat for key in keys]
        rows["is_known_name"] = [key in wordlist.names or key in wordlist.places for key in keys]
        rows["is_known_name"] &= rows["case"] == _CAPITALISED
        rows["opens"] = [form[-1] in BEFORE_CAPITALS for form in forms]
        codes = source_codes([key[:-4:-1] for key in keys], self._model.tables["letters"])
        rows["end2"] = codes[:, 1] << LETTER_BITS | codes[:, 2]
        rows["end3"] = (codes[:, 1] << LETTER_BITS | codes[:, 2]) << LETTER_BITS | codes[:, 3]
        return rows

    def _match(self, keys: list[str]) -> np.ndarray:
        """Each key is a region's number, as a character, and then a form. Where matches run out, the gloss is KEEP."""
        regions = np.array([ord(key[0]) for key in keys])
        found = self._sounds.matches([fold(key[1:]) for key in keys], regions, _MOST_BY_SOUND)
        rows = np.full(len(keys), KEEP, [("glosses", "i4", _MOST_BY_SOUND), ("costs", "i2", _MOST_BY_SOUND)])
        cells = found.words, np.arange(len(found.words)) - found.words.searchsorted(found.words)
        rows["glosses"][cells], rows["costs"][cells] = found.glosses, found.costs
        return rows

    def _by_sound(self, forms: np.ndarray, regions: np.ndarray) -> Matches:
        if not len(forms):
            return Matches(*np.zeros((3, 0), np.intp))
        rows = self._matched([chr(region) + form for region, form in zip(regions.tolist(), forms, strict=True)])
        cells = np.nonzero(rows["glosses"] != KEEP)
        return Matches(cells[0], rows["glosses"][cells], rows["costs"][cells])

    def _stays(self, words: Columns, tokens: np.ndarray, gaps: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """One dialect word is no reason to doubt the Italian and names around it, but for a short word at its side."""
        is_beside = (words["length"][tokens] <= 3) & (sums_around(strengths, gaps, 1) > 0)
        is_italian = words["is_word"][tokens] & (strengths < ENOUGH - 1) & ~is_beside
        others = sums_around(np.sign(strengths), gaps, _REGION_REACH) - np.sign(strengths)
        return (is_italian | words["is_known_name"][tokens]) & (others <= 1)

    def _regions(self, words: Columns, tokens: np.ndarray, gaps: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """For each token, the region that makes the words around it likeliest. Signs of dialect count three times."""
        uses, count = self._glossary.uses, len(self._glossary.regions)
        owners, rows = np.arange(len(words["form"])).repeat(words["size"]), ranges(words["start"], words["size"])
        weights = np.where(uses["form"][rows] == words["form"][owners], EXACT_WEIGHT, words["itself"][owners] < 0)
        cells = owners * count + uses["region"][rows]
        counts = np.bincount(cells, weights * uses["count"][rows], len(words["form"]) * count).reshape(-1, count)
        rates = counts @ self._glossary.likeness.astype(float) * self._model.arrays["region_scales"]
        scores = np.rint(16 * np.log1p(rates)).astype(np.int32)[tokens]
        scores[strengths > 0] *= 3
        return (sums_around(scores, gaps, _REGION_REACH) + scores // 2).argmax(1)

    def _options(self, types: Columns) -> Columns:
        """A row for each type and gloss: its uses as spelt and however spelt, and the cost of reaching it by sound.

        A name gets only what is listed with its very spelling.
        """
        uses, everyone, is_name = self._glossary.uses, np.arange(len(types["form"])), types["case"] == _NAME
        owners, rows = everyone.repeat(types["size"]), ranges(types["start"], types["size"])
        is_exact = uses["form"][rows] == types["form"][owners]
        owners, rows, is_exact = (column[is_exact | ~is_name[owners]] for column in (owners, rows, is_exact))
        likeness = self._glossary.likeness[uses["region"][rows], types["region"][owners]]
        loose = uses["count"][rows] / (COUNT_STEPS * LIKENESS_STEPS) * likeness
        is_italian = types["is_word"] & (types["zipf"] >= _FAMILIAR_ZIPF)
        is_open = types["is_spelt"] & (types["length"] > 2) & ~(is_italian | is_name | types["is_chat"])
        sought = np.flatnonzero(is_open & (np.bincount(owners, loose * is_exact, len(everyone)) < _WELL_ATTESTED))
        stand_ins, strangers = self._model.arrays["stand_ins"], sought[~types["is_word"][sought]]
        found = self._by_sound(types["text"][sought], types["region"][sought])
        owners = np.concatenate([owners, everyone, strangers.repeat(len(stand_ins)), sought[found.words]])
        glosses = np.concatenate(
            [uses["gloss"][rows], np.full(len(everyone), KEEP), np.tile(stand_ins, len(strangers)), found.glosses]
        )
        glosses[glosses == types["itself"][owners]] = KEEP
        pairs, places = np.unique(owners << 32 | glosses + 1, return_inverse=True)
        options = {
            "type": pairs >> 32,
            "gloss": (pairs & 0xFFFFFFFF) - 1,
            "exact": np.bincount(places[: len(rows)], loose * is_exact, len(pairs)),
            "loose": np.bincount(places[: len(rows)], loose, len(pairs)),
            "cost": np.full(len(pairs), np.inf),
        }
        options["cost"][places[len(places) - len(found.costs) :]] = found.costs / COST_STEPS
        options["word"] = np.where(options["gloss"] == KEEP, types["itself"][options["type"]], options["gloss"])
        return self._pruned(options)

    def _pruned(self, options: Columns) -> Columns:
        """Rank each type's options, and drop the least likely of those that are listed."""
        keeps = options["gloss"] == KEEP
        weights = options["exact"] + options["loose"] / 16 + 9 * np.exp(-options["cost"])
        weights *= keeps | (of_glosses(self._model, "upos", options["word"]) > 0)
        order = np.lexsort((-weights, options["type"]))
        options["rank"] = np.empty_like(order)
        options["rank"][order] = np.arange(len(order)) - options["type"].searchsorted(options["type"])
        is_kept = keeps | (options["loose"] == 0) | ((options["rank"] < _MOST_LISTED) & (weights > 0))
        return {name: column[is_kept] for name, column in options.items()}
