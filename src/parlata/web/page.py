"""What the page asks for as someone types."""

from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from parlata.errors import InputError
from parlata.formats.files import CORPUS_EXTENSIONS, DOCUMENTS, EXTENSIONS
from parlata.locating.families import FAMILY_OF
from parlata.locating.gazetteer import italy
from parlata.locating.guess import Place
from parlata.locating.locator import Locator
from parlata.plots import outline
from parlata.tagging.tagger import Tagger
from parlata.tagging.tagsets import TAGSETS
from parlata.web.areas import area_outlines
from parlata.web.schemas import Shape
from parlata.web.uploads import FORMATS, MAX_UPLOAD

MAX_CHARACTERS = 20_000
MARKERS = 16
LEADING = 0.55  # of a word's largest share, from which an area counts as one of its homes
_EXTENSIONS = [*EXTENSIONS, *(extension for extension, form in CORPUS_EXTENSIONS.items() if form in DOCUMENTS)]


class Text(Shape):
    text: str = Field(max_length=MAX_CHARACTERS)
    always: bool = False


def page_routes(get_tagger: Callable[..., Tagger], locator: Locator) -> APIRouter:
    router = APIRouter()

    @router.get("/setup")
    @cache
    def setup() -> dict[str, Any]:
        return {
            "italy": {"regions": list(outline.regions().values()), "areas": area_outlines(), "credit": outline.CREDIT},
            "tagsets": TAGSETS,
            "max_characters": MAX_CHARACTERS,
            "uploads": {"max_bytes": MAX_UPLOAD, "extensions": _EXTENSIONS, "formats": FORMATS},
        }

    @router.post("/locate")
    def locate(request: Text) -> dict[str, Any]:
        guess = locator(request.text, request.always)
        evidence = [item._asdict() | {"homes": _homes(locator.where(item.word))} for item in guess.evidence]
        rankings = {"regions": guess.regions, "places": _named(guess.places)}
        return guess.to_dict("") | {"reason": guess.reason, "evidence": evidence} | rankings

    @router.post("/word")
    def word(request: Text) -> list[tuple[str, float, str | None]]:
        return _named(locator.where(request.text))

    @router.post("/area")
    def area(request: Text) -> dict[str, Any]:
        """The text is an area's name."""
        unlisted = Place(request.text, None, None, None, None)
        place = next((place for place in italy().places if place.name == request.text), unlisted)
        family = FAMILY_OF.get(place.variety)
        try:
            markers = [marker._asdict() for marker in locator.words(place.name, most=MARKERS)]
        except InputError:  # the model is an encoder, or has no texts from there
            markers = []
        return place._asdict() | {"family": family and family.name, "markers": markers}

    @router.post("/tree")
    def tree(request: Text) -> str:
        """The text is one sentence."""
        document = get_tagger(tagset="ud", explain=False, parse=True)(" ".join(request.text.split()), lines=True)
        return document.sentences[0].to_svg() if document.sentences else ""

    return router


def _named(places: list[tuple[Place, float]]) -> list[tuple[str, float, str | None]]:
    return [(place.name, round(probability, 4), place.region) for place, probability in places]


def _homes(places: list[tuple[Place, float]]) -> list[str]:
    """The regions that lead on a word's map. `Evidence.area` leans to the text's answer, so it may not be one."""
    leaders = (place for place, share in places if share >= LEADING * places[0][1])
    return list(dict.fromkeys(place.region or place.name for place in leaders))
