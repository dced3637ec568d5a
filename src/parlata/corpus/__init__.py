"""Counting and searching a corpus. It is read in parts, so its size costs time and not memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from parlata.corpus.context import lines_in_context, near_matches
from parlata.corpus.counting import FrequencyList, log_likelihood, looked_up, per_million, ranked
from parlata.corpus.query import Query
from parlata.corpus.reading import read_words, whole_texts
from parlata.corpus.words import PLACES, Words, field_key, metadata_names, present
from parlata.errors import InputError
from parlata.formats.columns import listed
from parlata.formats.files import PathName, expand
from parlata.formats.readers.table import ReadOptions
from parlata.lexicon.reading import XPOS
from parlata.running.job import Progress

if TYPE_CHECKING:
    from parlata.tagging.tagger import Tagger

FIELDS = ("lemma", "upos", "form", "norm", "token", "xpos", "feats", "nonstandard", "deprel")
_CLASSES = {"CONTENT": ["NOUN", "PROPN", "VERB", "ADJ", "ADV"], "ALL": list(XPOS), **{upos: [upos] for upos in XPOS}}
_DEFAULT = ("lemma", "upos")


class Corpus:
    """Files and folders of what `parlata tag` reads or wrote. Answers are Arrow tables.

    `tagger`, or a function that makes one, tags what is not tagged yet. `where` keeps the texts whose metadata has
    some values, as in {"autore": "Verga"} or {"anno": [1881, 1882]}.
    """

    def __init__(
        self,
        paths: PathName | Iterable[PathName],
        tagger: "Tagger | Callable[[], Tagger] | None" = None,
        where: Mapping[str, object] | None = None,
        reading: ReadOptions | None = None,
        jobs: int | None = 1,
        progress: Progress | None = None,
    ) -> None:
        if not (tagger is None or callable(tagger)):
            raise InputError(f"{tagger!r} is no tagger: give several files in one list")
        named = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
        self.paths, self._jobs, self._progress = expand(named, documents=True), jobs, progress
        self._reading = (reading or ReadOptions())._replace(folders=tuple(filter(Path.is_dir, named)))
        self._where = {name: list(map(str, _several(values))) for name, values in (where or {}).items()}
        self._open_tagger = cache(lambda: _opened(tagger))

    def count(
        self,
        fields: str | Sequence[str] = _DEFAULT,
        classes: str | Sequence[str] = (),
        by: str | Sequence[str] = (),
        against: "Corpus | PathName | Iterable[PathName] | None" = None,
        top: int | None = None,
    ) -> pa.Table:
        """A frequency list or, `against` another corpus, the words that this one uses more, by log-likelihood.

        `classes` are UPOS tags, "content" or "all". By default they are all but punctuation, which no total counts.
        """
        by = list(dict.fromkeys(_several(by)))
        fields = [field for field in _fields(fields) if field not in by]
        table, totals = self._counts(fields, classes, by)
        count, total = table["count"].to_numpy(), looked_up(table, totals, by)
        table = table.append_column("per_million", [per_million(count, total)])
        if against is None:
            return ranked(table, by, "count", fields, top)
        against = against if isinstance(against, Corpus) else Corpus(against, self._open_tagger, jobs=self._jobs)
        reference, totals = against._counts(fields, classes, [])
        other, other_total = looked_up(table, reference, fields), looked_up(table, totals, [])
        if not totals["count"][0].as_py():
            raise InputError("The corpus to compare with has no words: give another")
        added = {
            "reference_count": other,
            "reference_per_million": per_million(other, other_total),
            "log_likelihood": log_likelihood(count, total, other, other_total).round(2),
            "log_ratio": np.log2(count / total.clip(1) / (other.clip(0.5) / other_total)).round(2),
        }
        table = pa.table(dict(zip(table.column_names, table.columns, strict=True)) | added)
        return ranked(table.filter(count * other_total > other * total), by, "log_likelihood", fields, top)

    def concordance(self, query: str, context: int = 8, keep: Sequence[str] | None = None) -> pa.Table:
        """A line for each match, with `context` tokens on each side, and the metadata to `keep`, or all of it."""
        return pa.concat_tables(self.concordance_parts(query, context, keep), promote_options="default")

    def concordance_parts(self, query: str, context: int = 8, keep: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The same as it is found, after an empty part that has the fixed columns."""
        pattern, kept = Query(query), [name for name in _several(keep or ()) if name not in ("file", "row", "id")]
        if context < 0:
            raise InputError(f"The context cannot be {context} tokens: give 0 or more")
        names = ["file", "row", "id", "left", "match", "right", *kept]
        yield pa.table({name: pa.array([], pa.int64() if name == "row" else pa.string()) for name in names})
        tables = self._tables([*PLACES, "id", "token", *pattern.fields], [*kept, *pattern.fields], keep is None)
        for words in whole_texts(tables):
            starts, stops = self._matches(pattern, words)
            if len(starts):
                found = {"row": words.numbers("row")[starts], **lines_in_context(words, starts, stops, context)}
                own = names + (metadata_names(words.table.column_names) if keep is None else [])
                yield pa.table({name: found[name] if name in found else words.texts(name, starts) for name in own})

    def collocates(
        self,
        query: str,
        window: int = 5,
        fields: str | Sequence[str] = _DEFAULT,
        classes: str | Sequence[str] = (),
        top: int | None = None,
    ) -> pa.Table:
        """The words that are commoner within `window` words of a match, in its sentence, than elsewhere."""
        if window < 1:
            raise InputError(f"The window cannot be {window} words: give 1 or more")
        pattern, fields, matches = Query(query), _fields(fields), 0
        frequencies, totals = FrequencyList(fields, ["frequency", "count"]), np.zeros((2, 1), np.int64)
        for words in whole_texts(self._tables([*PLACES, "upos"], [*fields, *pattern.fields])):
            starts, stops = self._matches(pattern, words)
            is_near, (is_word, is_counted) = (
                near_matches(words, starts, stops, window),
                self._counted(words, classes, fields == ["token"]),
            )
            frequencies.add(words, is_counted, is_near)
            totals[:, 0] += np.count_nonzero(is_word & is_near), np.count_nonzero(is_word & ~is_near)
            matches += len(starts)
        table = frequencies.table().select([*fields, "count", "frequency"])
        count, frequency = table["count"].to_numpy(), table["frequency"].to_numpy()
        is_drawn = (count * totals[1] > (frequency - count) * totals[0]) | (count == frequency)
        table, count, frequency = table.filter(is_drawn), count[is_drawn], frequency[is_drawn]
        table = table.append_column(
            "log_likelihood", [log_likelihood(count, totals[0], frequency - count, totals[1]).round(2)]
        )
        table = table.append_column("log_dice", [(14 + np.log2(2 * count / (matches + frequency))).round(2)])
        return ranked(table, [], "log_likelihood", fields, top)

    def _counts(self, fields: list[str], classes: str | Sequence[str], by: list[str]) -> tuple[pa.Table, pa.Table]:
        """The frequencies, and each group's number of words."""
        frequencies, totals = FrequencyList(by + fields), FrequencyList(by)
        of_tokens = fields == ["token"]
        tables = self._tables(["upos", *PLACES * of_tokens], by + fields)
        for words in whole_texts(tables) if of_tokens else map(Words, tables):
            is_word, is_counted = self._counted(words, classes, of_tokens)
            frequencies.add(words, is_counted)
            totals.add(words, is_word)
        return frequencies.table(), totals.table()

    def _counted(self, words: Words, classes: str | Sequence[str], of_tokens: bool) -> tuple[np.ndarray, np.ndarray]:
        """Which words count towards the total, and which are listed."""
        names, is_kept = [name.upper() for name in _listed(classes)], self._is_kept(words)
        if unknown := [name for name in names if name not in _CLASSES]:
            raise InputError(f"Unknown class {unknown[0]!r}: choose among {', '.join(_CLASSES)}")
        is_word = is_kept & ~words.among("upos", ["PUNCT"])
        is_counted = is_kept & words.among("upos", (u for name in names for u in _CLASSES[name])) if names else is_word
        return (words.once_a_token(is_word), words.once_a_token(is_counted)) if of_tokens else (is_word, is_counted)

    def _is_kept(self, words: Words) -> np.ndarray:
        return np.all([np.ones(len(words), bool), *(words.among(*pair) for pair in self._where.items())], 0)

    def _matches(self, pattern: Query, words: Words) -> tuple[np.ndarray, np.ndarray]:
        starts, stops = pattern.matches(words)
        is_kept = self._is_kept(words)[starts]
        return starts[is_kept], stops[is_kept]

    def _tables(self, fixed: Sequence[str], asked: Sequence[str], metadata: bool = False) -> Iterator[pa.Table]:
        """The words, with some columns. Each that the user `asked` for must be in some file."""
        asked, seen = [*asked, *self._where], dict[str, None]()

        def columns(names: list[str]) -> list[str]:
            seen.update(dict.fromkeys(names))
            return present([*fixed, *asked, *(metadata_names(names) if metadata else ())], names)

        yield from read_words(self.paths, self._reading, self._open_tagger, columns, self._jobs, self._progress)
        for name in (name for name in asked if seen and not present([name], seen)):
            remedy = "tag it with --parse" if name == "deprel" else f"it has {listed(['file', *metadata_names(seen)])}"
            raise InputError(f"The corpus has no {name!r}: {remedy}")


def _several(values: object) -> list:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _listed(names: str | Sequence[str]) -> list[str]:
    return [name.strip() for own in _several(names) for name in own.split(",") if name.strip()]


def _fields(fields: str | Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(map(field_key, _listed(fields) or _DEFAULT)))
    if unknown := [name for name in names if name not in FIELDS]:
        raise InputError(f"Unknown field {unknown[0]!r}: choose among {', '.join(FIELDS)}")
    return names


def _opened(tagger: "Tagger | Callable[[], Tagger] | None") -> "Tagger":
    from parlata.tagging.tagger import Tagger

    return tagger if isinstance(tagger, Tagger) else (tagger or Tagger)()
