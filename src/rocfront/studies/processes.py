"""Spreading jobs over local processes, and surviving the loss of one."""

import os
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any

from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor

from rocfront.studies.jobs import Failure, Finished, Job, Work, attempt

_DIED_TWICE = Failure("its process died twice, perhaps for lack of memory")
_IDLE_SECONDS = 300
# Or each process would start an idle thread for every core.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def on_this_machine(
    work: Work, shared: Mapping[str, Any], jobs: Iterable[Job], n_jobs: int | None
) -> Finished:
    """Yield each job's key and result as it ends. A job whose process dies gets one more try."""
    # joblib knows a container's share of the cores, and that a daemon can have no children.
    size, waiting = effective_n_jobs(-1 if n_jobs is None else n_jobs), iter(jobs)
    if size == 1:
        yield from ((job.key, attempt(work, shared[job.source], job.task)) for job in waiting)
        return
    workers = [_Worker() for _ in range(size)]
    running: dict[Future[Any], tuple[_Worker, Job, bool]] = {}

    def start(worker: _Worker, job: Job | None, is_retry: bool = False) -> None:
        if job is not None:
            running[worker.submit(work, shared[job.source], job.task)] = worker, job, is_retry

    try:
        for worker in workers:
            start(worker, next(waiting, None))
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                worker, job, is_retry = running.pop(future)
                died = isinstance(future.exception(), BrokenExecutor)
                if died and not is_retry:
                    start(worker, job, is_retry=True)
                else:
                    yield job.key, _DIED_TWICE if died else future.result()
                    start(worker, next(waiting, None))
    finally:
        for worker in workers:
            worker.stop(at_once=bool(running))


class _Worker:
    """One process in a pool of its own, since a pool stops all its processes when one dies."""

    def __init__(self) -> None:
        self._pool = _new_pool()

    def submit(self, work: Work, data: Any, task: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._pool.submit(attempt, work, data, task)
        except BrokenExecutor:
            self._pool = _new_pool()
            future = self._pool.submit(attempt, work, data, task)
        return future

    def stop(self, *, at_once: bool) -> None:
        self._pool.shutdown(kill_workers=at_once)


def _new_pool() -> Any:
    return ProcessPoolExecutor(
        1, timeout=_IDLE_SECONDS, initializer=_end_with, initargs=(os.getpid(),), env=_ONE_THREAD
    )


def _end_with(parent: int) -> None:
    """Leave no process behind when the study is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows the parent's number never changes, so an orphan waits out its idle time.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
