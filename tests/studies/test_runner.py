import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from rocfront import InputError
from rocfront.studies import journal
from rocfront.studies.experiment import conduct, load_datasets
from rocfront.studies.grid import Dataset, Settings
from rocfront.studies.runner import run_study

KEPT = Path(__file__).parent / "version_1"
ROWS, LABELS = [[0], [1], [2], [3], [5], [8]], list("aabbab")


def run(folder, done=None, fail_on=None, rows=ROWS, **settings):
    def work(dataset, trial):
        if trial.run.size == fail_on:
            raise MemoryError("too large")
        if done is not None:
            done.append(trial.run.key)
        costs = {"train_aec": trial.run.size / 100, "test_aec": trial.run.repeat / 10}
        return {"mo": costs, "cpu_seconds": 1}

    datasets = {"tiny": Dataset.checked(rows, LABELS, built_in=False)[0]}
    grid = {"tiny": Settings(**{"repeats": 2} | settings)}
    return run_study(datasets, grid, folder, n_jobs=1, work=work)


def test_a_torn_or_damaged_line_costs_only_its_run(tmp_path):
    first, again = [], []
    whole = run(tmp_path, first)
    lines = (tmp_path / "runs.log").read_bytes().splitlines(keepends=True)
    lines[2], lines[-1] = lines[2].replace(b"0.04", b"0.05"), lines[-1][:-9]
    (tmp_path / "runs.log").write_bytes(b"".join(lines))
    resumed = run(tmp_path, again)
    assert again == [first[2], first[-1]]
    assert (resumed.n_runs, resumed.n_resumed) == (8, 6)
    pd.testing.assert_frame_equal(resumed.results, whole.results)
    assert run(tmp_path).n_resumed == 8


def test_a_failing_run_is_reported_and_tried_again_next_time(tmp_path):
    outcome = run(tmp_path, fail_on=8)
    assert outcome.results["size"].tolist() == [4] * 4
    assert len(outcome.failures) == 4
    assert "and 3 more failed" in outcome.warnings[0]
    assert "MemoryError: too large" in outcome.warnings[0]
    assert len(run(tmp_path).results) == 8
    with pytest.raises(InputError, match=r"Every run failed.*too large"):
        run(None, fail_on=4, sizes=(4,))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"evaluations": 5}, "evaluations was 100000 and is now 5"),
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"rows": [*ROWS[:-1], [8.001]]}, "the data of 'tiny' were different"),
    ],
)
def test_another_study_is_refused_not_mixed_in(tmp_path, change, message):
    run(tmp_path)
    before = (tmp_path / "runs.log").read_bytes()
    with pytest.raises(InputError, match=message):
        run(tmp_path, **change)
    assert (tmp_path / "runs.log").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("results.csv", "mine", "holds 'results.csv', but no study.json"),
        ("study.json", '{"format": "rocfr', "damaged"),
        ("study.json", "{}", "not written by rocfront"),
        ("study.json", json.dumps({"version": 2}), "version 2, newer"),
    ],
)
def test_a_folder_with_other_files_is_left_alone(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        run(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_a_refused_study_leaves_nothing_and_bars_no_other(tmp_path):
    with pytest.raises(InputError, match="Every run failed"):
        run(tmp_path / "new" / "out", fail_on=4, sizes=(4,))
    assert not list(tmp_path.iterdir())
    shutil.copy(KEPT / "study.json", tmp_path)
    assert run(tmp_path).n_runs == 8
    assert sorted(path.name for path in tmp_path.iterdir()) == ["runs.log", "study.json"]


def test_a_study_of_another_version_resumes_with_a_warning(tmp_path, monkeypatch):
    run(tmp_path)
    assert run(tmp_path).warnings == []
    monkeypatch.setattr(journal, "version", lambda name: "99")
    assert "This version, 99," in run(tmp_path).warnings[0]


def test_a_figure_is_replaced_only_if_the_report_made_it(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "data.png").write_bytes(b"mine")
    journal.check_report_files(tmp_path, draws_data=False)
    with pytest.raises(InputError, match=r"data\.png was not written by rocfront"):
        journal.check_report_files(tmp_path, draws_data=True)
    page = '<!doctype html><title>rocfront study</title><img src="data:image/png;base64,bWluZQ==">'
    (tmp_path / "report.html").write_text(page)
    journal.check_report_files(tmp_path, draws_data=True)


def test_a_folder_takes_one_study_at_a_time(tmp_path):
    with (
        journal.opened(tmp_path, {}),
        pytest.raises(InputError, match="Another study is running"),
        journal.opened(tmp_path, {}),
    ):
        pass


def test_a_folder_of_format_version_1_resumes_to_the_same_results(tmp_path):
    for name in ("study.json", "runs.log"):
        shutil.copy(KEPT / name, tmp_path)
    datasets, _, _ = load_datasets([KEPT / "table.csv"], None, None)
    grid = {"sizes": [2], "repeats": 2, "evaluations": 200}
    outcome = conduct(datasets, None, grid, tmp_path, 1, None)
    assert outcome.n_resumed == outcome.n_runs == 4
    assert (tmp_path / "results.csv").read_text() == (KEPT / "results.csv").read_text()
    assert conduct(datasets, None, grid, tmp_path, 1, None).n_resumed == 4
