"""parlata serve"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parlata.cli.options import Engine, Lexicon, ParserFolder, open_tagger
from parlata.errors import require
from parlata.progress import note

if TYPE_CHECKING:
    from parlata.tagging.tagger import Tagger


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. The server has no passwords.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name that the server is reached by, as by a proxy.")
    ] = None,
    engine: Engine = None,
    tagger: Annotated[Path | None, typer.Option(help="A tagger's model folder, instead of a bundled one.")] = None,
    locator: Annotated[Path | None, typer.Option(help="A locator's model folder, instead of the bundled one.")] = None,
    parser: ParserFolder = None,
    lexicon: Lexicon = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
) -> None:
    """Serve the web page and the JSON API."""
    from parlata.cli.plan import use_one_thread
    from parlata.collector import collect_rarely

    use_one_thread()
    require("web", "fastapi", "fastapi_offline", "shapely", "uvicorn")
    from parlata.web import server
    from parlata.web.app import create_app

    def make_tagger(tagset: str, explain: bool, parse: bool) -> "Tagger":
        return open_tagger(engine, tagger, tagset, lexicon, explain, parse=parse and (parser or True))

    with server.listen(host, port) as listener:
        if parser:  # a damaged one stops the start, not the first tree
            make_tagger("ud", explain=False, parse=True)
        app = create_app(make_tagger, locator, listener.getsockname()[0], allow_host or ())
        url = server.page_url(listener)
        note(f"Parlata is at {url} (API: {url}docs). Ctrl-C stops it.")
        if browser and sys.stderr.isatty():
            typer.launch(url)
        collect_rarely()
        server.run(app, listener)
