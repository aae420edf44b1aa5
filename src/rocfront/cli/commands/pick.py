"""``rocfront pick``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rocfront.cli import options

_CONDITIONS = "Conditions (most can be repeated)"


def _condition(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel=_CONDITIONS)


def pick(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PREDICTIONS|FRONT", help="A table of true classes and scores, or a front.npz."
        ),
    ],
    cost: Annotated[
        list[str] | None, _condition("--cost", "TRUE:CALLED=5", "Errors not named cost 1.")
    ] = None,
    costs: Annotated[
        str | None, _condition("--costs", "FILE", "A table of costs, with true classes in rows.")
    ] = None,
    prior: Annotated[
        list[str] | None,
        _condition("--prior", "CLASS=0.1", "A class's share where the rule will work."),
    ] = None,
    limit: Annotated[
        list[str] | None,
        _condition(
            "--limit", "TRUE:CALLED=2%", "The highest rate of a mistake. Either may be any."
        ),
    ] = None,
    min_recall: Annotated[
        list[str] | None, _condition("--min-recall", "CLASS=95%", "The lowest recall of a class.")
    ] = None,
    min_precision: Annotated[
        list[str] | None,
        _condition("--min-precision", "CLASS=90%", "The lowest precision of a class."),
    ] = None,
    max_share: Annotated[
        list[str] | None,
        _condition("--max-share", "DECISION=2%", "The highest share of rows given a decision."),
    ] = None,
    refer: Annotated[
        float | None, _condition("--refer", "COST", "Let hard rows go to a person, at this cost.")
    ] = None,
    confidence: options.Confidence = 0.95,
    certify: Annotated[
        bool, typer.Option(help="Certify the limits, or just meet them on the choosing rows.")
    ] = True,
    randomize: Annotated[
        bool, typer.Option("--randomize", help="Allow a random mixture of rules.")
    ] = False,
    member: Annotated[
        int | None, typer.Option(metavar="N", help="Take this member of a front.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the rule as JSON.")] = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a picture: .png, .pdf or .svg.")
    ] = None,
    label: options.LabelColumn = None,
    label_file: options.LabelFile = None,
    id_column: options.IdColumn = None,
    scores: options.ScoreColumns = None,
    positive: options.Positive = None,
    score_type: options.ScoreKind = None,
    weight: options.WeightColumn = None,
    group: options.GroupColumn = None,
    holdout: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="The share of rows that certifies or measures; by default it suits the "
            "conditions. 0 gives the best rule on the given rows alone.",
            rich_help_panel=options.ROWS,
        ),
    ] = None,
    test: options.TestFile = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
    quiet: options.Quiet = False,
) -> None:
    """Choose the cheapest rule for your costs and priors, and certify your limits."""
    from rocfront.cli import figures
    from rocfront.cli.conditions import ConditionFlags
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader
    from rocfront.cli.picking import Picker
    from rocfront.io.writing.atomic import refuse_overwriting
    from rocfront.io.writing.names import refuse_misnamed

    terminal = Terminal(quiet)
    refuse_overwriting([out, figure], [source, test, costs, label_file])
    if out is not None:
        refuse_misnamed(out, ".json")
    picker = Picker(
        terminal,
        Reader(
            label,
            scores,
            positive,
            score_type,
            weight,
            group,
            label_file,
            id_column,
            test is not None,
        ),
        ConditionFlags(cost, costs, prior, limit, min_recall, min_precision, max_share, refer),
        confidence,
        certify,
        randomize,
        member,
        holdout,
        test,
        seed,
        jobs,
    )
    choice = picker.pick_and_save(source, out, figure)
    terminal.warnings(choice.warnings)
    if as_json:
        terminal.json(figures.choice_json(choice))
        return
    figures.print_choice(terminal, choice)
    if out is not None:
        terminal.heading(f"The rule is in {out}. To use it, and to test it on new labelled rows:")
        terminal.command("apply", out, "NEW.csv", "--out", "decisions.csv")
        terminal.command("check", out, "NEW.csv")
    elif choice.rule is not None:
        terminal.heading("To save the rule, add --out rule.json.")
