"""``rocfront demo``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options
from rocfront.cli.commands.analyze import analyze

_CLASSES = ("healthy", "mild", "severe")
_TRAINING_ROWS_PER_CLASS, _SCORED_ROWS_PER_CLASS = 100, 1_000


def demo(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the files and the report.")
    ] = Path("rocfront-demo"),
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Train two models on made-up data, write their predictions, and analyse one."""
    import numpy as np
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    from rocfront.cli.console import Terminal
    from rocfront.cli.summary import front_files
    from rocfront.datasets.three_class import make_three_class
    from rocfront.io.writing.csv_writing import write_csv
    from rocfront.io.writing.names import refuse_foreign
    from rocfront.problem.splits import generator

    terminal, rng = Terminal(quiet), generator(seed)
    training = make_three_class(_TRAINING_ROWS_PER_CLASS, random_state=rng)
    features, truth = make_three_class(_SCORED_ROWS_PER_CLASS, random_state=rng)
    forest, logistic = out / "forest.csv", out / "logistic.csv"
    refuse_foreign([forest, logistic, *front_files(out)])
    models = {
        forest: RandomForestClassifier(min_samples_leaf=3, random_state=int(rng.integers(2**31))),
        logistic: LogisticRegression(),
    }
    for path, model in models.items():
        scores = np.round(model.fit(*training).predict_proba(features), 6).tolist()
        rows = ([_CLASSES[true], *row] for true, row in zip(truth, scores, strict=True))
        write_csv(path, ["truth", *(f"prob_{name}" for name in _CLASSES)], rows)
    if not as_json:
        terminal.say(f"Two models scored made-up patients, in {forest} and {logistic}.")
        terminal.say("A predictions file needs only the true class and a score for each class:")
        terminal.table([line] for line in forest.read_text(encoding="utf-8-sig").splitlines()[:3])
        terminal.say()
    analyze(str(forest), out, seed=seed, jobs=jobs, as_json=as_json, quiet=quiet)
    if not as_json:
        rule = out / "rule.json"
        terminal.heading("More to try: certify a limit, apply the rule, compare the models")
        terminal.command("pick", forest, "--limit", "severe:any=5%", "--out", rule)
        terminal.command("apply", rule, forest, "--out", out / "decisions.csv")
        terminal.command("compare", forest, logistic, "--out", out / "comparison")
