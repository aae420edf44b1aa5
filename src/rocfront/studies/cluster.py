"""Spreading jobs over a Dask cluster, and surviving the loss of a worker."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from secrets import token_hex
from typing import Any

from rocfront.problem.errors import InputError
from rocfront.problem.types import Json
from rocfront.studies.jobs import Failure, Finished, Job, Work, attempt

_KILLS_WORKERS = Failure("it killed several workers, perhaps for lack of memory")
_CONNECTION_TIMEOUT = 10
_QUEUED_PER_THREAD = 4
_LEAST_QUEUED = 64


def on_cluster(
    work: Work, shared: Mapping[str, Any], jobs: Iterable[Job], address: str
) -> Finished:
    """Yield each job's key and result as it ends.

    Dask reruns what a lost worker held, but after a few losses it blames all those jobs, even the
    ones that were only waiting there. Each is therefore tried again at the end, alone.
    """
    with _connect(address) as client, _naming_faults(address):
        # Made by a task and not scattered, the data outlives every worker that holds it.
        copies = {
            name: client.submit(pickle.loads, pickle.dumps(data), pure=False)
            for name, data in shared.items()
        }
        blamed = []
        for job, result in _spread(client, work, copies, jobs):
            if result is None:
                blamed.append(job)
            else:
                yield job.key, result
        for job in blamed:
            ((_, result),) = _spread(client, work, copies, [job])
            yield job.key, _KILLS_WORKERS if result is None else result


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install the extra rocfront[dask].") from None
    try:
        return Client(address, timeout=_CONNECTION_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Check the address, or start "
            "one with `dask scheduler`."
        ) from None


def _spread(
    client: Any, work: Work, copies: Mapping[str, Any], jobs: Iterable[Job]
) -> Iterator[tuple[Job, Json | Failure | None]]:
    """Yield each job with its result, or with None if Dask blames it for lost workers."""
    from distributed import as_completed

    waiting, running = iter(jobs), as_completed(loop=client.loop)
    by_name: dict[str, Job] = {}
    most = max(_LEAST_QUEUED, _QUEUED_PER_THREAD * sum(client.nthreads().values()))

    def fill_queue() -> None:
        batch = {f"rocfront-{token_hex(16)}": job for job in islice(waiting, most - len(by_name))}
        by_name.update(batch)
        if batch:
            data, tasks = zip(*((copies[j.source], j.task) for j in batch.values()), strict=True)
            running.update(client.map(partial(attempt, work), data, tasks, key=list(batch)))

    # Jobs go and come in batches: a call to the scheduler costs more than a job within it.
    fill_queue()
    for ended in running.batches():
        for future, result in zip(ended, _results(client, ended), strict=True):
            yield by_name.pop(future.key), result
        if len(by_name) <= most // 2:
            fill_queue()


def _results(client: Any, futures: list[Any]) -> list[Json | Failure | None]:
    from distributed import KilledWorker

    try:
        return list(client.gather(futures))
    except KilledWorker:
        if len(futures) == 1:
            return [None]
        return [result for future in futures for result in _results(client, [future])]


@contextmanager
def _naming_faults(address: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The cluster at {address} failed ({type(error).__name__}: {error}). Check that it is "
            "up and that its workers have this version of rocfront, then run the same command to "
            "go on."
        ) from error
