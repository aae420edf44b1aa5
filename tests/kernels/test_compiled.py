import errno

from numba.core import caching

from rocfront.kernels.compiled import kernel


def double(x):
    return 2 * x


def test_a_kernel_runs_where_no_cache_folder_is_writable(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(caching.os, "makedirs", refuse)
    compiled = kernel(double)
    assert compiled(4) == 8
    assert compiled.stats.cache_path is None


def test_a_kernel_runs_when_the_disk_fills_under_its_cache(monkeypatch, tmp_path):
    attempts = []

    def fill_up(*_):
        attempts.append(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", fill_up)
    assert kernel(double)(4) == 8
    assert attempts
