"""Some consecutive words of a corpus, as columns. A question is put once to each distinct value of a column."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parlata.caching import lazy
from parlata.errors import InputError
from parlata.formats.columns import column_key
from parlata.formats.tagged.words import COLUMNS

PLACES = ("file", "row", "word", "start", "end")  # what tells where sentences and tokens start
_STAND_INS = {"token": "form", "norm": "form"}  # for tables that lack them


@lru_cache(1024)
def field_key(name: str) -> str:
    """The same for a name in every format, and however it is typed."""
    return re.sub(r"\W+", "_", column_key(name)).strip("_")


def present(wanted: Iterable[str], names: Iterable[str]) -> list[str]:
    """Those of a table's columns that are needed for some wanted ones."""
    keys = {field_key(name): name for name in reversed(list(names))}
    found = (keys.get(key) or keys.get(_STAND_INS.get(key, f"source_{key}")) for key in map(field_key, wanted))
    return list(dict.fromkeys(filter(None, found)))


def metadata_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in COLUMNS]


class Words:
    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self._coded: dict[str, tuple[pa.Array, np.ndarray]] = {}

    def __len__(self) -> int:
        return self.table.num_rows

    def coded(self, name: str) -> tuple[pa.Array, np.ndarray]:
        """A column as text: its values, and each word's place among them. What is missing is empty."""
        if name not in self._coded:
            found = present([name], self.table.column_names)
            column = self.table[found[0]].combine_chunks() if found else pa.nulls(len(self), pa.string())
            column = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
            values = pa.concat_arrays([column.dictionary.cast(pa.string()).fill_null(""), pa.array([""])])
            self._coded[name] = values, column.indices.fill_null(len(values) - 1).to_numpy()
        return self._coded[name]

    def test(self, name: str, test: Callable[[pa.Array], pa.Array]) -> np.ndarray:
        """Which words pass a test of a column's values."""
        values, codes = self.coded(name)
        return test(values).to_numpy(zero_copy_only=False).take(codes)

    def among(self, name: str, wanted: Iterable[str]) -> np.ndarray:
        """In any letter case."""
        lowered = pa.array([value.lower() for value in wanted], pa.string())
        return self.test(name, lambda values: pc.is_in(pc.utf8_lower(values), lowered))

    def texts(self, name: str, words: np.ndarray) -> pa.Array:
        values, codes = self.coded(name)
        return values.take(codes[words])

    def numbers(self, name: str) -> np.ndarray:
        try:
            return self.table[name].cast(pa.int64()).to_numpy()
        except (KeyError, pa.ArrowInvalid) as error:
            raise InputError(
                f"A table of words lacks the numbers in {name!r}: give it as parlata tag wrote it"
            ) from error

    @lazy
    def sentences(self) -> np.ndarray:
        """The number of each word's sentence."""
        return (self.numbers("word") == 1).cumsum(dtype=np.int32)

    @lazy
    def tokens(self) -> np.ndarray:
        """The number of each word's token. The words of one share its offsets."""
        starts = self.numbers("start")
        return (self.opens_text | np.append(True, starts[1:] != starts[:-1])).cumsum(dtype=np.int32)

    def once_a_token(self, is_chosen: np.ndarray) -> np.ndarray:
        """The first of each token's chosen words."""
        chosen, is_first = np.flatnonzero(is_chosen), np.zeros(len(self), bool)
        is_first[chosen[np.diff(self.tokens[chosen], prepend=0) > 0]] = True
        return is_first

    @lazy
    def opens_text(self) -> np.ndarray:
        """Whether each word is the first of a table's row, a document's paragraph or a piece of plain text."""
        rows, starts, (names, files) = self.numbers("row"), self.numbers("start"), self.coded("file")
        files = names.dictionary_encode().indices.to_numpy()[files]
        return np.append(True, (rows[1:] != rows[:-1]) | (files[1:] != files[:-1]) | (starts[1:] < starts[:-1]))
