"""The API's requests and responses, as its OpenAPI page describes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from parlata.tagging.tagsets import TAGSETS

MAX_TEXTS = 10_000


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Texts(Shape):
    # A constraint makes pydantic check that a string is valid Unicode.
    texts: list[Annotated[str, Field(min_length=0)]] = Field(
        max_length=MAX_TEXTS, fail_fast=True, examples=[["Aò, ma che stai a dì?", "Portamelo domani."]]
    )


class TagRequest(Texts):
    tagset: Literal[TAGSETS] = "ud"  # type: ignore[valid-type]
    """What `xpos` holds."""
    lines: bool = False
    """Take each line as exactly one sentence."""
    explain: bool = False
    """Add each word's readings, and the reason for the choice."""
    parse: bool = False
    """Add each word's `head` and `deprel`."""


class LocateRequest(Texts):
    always: bool = False
    """Answer even where there is no dialect."""


class Word(Shape):
    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    start: int
    """In code points. The words of a split token share its span."""
    end: int
    confidence: float
    standard: bool
    """False for foreign, dialect, misspelt and unknown words."""
    nonstandard: Literal["dialect", "spelling", "old", "foreign", "unknown"] | None
    norm: str
    """Its form in standard Italian."""
    head: int | None = None
    """With `parse`: the `id` of the word that it depends on, or 0 for the root."""
    deprel: str | None = None
    multiword: str | None = None
    multiword_upos: str | None = None
    readings: list[dict[str, Any]] | None = None
    """With `explain`: each reading's `words`, `step`, `tag` and `probability`."""
    reason: str | None = None


class Sentence(Shape):
    text: str
    start: int
    end: int
    words: list[Word]


class Tagged(Shape):
    text: str
    sentences: list[Sentence]


class Normalized(Shape):
    text: str
    pred_text: str
    """In standard Italian, word for word."""


class Evidence(Shape):
    word: str
    start: int
    """In code points."""
    end: int
    weight: float
    area: str


class Located(Shape):
    """Every `pred_` field but the share is null when the locator abstains."""

    text: str
    pred_region: str | None
    pred_latitude: float | None
    pred_longitude: float | None
    pred_place: str | None
    pred_variety: str | None
    pred_confidence: float | None
    """The probability that the region is right."""
    pred_radius_km: float | None
    """Holds the true place four times in five."""
    pred_evidence: list[Evidence] | None
    pred_family: str | None
    pred_family_confidence: float | None
    pred_family_iso: str | None
    """The family's ISO 639-3 code, if it has one."""
    pred_dialect_share: float | None
    """The share of the words that are dialect."""


class Health(Shape):
    status: Literal["ok"]
    version: str


class Problem(Shape):
    detail: str
