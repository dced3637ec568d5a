"""What the page asks for as someone types."""

from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from parlata.locating.guess import Place
from parlata.locating.locator import Locator
from parlata.plots import outline
from parlata.tagging.tagger import Tagger
from parlata.tagging.tagsets import TAGSETS
from parlata.web.areas import area_outlines
from parlata.web.schemas import Shape
from parlata.web.uploads import MAX_UPLOAD

MAX_CHARACTERS = 20_000


class Text(Shape):
    text: str = Field(max_length=MAX_CHARACTERS)
    always: bool = False


def page_routes(get_tagger: Callable[..., Tagger], locator: Locator) -> APIRouter:
    router = APIRouter()

    @router.get("/setup")
    @cache
    def setup() -> dict[str, Any]:
        italy = {"regions": list(outline.regions().values()), "areas": area_outlines(), "credit": outline.CREDIT}
        return {"italy": italy, "tagsets": TAGSETS, "max_characters": MAX_CHARACTERS, "max_upload": MAX_UPLOAD}

    @router.post("/locate")
    def locate(request: Text) -> dict[str, Any]:
        guess = locator(request.text, request.always)
        return guess.to_dict("") | {"reason": guess.reason, "regions": guess.regions, "places": _named(guess.places)}

    @router.post("/word")
    def word(request: Text) -> list[tuple[str, float]]:
        return _named(locator.where(request.text))

    @router.post("/tree")
    def tree(request: Text) -> str:
        """The text is one sentence."""
        document = get_tagger(tagset="ud", explain=False, parse=True)(" ".join(request.text.split()), lines=True)
        return document.sentences[0].to_svg() if document.sentences else ""

    return router


def _named(places: list[tuple[Place, float]]) -> list[tuple[str, float]]:
    return [(place.name, round(probability, 4)) for place, probability in places]
