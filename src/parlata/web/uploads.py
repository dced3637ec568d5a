"""Uploaded files. Each is read by a process of its own, in a folder that goes when the request ends."""

import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, get_args

import anyio
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from parlata.formats.readers.table import ReadOptions
from parlata.tagging.tagger import Tagger
from parlata.tagging.tagsets import TAGSETS
from parlata.web import inspecting, results
from parlata.web.worker import TASK_FILE, Task

MAX_UPLOAD = 100_000_000  # bytes
MAX_WORKERS = 2
TableFormat = Literal["xlsx", "csv", "tsv", "jsonl", "parquet"]
LocatedFormat = Literal[TableFormat, "geojson"]
NormalizedFormat = Literal[TableFormat, "text"]
TaggedFormat = Literal["conllu", "vertical", "xml", TableFormat, "text"]
FORMATS = {"locate": get_args(LocatedFormat), "normalize": get_args(NormalizedFormat), "tag": get_args(TaggedFormat)}
_EXTENSION = re.compile(r"(\.[a-z]{1,8})?(\.gz)?\Z")
_LONGEST_NAME = 255


async def _request_stack() -> AsyncIterator[AsyncExitStack]:
    """Closed once the response has been sent, or its client has gone."""
    async with AsyncExitStack() as stack:
        yield stack


class Upload:
    """A request whose body is a file, with the file's name and how to read it."""

    def __init__(
        self,
        request: Request,
        stack: Annotated[AsyncExitStack, Depends(_request_stack)],
        name: str,
        column: str | None = None,
        sheet: Annotated[list[str] | None, Query()] = None,
        header_row: Annotated[int | None, Query(ge=0)] = None,
    ) -> None:
        self.request, self.stack = request, stack
        self.name = "".join(filter(str.isprintable, name))[-_LONGEST_NAME:]
        self.reading = ReadOptions(column, sheets=tuple(sheet or ()), header_row=header_row)


Uploaded = Annotated[Upload, Depends()]


def upload_routes(get_tagger: Callable[..., Tagger], locator_folder: Path | None) -> APIRouter:
    router = APIRouter()
    work_on = partial(_work_on, anyio.Semaphore(MAX_WORKERS))
    model = locator_folder and locator_folder.resolve()

    def plain_tagger() -> Tagger:
        return get_tagger(tagset="ud", explain=False, parse=False)

    def chosen_tagger(tagset: Literal[TAGSETS] = "ud", parse: bool = False) -> Tagger:  # type: ignore[valid-type]
        return get_tagger(tagset=tagset, explain=False, parse=parse)

    @router.post("/inspect", max_body_size=MAX_UPLOAD)
    async def inspect(upload: Uploaded) -> Response:
        return await work_on(upload, inspecting.inspect)

    @router.post("/locate-file", max_body_size=MAX_UPLOAD)
    async def locate_file(upload: Uploaded, to: LocatedFormat, always: bool = False, prefix: str = "pred_") -> Response:
        return await work_on(upload, partial(results.locate, model, to, always, prefix))

    @router.post("/normalize-file", max_body_size=MAX_UPLOAD)
    async def normalize_file(upload: Uploaded, to: NormalizedFormat, prefix: str = "pred_") -> Response:
        return await work_on(upload, partial(results.normalize, plain_tagger(), to, prefix))

    @router.post("/tag-file", max_body_size=MAX_UPLOAD)
    async def tag_file(
        upload: Uploaded, to: TaggedFormat, tagger: Annotated[Tagger, Depends(chosen_tagger)]
    ) -> Response:
        return await work_on(upload, partial(results.tag, tagger, to))

    return router


async def _work_on(turns: anyio.Semaphore, upload: Upload, work: Callable[..., None]) -> Response:
    folder = anyio.Path(upload.stack.enter_context(TemporaryDirectory(prefix="parlata-")))
    task = Task(work, _safe_name(upload.name), upload.name, upload.reading)
    try:
        async with await (folder / task.path).open("wb") as file:
            async for block in upload.request.stream():
                await file.write(block)
    except ClientDisconnect:
        return Response(status_code=400)
    await (folder / TASK_FILE).write_bytes(pickle.dumps(task))
    return StreamingResponse(_events(turns, upload.stack, Path(folder)), media_type="application/octet-stream")


async def _events(turns: anyio.Semaphore, stack: AsyncExitStack, folder: Path) -> AsyncIterator[bytes]:
    """The worker's output, after a line of our own if it must wait for its turn."""
    if not turns.value:
        yield b'{"stage": "waiting"}\n'
    await stack.enter_async_context(turns)
    with anyio.CancelScope(shield=True):  # a client that leaves just now must not leave a process behind
        worker = await _start_worker(folder)
        stack.push_async_callback(_end_worker, worker)
    async for block in worker.stdout:
        yield block


def _safe_name(name: str) -> str:
    """Only the extension is kept, since it tells the format."""
    return "upload" + "".join(_EXTENSION.findall(name.lower())[0])


async def _start_worker(folder: Path) -> Any:
    """The worker's own temporary files go beside the upload. Its tracebacks could quote a text, so they are dropped."""
    command = [sys.executable, "-P", "-c", "from parlata.web.worker import main; main()"]
    environment = os.environ | {"TMPDIR": str(folder), "OMP_NUM_THREADS": "1"}
    return await anyio.open_process(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)


async def _end_worker(worker: Any) -> None:
    # `worker.kill` would poll the process first. That can take its exit status from asyncio, which complains.
    if worker.returncode is None:
        with suppress(OSError):
            os.kill(worker.pid, signal.SIGTERM)
    with anyio.CancelScope(shield=True):
        await worker.aclose()
