import errno
import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from rocfront import InputError
from rocfront.io.writing.atomic import refuse_overwriting, replacing, together, write_text

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and limits")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture(params=["nameless drafts", "named drafts"])
def folder(request, tmp_path, monkeypatch):
    if request.param == "named drafts":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (tmp_path / "old").write_text("old")
    return tmp_path


def test_files_appear_together(folder):
    with together():
        write_text(folder / "old", "newer")
        write_text(folder / "new", "new")
        assert (folder / "old").read_text() == "old"
    assert contents(folder) == {"old": "newer", "new": "new"}


def test_a_disk_that_fills_at_the_last_file_spares_the_first(folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def write_both():
        with together():
            write_text(folder / "old", "newer")
            monkeypatch.setattr(os, "fsync", full)
            write_text(folder / "new", "new")

    with pytest.raises(InputError, match=r"Cannot write .*new: No space left"):
        write_both()
    assert contents(folder) == {"old": "old"}


def test_an_interrupted_draft_is_dropped_even_if_its_company_goes_on(folder):
    with together():
        with suppress(KeyboardInterrupt), replacing(folder / "old") as stream:
            stream.write(b"half")
            raise KeyboardInterrupt
        write_text(folder / "new", "new")
    assert contents(folder) == {"old": "old", "new": "new"}


def test_threads_that_write_one_file_leave_one_whole_version(folder):
    versions = [letter * 100_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: write_text(folder / "old", text), versions))
    assert list(contents(folder).values()) in [[text] for text in versions]


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(folder):
    (folder / "old").chmod(0o600)
    (folder / "link").symlink_to("old")
    write_text(folder / "link", "newer")
    assert (folder / "link").is_symlink()
    assert (folder / "old").read_text() == "newer"
    assert (folder / "old").stat().st_mode & 0o777 == 0o600


def run_python(folder, code):
    code = f"import os, resource\nfrom rocfront.io.writing.atomic import *\n{code}"
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


@posix_only
def test_a_kill_harms_no_older_file(tmp_path):
    (tmp_path / "old").write_text("old")
    code = "with replacing('old') as s: s.write(b'x' * 10**6); s.flush(); os.kill(os.getpid(), 9)"
    assert run_python(tmp_path, code).returncode == -signal.SIGKILL
    assert (tmp_path / "old").read_text() == "old"
    assert sys.platform != "linux" or list(contents(tmp_path)) == ["old"]


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(13, "Access is denied")])
@pytest.mark.parametrize("failing", range(6))
def test_no_rename_mixes_old_and_new_and_a_failed_one_undoes_all(
    folder, monkeypatch, fault, failing
):
    (folder / "older").write_text("old")
    rename, calls = os.replace, itertools.count()

    def watched(*paths):
        # What a kill would leave at this moment.
        assert len({text for name, text in contents(folder).items() if "." not in name}) < 2
        if next(calls) == failing:
            raise fault
        rename(*paths)

    @together()
    def write_all():
        for name in ("old", "new", "older"):
            write_text(folder / name, "new")

    monkeypatch.setattr(os, "replace", watched)
    with pytest.raises((InputError, KeyboardInterrupt), match=r"^$|Close any program"):
        write_all()
    assert contents(folder) == {"old": "old", "older": "old"}


def test_the_longest_name_still_has_a_draft(folder):
    write_text(folder / ("n" * 255), "new")
    assert contents(folder) == {"old": "old", "n" * 255: "new"}


@posix_only
def test_a_write_that_the_system_cuts_short_harms_no_older_file(tmp_path):
    (tmp_path / "old").write_text("old")
    code = "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); write_text('old', 'x' * 500)"
    assert "InputError: Cannot write old" in run_python(tmp_path, code).stderr
    assert contents(tmp_path) == {"old": "old"}


@posix_only
def test_hopeless_outputs_are_refused_before_the_work(tmp_path):
    table = tmp_path / "table"
    table.write_text("rows")
    (tmp_path / "soft").symlink_to(table)
    (tmp_path / "hard").hardlink_to(table)
    for outputs, message in [
        (["table"], "is an input"),
        (["soft"], "is an input"),
        (["hard"], "is an input"),
        (["table/report.html"], "not a folder"),
        (["."], "not an ordinary file"),
        (["a", "b/../a"], "two outputs"),
    ]:
        with pytest.raises(InputError, match=message):
            refuse_overwriting([tmp_path / name for name in outputs], [None, str(table)])
    with pytest.raises(InputError, match="part of one"):
        refuse_overwriting([tmp_path / "new.parquet"], [tmp_path])
    refuse_overwriting([None, tmp_path / "new" / "folder" / "file"], [table, "absent"])
