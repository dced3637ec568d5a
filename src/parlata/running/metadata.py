"""Which of a text's metadata goes to the output, and under what names."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from parlata.formats.cells import to_text
from parlata.formats.columns import column_key, distinct
from parlata.formats.tagged.words import COLUMNS
from parlata.progress import note

LONGEST_VALUE = 1000  # characters. A value is written again with each word, so long ones would swell the output
_TAKEN = {*COLUMNS, "text", "sent_id", "newdoc", "newdoc_id", "newpar", "newpar_id", "parallel_id", "global.columns"}


class Keeper:
    """It keeps the metadata that is named or, with no names, all that is short. It serves one run."""

    def __init__(self, names: Sequence[str] | None) -> None:
        self._wanted = None if names is None else {column_key(name): name for name in names}
        self._seen, self._too_long = set[str](), set[str]()
        self._names = lru_cache(256)(self._output_names)

    def __call__(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        kept = {new: metadata[old] for old, new in self._names(tuple(metadata))}
        for name, value in kept.items() if self._wanted is None else ():
            if isinstance(value, str | list | bytes) and len(to_text(value)) > LONGEST_VALUE:
                kept[name] = None
                if name not in self._too_long:
                    self._too_long.add(name)
                    note(f"Values of {name!r} with over {LONGEST_VALUE:,} characters are left out: --keep names it")
        return kept

    def _output_names(self, names: tuple[str, ...]) -> list[tuple[str, str]]:
        """A name that the output has already gains source_."""
        pairs = zip(names, distinct([f"source_{n}" if column_key(n) in _TAKEN else n for n in names]), strict=True)
        keyed = [(pair, set(map(column_key, pair))) for pair in pairs]
        self._seen.update(*(keys for _, keys in keyed))
        return [pair for pair, keys in keyed if self._wanted is None or not keys.isdisjoint(self._wanted)]

    def missing(self) -> list[str]:
        """The names that no text has had."""
        return [name for key, name in (self._wanted or {}).items() if key not in self._seen]
