"""Spreading jobs over a Dask cluster, and surviving the loss of a worker."""

import pickle
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from rocfront.data.errors import InputError
from rocfront.data.types import Json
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
    from distributed import KilledWorker, as_completed

    waiting, running = iter(jobs), as_completed(loop=client.loop)
    by_name: dict[str, Job] = {}

    def hand_out(count: int) -> None:
        for job in islice(waiting, count):
            name = f"rocfront-{secrets.token_hex(16)}"
            by_name[name] = job
            running.add(client.submit(attempt, work, copies[job.source], job.task, key=name))

    hand_out(max(_LEAST_QUEUED, _QUEUED_PER_THREAD * sum(client.nthreads().values())))
    for future in running:
        try:
            result = future.result()
        except KilledWorker:
            result = None
        yield by_name.pop(future.key), result
        hand_out(1)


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
