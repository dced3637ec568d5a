"""Uploaded tables. Each is read by a process of its own, in a folder that goes when the request ends."""

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import anyio
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

MAX_UPLOAD = 100_000_000  # bytes
MAX_WORKERS = 2
_EXTENSION = re.compile(r"(\.[a-z]{1,8})?(\.gz)?\Z")


async def _request_stack() -> AsyncIterator[AsyncExitStack]:
    """Closed once the response has been sent, or its client has gone."""
    async with AsyncExitStack() as stack:
        yield stack


def _reading(
    column: str | None = None, sheet: str | None = None, header_row: Annotated[int | None, Query(ge=0)] = None
) -> dict[str, Any]:
    return {"column": column, "sheets": [] if sheet is None else [sheet], "header_row": header_row}


Stack = Annotated[AsyncExitStack, Depends(_request_stack)]
Reading = Annotated[dict[str, Any], Depends(_reading)]


def upload_routes(locator_folder: Path | None) -> APIRouter:
    router = APIRouter()
    turns = anyio.Semaphore(MAX_WORKERS)
    model = locator_folder and str(locator_folder.resolve())

    async def work_on(request: Request, stack: AsyncExitStack, name: str, task: dict[str, Any]) -> Response:
        path = Path(stack.enter_context(TemporaryDirectory(prefix="parlata-")), _safe_name(name))
        try:
            async with await anyio.open_file(path, "wb") as file:
                async for block in request.stream():
                    await file.write(block)
        except ClientDisconnect:
            return Response(status_code=400)
        await stack.enter_async_context(turns)
        worker = await _start_worker(path, task)
        stack.push_async_callback(_end_worker, worker)
        return StreamingResponse(worker.stdout, media_type="application/x-ndjson")

    @router.post("/inspect", max_body_size=MAX_UPLOAD)
    async def inspect(request: Request, stack: Stack, reading: Reading, name: str) -> Response:
        return await work_on(request, stack, name, {"task": "inspect", "reading": reading})

    @router.post("/locate-file", max_body_size=MAX_UPLOAD)
    async def locate_file(
        request: Request,
        stack: Stack,
        reading: Reading,
        name: str,
        to: Literal["xlsx", "csv", "tsv", "jsonl", "parquet", "geojson"],
        always: bool = False,
        prefix: str = "pred_",
    ) -> Response:
        task = {"task": "locate", "reading": reading, "model": model, "form": to}
        return await work_on(request, stack, name, task | {"options": {"always": always, "prefix": prefix}})

    return router


def _safe_name(name: str) -> str:
    """Only the extension is kept, since it tells the format."""
    return "upload" + "".join(_EXTENSION.findall(name.lower())[0])


async def _start_worker(path: Path, task: dict[str, Any]) -> Any:
    """The worker's own temporary files go beside the upload. Its tracebacks could quote a text, so they are dropped."""
    command = [sys.executable, "-P", "-m", "parlata.web.worker", path.name, json.dumps(task)]
    environment = os.environ | {"TMPDIR": str(path.parent), "OMP_NUM_THREADS": "1"}
    return await anyio.open_process(command, cwd=path.parent, env=environment, stderr=subprocess.DEVNULL)


async def _end_worker(worker: Any) -> None:
    # `worker.kill` would poll the process first. That can take its exit status from asyncio, which complains.
    if worker.returncode is None:
        with suppress(OSError):
            os.kill(worker.pid, signal.SIGTERM)
    with anyio.CancelScope(shield=True):
        await worker.aclose()
