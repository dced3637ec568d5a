"""Writing a batch by columns: each is an array of bytes, made once for each distinct value."""

from collections.abc import Iterable

import numpy as np
import orjson

from parlata.tagging.batch import TokenTable, objects

_PIECES = 1000  # joined at once, since joining takes 80 bytes of scratch memory for each


def encoded(texts: Iterable[str]) -> np.ndarray:
    return objects(map(str.encode, texts))


def written(numbers: np.ndarray) -> np.ndarray:
    """Writing numbers all at once is quicker than one by one."""
    return objects(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].split(b",")[: len(numbers)])


def joined(*columns: np.ndarray | bytes) -> bytes:
    """Join columns row by row. The first is an array, and plain bytes stand in every row."""
    pieces = [b""] * (len(columns) * len(columns[0]))
    for number, column in enumerate(columns):
        pieces[number :: len(columns)] = [column] * len(columns[0]) if isinstance(column, bytes) else column.tolist()
    return b"".join([b"".join(pieces[start : start + _PIECES]) for start in range(0, len(pieces), _PIECES)])


def reading_forms(batch: TokenTable) -> list[str]:
    """The token that each of the batch's readings is for."""
    forms = np.full(len(batch.readings), "", object)
    forms[batch.tokens["reading"]] = batch.tokens["form"]
    return forms.tolist()
