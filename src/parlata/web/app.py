"""The server's application: the API, the page, and the guards around them."""

import mimetypes
from collections.abc import Callable, Collection
from functools import cache
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from starlette.middleware.trustedhost import TrustedHostMiddleware

from parlata.errors import InputError
from parlata.locating.locator import Locator
from parlata.tagging.tagger import Tagger
from parlata.web.api import api_routes
from parlata.web.guard import Guard
from parlata.web.page import page_routes
from parlata.web.uploads import upload_routes

MAX_BODY = 1_000_000  # bytes
_FILE_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    make_tagger: Callable[..., Tagger] = Tagger,
    locator_folder: Path | None = None,
    address: str = "127.0.0.1",
    public_names: Collection[str] = (),
) -> FastAPI:
    """`make_tagger` takes `tagset`, `explain` and `parse`. `address` is the IP address that the server is bound to."""
    locator = Locator.load(locator_folder) if locator_folder else Locator()
    app = FastAPIOffline(
        title="Parlata",
        summary="Tag, normalise and locate Italian as people really write it.",
        version=version("parlata"),
        redoc_url=None,
        favicon_url="icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
        max_body_size=MAX_BODY,
        telemetry={"exclude": lambda _: True},
        exception_handlers={RequestValidationError: _malformed, InputError: _unusable},
    )
    get_tagger = cache(make_tagger)
    app.include_router(api_routes(get_tagger, locator), prefix="/api")
    app.include_router(page_routes(get_tagger, locator), prefix="/page", include_in_schema=False)
    app.include_router(upload_routes(get_tagger, locator_folder), prefix="/page", include_in_schema=False)
    for suffix, kind in _FILE_TYPES.items():  # Windows's registry may say text/plain, which browsers refuse to run
        mimetypes.add_type(kind, suffix)
    app.frontend("/", directory=Path(__file__).with_name("static"), fallback=None)
    app.add_middleware(Guard, public_names=public_names)
    if ip_address(address).is_loopback or public_names:
        own = ["localhost", "127.0.0.1", "[::1]", address]
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*own, *public_names], www_redirect=False)
    return app


async def _malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    """One line, where FastAPI's own answer would quote the whole body for each fault."""
    if isinstance(error.body, bytes):  # it was not parsed
        return JSONResponse({"detail": "Send the body as JSON, with Content-Type: application/json"}, 422)
    fault = error.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"}, 422)


async def _unusable(_: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)
