"""Working on batches on several cores, with the results in order."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from parlata.errors import ParlataError

DEFAULT_JOBS_LIMIT = 8  # one process reads and writes for all, and cannot feed many more
ALONE_SECONDS = 1.0

_work: Callable[[Any], Any]


def ending_signals() -> list[int]:
    """The signals besides Ctrl-C that ask this process to end. Under nohup, a closed terminal is not one."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, DEFAULT_JOBS_LIMIT)


def map_batches(work: Callable[[Any], Any], batches: Iterable[Any], jobs: int | None) -> Generator[Any, None, None]:
    """Like map. With no number of jobs, work alone at first and use the cores if the input turns out to be long."""
    batches = iter(batches)
    if jobs is None:
        jobs, until = default_jobs(), time.monotonic() + ALONE_SECONDS
        for batch in batches:
            yield work(batch)
            if time.monotonic() > until:
                break
    opening = list(islice(batches, 2))
    if jobs == 1 or len(opening) < 2:
        yield from map(work, chain(opening, batches))
    else:
        yield from _in_workers(work, chain(opening, batches), jobs)


def _in_workers(work: Callable[[Any], Any], batches: Iterable[Any], jobs: int) -> Iterator[Any]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    pending: deque[Future] = deque()
    try:
        for batch in batches:
            with _signals_held():
                pending.append(pool.submit(_run, batch))
            if len(pending) > 3 * jobs:  # reading runs only a little ahead of writing
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise ParlataError("A worker process was killed, perhaps for want of memory: try fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A signal that comes while a worker starts would be lost in a fork's hooks, or leave a pool that cannot end."""
    held: list[int] = []
    numbers = [signal.SIGINT, *ending_signals()]
    handlers = {n: signal.signal(n, lambda number, _: held.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


def _start_worker(work: Callable[[Any], Any]) -> None:
    from multiprocessing import parent_process
    from threading import Thread

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for number in ending_signals():
        signal.signal(number, signal.SIG_DFL)

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=follow_parent, daemon=True).start()


def _run(batch: Any) -> Any:
    return _work(batch)
