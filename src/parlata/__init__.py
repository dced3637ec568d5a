"""Tag and locate Italian as people really write it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from parlata.errors import InputError, ModelError, ParlataError

if TYPE_CHECKING:
    from parlata.corpus import Corpus
    from parlata.locating.guess import Evidence, Guess, Marker
    from parlata.locating.locator import Locator
    from parlata.tagging.document import Document, Sentence, Token, Word
    from parlata.tagging.tagger import Tagger

__all__ = [
    "Corpus",
    "Document",
    "Evidence",
    "Guess",
    "InputError",
    "Locator",
    "Marker",
    "ModelError",
    "ParlataError",
    "Sentence",
    "Tagger",
    "Token",
    "Word",
]

# Imported on first use, so that one job does not pay for the other's start-up.
_HOMES = {
    **dict.fromkeys(["Evidence", "Guess", "Marker"], "locating.guess"),
    **dict.fromkeys(["Document", "Sentence", "Token", "Word"], "tagging.document"),
    "Corpus": "corpus",
    "Locator": "locating.locator",
    "Tagger": "tagging.tagger",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'parlata' has no attribute {name!r}")
    return getattr(import_module(f"parlata.{_HOMES[name]}"), name)
