"""Labels in a file of their own, and models whose rows are in different orders."""

import numpy as np
import pandas as pd
import pytest

from tests.io.columns.outputs import Output

MODEL = Output(["no", "yes"], rows=120)
SCORES = pd.DataFrame({"id": MODEL.id, **MODEL.each("{}")})
LABELS = pd.DataFrame({"id": MODEL.id, "Survived": MODEL.truth, "Usage": "Public"})
WHOLE = SCORES.assign(truth=MODEL.truth)
NAMED = pd.DataFrame({"image": [f"img_{k}" for k in MODEL.id], **MODEL.each("{}")})
FILES = pd.DataFrame({"file": NAMED.image, "label": MODEL.truth})


def saved(frame, name):
    frame.to_csv(name, index=False)
    return name


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def picked(cli, *words):
    result = cli.json("pick", *words, "--cost", "yes:no=3")
    return result["expected_cost"], result["baselines"]


@pytest.mark.parametrize(
    "labels",
    [
        shuffled(LABELS),
        shuffled(pd.DataFrame({"id": MODEL.id, **MODEL.one_hot("{}")})),
        shuffled(LABELS.assign(age=MODEL.age).rename(columns={"Survived": "target"})),
        LABELS[["Survived"]],
    ],
)
def test_labels_kept_apart_give_the_result_of_one_file(cli, labels):
    apart = picked(cli, saved(SCORES, "scores.csv"), "--label-file", saved(labels, "labels.csv"))
    assert apart == picked(cli, saved(WHOLE, "whole.csv"))


def test_arrays_are_paired_in_order(cli):
    np.save("scores.npy", MODEL.p)
    np.save("labels.npy", MODEL.truth)
    apart = picked(cli, "scores.npy", "--label-file", "labels.npy", "--out", "rule.json")
    assert apart == picked(cli, saved(WHOLE, "whole.csv"))
    cli("check", "rule.json", "scores.npy", "--label-file", "labels.npy")
    np.save("labels.npy", MODEL.truth[1:])
    assert "has 119" in cli.refusal("analyze", "scores.npy", "--label-file", "labels.npy")


@pytest.mark.parametrize(
    ("scores", "labels", "message"),
    [
        (SCORES, LABELS[1:], "labels.csv is missing 1 id of scores.csv: '100'"),
        (SCORES[1:], LABELS, "labels.csv has 1 extra id, with no scores: '100'"),
        (SCORES, pd.concat([LABELS, LABELS[:1]]), "the id '100' is repeated"),
        (pd.concat([SCORES, SCORES[:1]]), LABELS, "the id '100' is repeated"),
        (SCORES, LABELS.rename(columns={"id": "case_id"}), "Give them one name"),
        (NAMED, shuffled(FILES), "'image' in scores.csv and 'file' in labels.csv"),
        (NAMED, shuffled(FILES.assign(file="test/" + NAMED.image + ".png")), "different orders"),
        (SCORES, shuffled(LABELS.rename(columns={"id": "case"})), "different orders"),
        (SCORES, LABELS.assign(case_wts=MODEL.age), "--weight case_wts"),
        (SCORES, LABELS.assign(sex="f"), "with --label"),
        (SCORES, LABELS.assign(sample_weight=MODEL.age), "--weight sample_weight"),
    ],
)
def test_rows_that_cannot_be_paired_are_refused(cli, scores, labels, message):
    files = saved(scores, "scores.csv"), "--label-file", saved(labels, "labels.csv")
    assert message in cli.refusal("analyze", *files)


def test_weights_may_be_in_the_label_file_and_the_id_may_be_named(cli):
    labels = shuffled(LABELS.assign(n=MODEL.age, key=MODEL.id, id=-MODEL.id))
    files = saved(SCORES.assign(key=MODEL.id), "s.csv"), "--label-file", saved(labels, "l.csv")
    apart = picked(cli, *files, "--id", "key", "--weight", "n")
    assert apart == picked(cli, saved(WHOLE.assign(n=MODEL.age), "whole.csv"), "--weight", "n")
    assert "--label-file" in cli.refusal("pick", "whole.csv", "--id", "id")


def test_the_test_file_takes_the_labels_that_are_left_or_has_its_own(cli):
    first, test = saved(SCORES[:60], "first.csv"), saved(SCORES[60:], "test.csv")
    whole = picked(cli, saved(WHOLE[:60], "a.csv"), "--test", saved(WHOLE[60:], "b.csv"))
    labels = "--label-file", saved(shuffled(LABELS), "labels.csv")
    assert picked(cli, first, "--test", test, *labels) == whole
    assert "must be other cases" in cli.refusal("pick", first, "--test", first, *labels)
    saved(LABELS[:60], "labels.csv")
    assert picked(cli, first, "--test", "b.csv", *labels) == whole


def test_models_are_paired_by_their_ids(cli):
    # Within each class the rows are shuffled, so the labels alone would seem to agree.
    first = WHOLE.sort_values("truth")
    files = saved(first, "a.csv"), saved(shuffled(first).sort_values("truth"), "b.csv")
    paired = cli.json("compare", *files)
    saved(first, "b.csv")
    assert paired == cli.json("compare", *files)
    saved(first.assign(id=first["id"] + 1), "b.csv")
    assert "is missing 1 id" in cli.refusal("compare", *files)
    assert cli.json("compare", *files, "--id", "none") == paired


def test_ids_of_two_names_may_be_in_one_order_but_no_other(cli):
    apart = picked(cli, saved(NAMED, "s.csv"), "--label-file", saved(FILES, "l.csv"))
    assert apart == picked(cli, saved(WHOLE, "whole.csv"))
    first = NAMED.assign(truth=MODEL.truth).sort_values("truth")
    second = shuffled(first).sort_values("truth").rename(columns={"image": "file"})
    assert "different orders" in cli.refusal("compare", saved(first, "a"), saved(second, "b"))


@pytest.mark.parametrize("way", ["1", "none"])
def test_shuffled_row_numbers_beside_fresh_ones_need_a_choice(cli, way):
    rows = shuffled(WHOLE) if way == "none" else WHOLE
    rows[["no", "yes"]].reset_index(drop=True).to_csv("s.csv")
    shuffled(WHOLE)[["truth"]].to_csv("l.csv")
    files = "s.csv", "--label-file", "l.csv"
    assert f"--id {way}" in cli.refusal("pick", *files)
    assert picked(cli, *files, "--id", way) == picked(cli, saved(rows, "whole.csv"))


@pytest.mark.parametrize("column", ["patient", "patient_id", "fold", "split"])
def test_the_label_files_other_columns_are_checked_as_in_one_file(cli, column):
    patient = np.arange(120) // 6 if "patient" in column else np.arange(120)
    values = {"fold": patient % 5, "split": np.where(patient % 2, "train", "test")}
    scores = pd.DataFrame({"id": MODEL.id, "p_yes": MODEL.score[patient] * (1 - MODEL.age / 1e4)})
    labels = LABELS[["id"]].assign(truth=MODEL.truth[patient])
    labels[column] = values.get(column, patient)
    apart = saved(scores, "s.csv"), "--label-file", saved(shuffled(labels), "l.csv")
    whole, limit = saved(scores.merge(labels), "whole.csv"), ("--min-recall", "yes=50%")
    assert repr(column) in cli.refusal("pick", *apart, *limit, code=3)
    cli("pick", whole, *limit, "--no-certify", "--out", "rule.json")
    assert cli.json("check", "rule.json", *apart) == cli.json("check", "rule.json", whole)
    cli("pick", whole, "--group", column, "--out", "grouped.json")
    assert cli.json("check", "grouped.json", *apart) == cli.json("check", "grouped.json", whole)
