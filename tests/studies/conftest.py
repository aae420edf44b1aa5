import logging
from contextlib import suppress

import pytest


@pytest.fixture(scope="module")
def scheduler():
    """The address of a Dask cluster of two worker processes on loopback."""
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
    yield cluster.scheduler_address
    # On a busy machine, Dask gives up waiting for the workers that it has killed.
    with suppress(TimeoutError):
        cluster.close()
