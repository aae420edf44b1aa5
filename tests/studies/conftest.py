import logging
from contextlib import contextmanager, suppress

import pytest


@contextmanager
def loopback_cluster(n_workers, threads_per_worker, **scheduler_options):
    dask, distributed = map(pytest.importorskip, ("dask", "distributed"))
    # Or a worker that is slow to restart is given up for good.
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "10m"}):
        cluster = distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=n_workers,
            threads_per_worker=threads_per_worker,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"}
            | scheduler_options,
            silence_logs=logging.CRITICAL,
        )
        yield cluster.scheduler_address
        # Closing can hang while a killed worker restarts, and time out on a busy machine.
        with suppress(TimeoutError):
            cluster.wait_for_workers(n_workers, timeout=30)
        with suppress(TimeoutError):
            cluster.close(timeout=30)


@pytest.fixture(scope="module")
def scheduler():
    """The address of a Dask cluster of two worker processes."""
    with loopback_cluster(2, 1) as address:
        yield address


@pytest.fixture
def strict_scheduler():
    """That of one worker with two threads, whose loss is blamed on its jobs at once."""
    with loopback_cluster(1, 2, allowed_failures=0) as address:
        yield address
