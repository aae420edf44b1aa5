import numpy  # noqa: F401  It loads the BLAS that is watched here.
from threadpoolctl import threadpool_info, threadpool_limits

from rocfront.kernels.threads import serial_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_gets_its_threads_back_only_when_the_last_caller_leaves():
    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        with serial_blas:
            with serial_blas:
                pass
            assert blas_threads() <= {1}
        assert blas_threads() == before
