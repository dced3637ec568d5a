"""Running a job on Ray Data. Each worker gets the model once, and then reads and works on whole files."""

import io
import logging
import os
import pickle
import shutil
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple

from parlata.errors import InputError, ParlataError, require
from parlata.formats.files import open_output
from parlata.progress import note
from parlata.running.job import Job, Progress, read_batches
from parlata.staging import contents, partial_name

# The release whose source was read for what a local Ray listens on and contacts. Read the next one's before moving
# this and the bound in pyproject.toml: see _start_local for what to look for.
CHECKED_RAY = "2.61"
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


class FileTask(NamedTuple):
    path: Path
    destination: Path | None  # where the worker writes, or None to send the results back


class Finished(NamedTuple):
    """What a worker sends last for each file."""

    size: int
    notes: str
    error: ParlataError | None


@contextmanager
def connect(address: str) -> Iterator[None]:
    """Join a cluster, or for "local" start one that listens on loopback and contacts nothing else."""
    require("ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # below that, it warns of what Ray Data itself does
    host, _, port = address.rpartition(":")
    if address == "local" or host in ("localhost", "127.0.0.1", "[::1]"):
        # On any system, this keeps Ray to loopback. Its processes read the variable once, when they import it.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    try:
        if address == "local":
            _start_local()
        else:
            if host:  # Ray itself would keep trying for many minutes
                socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
            ray.init(address, **_QUIET)
    except (OSError, ValueError, OverflowError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise ParlataError(
            f"Cannot use Ray at {address} ({cause}): on a node of a running cluster, give auto or the head's HOST:PORT"
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def _start_local() -> None:
    import ray

    if ray.__version__.split(".")[:2] != CHECKED_RAY.split("."):
        raise ParlataError(
            f"Ray {ray.__version__} is not known to keep to this machine: "
            f"run pip install 'ray[data]=={CHECKED_RAY}.*', or start Ray yourself and give its address"
        )
    if not ip_address(ray.util.get_node_ip_address()).is_loopback:
        raise ParlataError(
            "Ray would listen on the network: set RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 before anything imports it"
        )
    # Even with the dashboard and statistics off, Ray's API server asks cloud metadata services where it is. No
    # setting leaves it out, so this is the one private name that is used. A rename would raise, not pass unseen.
    node = ray._private.node.Node
    start_api_server = node.start_api_server
    node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
    try:  # given no number of TPUs, Ray may ask a metadata service about them too
        ray.init("local", include_dashboard=False, num_gpus=0, resources={"TPU": 0}, **_QUIET)
    finally:
        node.start_api_server = start_api_server  # type: ignore[method-assign]


def ray_results(job: Job, paths: Sequence[Path], workers: int | None, progress: Progress) -> Iterator[Any]:
    """The results of every batch, in order, for this process to write."""
    return _run(job, [FileTask(path, None) for path in paths], workers, progress)


def ray_folder(
    job: Job, paths: Sequence[Path], folder: Path, suffix: str, workers: int | None, progress: Progress
) -> None:
    """Have the workers write a file for each input, in a folder that appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or contents(folder)):
        raise InputError(f"{folder} already holds data: name a new or empty folder")
    staging = partial_name(folder.resolve())
    names = [f"{number:06}-{path.name.partition('.')[0][:100]}{suffix}" for number, path in enumerate(paths)]
    staging.mkdir()
    try:
        list(_run(job, [FileTask(p, staging / name) for p, name in zip(paths, names, strict=True)], workers, progress))
        for leftover in staging.glob(".*.partial"):  # from workers that were killed
            leftover.unlink()
        if folder.is_dir() and not contents(folder):
            shutil.rmtree(folder.resolve())  # Windows does not rename onto an empty folder
        staging.replace(folder.resolve())
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _run(job: Job, tasks: list[FileTask], workers: int | None, progress: Progress) -> Iterator[Any]:
    import ray
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.execution_options.preserve_order = tasks[0].destination is None
    context.target_max_block_size = 1  # a block for each batch, so that a retried file resumes at the same place
    size = min(len(tasks), workers or int(ray.cluster_resources().get("CPU", 1)) or 1)
    # Relative names appear in the output as the user typed them.
    here = None if all(task.path.is_absolute() for task in tasks) else Path.cwd()
    items = [{"task": pickle.dumps(task).hex()} for task in tasks]
    try:
        dataset = ray.data.from_items(items, override_num_blocks=len(items)).map_batches(
            Worker,
            batch_size=None,
            fn_constructor_args=(ray.cloudpickle.dumps(job), here),
            compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=size, max_size=size),
            num_cpus=1,
        )
        for row in dataset.iter_rows():
            result = pickle.loads(row["result"])
            if not isinstance(result, Finished):
                yield result
                continue
            if result.notes:
                note(result.notes.rstrip())
            if result.error:
                raise result.error
            progress(result.size)
    except ray.exceptions.RayError as error:
        cause = str(getattr(error, "cause", None) or error).strip().splitlines()[-1]
        raise ParlataError(f"Ray failed ({cause}): check that every node has Parlata and sees the files") from error


class Worker:
    def __init__(self, job: bytes, here: Path | None) -> None:
        if here:
            os.chdir(here)
        self.job: Job = pickle.loads(job)

    def __call__(self, block: dict[str, Any]) -> Iterator[Any]:
        import pyarrow as pa

        for task in block["task"]:
            for result in self._results(pickle.loads(bytes.fromhex(task))):
                yield pa.table({"result": [pickle.dumps(result)]})

    def _results(self, task: FileTask) -> Iterator[Any]:
        job, notes = self.job, io.StringIO()
        try:
            with redirect_stderr(notes):
                results = map(job.work, read_batches(job, [task.path]))
                if task.destination is None:
                    yield from results
                else:
                    with open_output(task.destination) as file:
                        job.write(results, file)
            yield Finished(task.path.stat().st_size, notes.getvalue(), None)
        except ParlataError as error:
            yield Finished(0, notes.getvalue(), error)
