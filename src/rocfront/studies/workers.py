"""Spreading jobs over local processes or a Dask cluster, and surviving the loss of a worker."""

import os
import pickle
import secrets
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from rocfront.data.errors import InputError
from rocfront.data.types import Json

_CONNECTION_TIMEOUT = 10
_QUEUED_PER_THREAD = 4
_LEAST_QUEUED = 64


class Job(NamedTuple):
    """A call of ``work(shared[source], task)``."""

    key: str
    source: str
    task: Any


@dataclass(frozen=True)
class Failure:
    """Why a job gave no result."""

    reason: str


Work = Callable[[Any, Any], Json]
Finished = Generator[tuple[str, Json | Failure], None, None]


def on_this_machine(
    work: Work, shared: Mapping[str, Any], jobs: Iterable[Job], n_processes: int
) -> Finished:
    """Yield each job's key and result as it ends.

    When a process dies, joblib stops them all and cannot say which job was to blame. Those under
    way are then tried one at a time, and only one that kills its process again has failed.
    """
    from joblib import Parallel, delayed

    def run(batch: Iterable[Job], size: int) -> Finished:
        pool = Parallel(size, return_as="generator_unordered", batch_size=1)
        finished: Finished = pool(
            delayed(_attempt_for)(os.getpid(), work, job.key, shared[job.source], job.task)
            for job in batch
        )
        return finished

    waiting = iter(jobs)
    under_way: dict[str, Job] = {}

    def handed_out() -> Iterator[Job]:
        for job in waiting:
            under_way[job.key] = job
            yield job

    while True:
        try:
            for key, result in run(handed_out(), n_processes):
                del under_way[key]
                yield key, result
            return
        except BrokenExecutor:
            suspects = list(under_way.values())
            under_way.clear()
        for job in suspects:
            try:
                yield from run([job], n_processes)
            except BrokenExecutor:
                yield job.key, Failure("its process died twice, perhaps for lack of memory")


def on_cluster(
    work: Work, shared: Mapping[str, Any], jobs: Iterable[Job], address: str
) -> Finished:
    """Yield each job's key and result as it ends. Dask itself reruns what a lost worker held."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("A scheduler needs Dask. Install the extra rocfront[dask].") from None
    try:
        client = Client(address, timeout=_CONNECTION_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Check the address, or start "
            "one with `dask scheduler`."
        ) from None
    with client:
        # Made by a task and not scattered, the data outlives every worker that holds it.
        copies = {
            name: client.submit(pickle.loads, pickle.dumps(data), pure=False)
            for name, data in shared.items()
        }
        waiting, keys, running = iter(jobs), {}, as_completed(loop=client.loop)
        study = secrets.token_hex(4)

        def hand_out(count: int) -> None:
            for job in islice(waiting, count):
                name = f"rocfront-{study}-{job.key}"
                keys[name] = job.key
                data = copies[job.source]
                running.add(client.submit(_attempt, work, job.key, data, job.task, key=name))

        hand_out(max(_LEAST_QUEUED, _QUEUED_PER_THREAD * sum(client.nthreads().values())))
        for future in running:
            key = keys.pop(future.key)
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = key, Failure("it killed several workers, perhaps for lack of memory")
            except Exception as error:
                raise InputError(
                    f"The cluster at {address} failed ({type(error).__name__}: {error}). Check "
                    "that it is up and that its workers have this version of rocfront, then run "
                    "the same command to go on."
                ) from error
            yield outcome
            hand_out(1)


def _attempt_for(parent: int, *arguments: Any) -> tuple[str, Json | Failure]:
    if os.getppid() == parent:
        _end_with(parent)
    return _attempt(*arguments)


@cache
def _end_with(parent: int) -> None:
    """Leave no process behind when the study is killed: joblib's can then wait for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _attempt(work: Work, key: str, data: Any, task: Any) -> tuple[str, Json | Failure]:
    try:
        return key, work(data, task)
    except Exception as error:
        return key, Failure(f"{type(error).__name__}: {error}")
