import errno

import pytest
from numba.core import caching

from rocfront.kernels import cache_guard
from rocfront.kernels.compiled import kernel


def double(x):
    return 2 * x


def test_a_kernel_runs_where_no_cache_folder_is_writable(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(caching.os, "makedirs", refuse)
    compiled = kernel(double)
    assert compiled(4) == 8
    assert compiled.dispatcher.stats.cache_path is None


def test_a_kernel_runs_when_the_disk_fills_under_its_cache(monkeypatch, tmp_path):
    attempts = []

    def fill_up(*_):
        attempts.append(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", fill_up)
    assert kernel(double)(4) == 8
    assert attempts


@pytest.fixture
def cached(monkeypatch, tmp_path):
    """The index of a kernel's cache, and its code for whole numbers and for floats."""
    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))
    compiled = kernel(double)
    assert (compiled(4), compiled(0.25)) == (8, 0.5)
    return *tmp_path.rglob("*.nbi"), *sorted(tmp_path.rglob("*.nbc"))


def is_loaded_from_the_cache():
    compiled = kernel(double)
    assert compiled(0.25) == 0.5
    return bool(compiled.dispatcher.stats.cache_hits)


def test_code_that_a_race_left_under_another_signature_is_not_run(cached):
    _, for_whole_numbers, for_floats = cached
    for_floats.write_bytes(for_whole_numbers.read_bytes())
    assert not is_loaded_from_the_cache()
    assert is_loaded_from_the_cache()


@pytest.mark.parametrize("which", [0, 2], ids=["index", "code"])
def test_a_file_that_a_power_cut_emptied_is_made_again(cached, which):
    cached[which].write_bytes(b"")
    assert not is_loaded_from_the_cache()
    assert is_loaded_from_the_cache()


@pytest.mark.usefixtures("cached")
def test_a_change_to_the_shared_sources_outdates_the_cache(monkeypatch):
    assert is_loaded_from_the_cache()
    monkeypatch.setattr(cache_guard, "_shared_checksums", list)
    assert not is_loaded_from_the_cache()
