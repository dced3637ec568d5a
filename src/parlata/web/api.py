"""The JSON API."""

from collections.abc import Callable, Iterable
from typing import Any

from fastapi import APIRouter, Request, Response

from parlata.formats.cells import to_json
from parlata.locating.locator import Locator
from parlata.running.locate import unless_blank
from parlata.tagging.tagger import Tagger
from parlata.web.schemas import Health, Located, LocateRequest, Normalized, Problem, Tagged, TagRequest, Texts

_REFUSALS: dict[int | str, Any] = {
    413: {"description": "The request is too large."},
    422: {"description": "The request is malformed.", "model": Problem},
}


def api_routes(get_tagger: Callable[..., Tagger], locator: Locator) -> APIRouter:
    router = APIRouter()
    get_tagger(tagset="ud", explain=False, parse=False)  # a damaged model stops the start, not the first request

    @router.post("/tag", response_model=list[Tagged], responses=_REFUSALS)
    def tag(request: TagRequest) -> Response:
        """Each text's sentences and words, in order."""
        tagger = get_tagger(tagset=request.tagset, explain=request.explain, parse=request.parse)
        return _json_list(document.to_dict() for document in tagger.pipe(request.texts, request.lines))

    @router.post("/normalize", response_model=list[Normalized], responses=_REFUSALS)
    def normalize(request: Texts) -> Response:
        """Each text in standard Italian, in order."""
        tagger = get_tagger(tagset="ud", explain=False, parse=False)
        pairs = zip(request.texts, tagger.normalize_pipe(request.texts), strict=True)
        return _json_list({"text": text, "pred_text": normalized} for text, normalized in pairs)

    @router.post("/locate", response_model=list[Located], responses=_REFUSALS)
    def locate(request: LocateRequest) -> Response:
        """Where each text's way of writing belongs, in order."""
        guesses = unless_blank(request.texts, locator.pipe(request.texts, request.always))
        pairs = zip(request.texts, guesses, strict=True)
        return _json_list({"text": text} | guess.to_dict() for text, guess in pairs)

    @router.get("/health")
    async def health(request: Request) -> Health:
        """Answers once the models are loaded."""
        return Health(status="ok", version=request.app.version)

    return router


def _json_list(items: Iterable[dict[str, Any]]) -> Response:
    return Response(b"[%b]" % b",".join(map(to_json, items)), media_type="application/json")
