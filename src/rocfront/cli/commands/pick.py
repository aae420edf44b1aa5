"""``rocfront pick``."""

from pathlib import Path
from typing import Annotated

import typer

from rocfront.cli import options


def pick(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PREDICTIONS|FRONT", help="A table of true classes and scores, or a front.npz."
        ),
    ],
    cost: options.Costs = None,
    costs: options.CostsFile = None,
    prior: options.Priors = None,
    priors_from: Annotated[
        str | None,
        options.condition("--priors-from", "FILE", "Estimate the priors from unlabelled scores."),
    ] = None,
    limit: Annotated[
        list[str] | None,
        options.condition(
            "--limit", "TRUE:CALLED=2%", "The highest rate of a mistake. Either may be any."
        ),
    ] = None,
    min_recall: Annotated[
        list[str] | None,
        options.condition("--min-recall", "CLASS=95%", "The lowest recall of a class."),
    ] = None,
    min_precision: Annotated[
        list[str] | None,
        options.condition(
            "--min-precision",
            "CLASS=90%",
            "The lowest precision of a class. With any=, of each, or it is referred.",
        ),
    ] = None,
    min_accuracy: Annotated[
        list[str] | None,
        options.condition(
            "--min-accuracy", "95%", "Decide as many rows as this accuracy allows; refer the rest."
        ),
    ] = None,
    max_share: Annotated[
        list[str] | None,
        options.condition(
            "--max-share", "DECISION=2%", "The highest share of rows given a decision."
        ),
    ] = None,
    refer: Annotated[
        float | None,
        options.condition("--refer", "COST", "Let hard rows go to a person, at this cost."),
    ] = None,
    actions: Annotated[
        str | None,
        options.condition("--actions", "A,B,C", "The decisions, in place of the classes."),
    ] = None,
    cost_per_amount: Annotated[
        list[str] | None,
        options.condition(
            "--cost-per-amount", "TRUE:CALLED=0.75", "The cost of each unit of --amount."
        ),
    ] = None,
    costs_per_amount: Annotated[
        str | None, options.condition("--costs-per-amount", "FILE", "A table of those costs.")
    ] = None,
    confidence: options.Confidence = 0.95,
    certify: Annotated[
        bool, typer.Option(help="Certify the limits, or only keep what margin the rows allow.")
    ] = True,
    randomize: Annotated[
        bool, typer.Option("--randomize", help="Allow a random mixture of rules.")
    ] = False,
    member: Annotated[
        str | None, typer.Option(metavar="N", help="Take this member of a front.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the rule as JSON.")] = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a picture: .png, .pdf or .svg.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a page to sign off, as .html.")
    ] = None,
    label: options.LabelColumn = None,
    label_file: options.LabelFile = None,
    id_column: options.IdColumn = None,
    scores: options.ScoreColumns = None,
    positive: options.Positive = None,
    score_type: options.ScoreKind = None,
    weight: options.WeightColumn = None,
    group: options.GroupColumn = None,
    equal_groups: options.EqualGroups = False,
    subgroup: options.SubgroupColumns = None,
    amount: options.AmountColumn = None,
    independent: options.Independent = False,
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
    from rocfront.cli.conditions import ConditionFlags
    from rocfront.cli.console import Terminal
    from rocfront.cli.inputs import Reader
    from rocfront.cli.picking import Picker
    from rocfront.io.writing.atomic import refuse_overwriting
    from rocfront.io.writing.names import refuse_misnamed
    from rocfront.reporting.choice import choice_blocks, choice_json

    terminal = Terminal(quiet)
    refuse_overwriting(
        [out, figure, report], [source, test, costs, costs_per_amount, label_file, priors_from]
    )
    if out is not None:
        refuse_misnamed(out, ".json")
    if report is not None:
        refuse_misnamed(report, ".html", ".htm")
    limits = {
        "limits": limit,
        "min_recall": min_recall,
        "min_precision": min_precision,
        "min_accuracy": min_accuracy,
        "max_share": max_share,
    }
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
            subgroup or (),
            amount,
            equal_groups,
            independent,
        ),
        ConditionFlags(
            cost, costs, prior, cost_per_amount, costs_per_amount, refer, actions, limits
        ),
        confidence,
        certify,
        randomize,
        member,
        holdout,
        test,
        seed,
        jobs,
        priors_from,
    )
    choice = picker.pick_and_save(source, out, figure, report)
    terminal.warnings(choice.warnings)
    if as_json:
        terminal.json(choice_json(choice))
        return
    terminal.show(choice_blocks(choice))
    if out is not None:
        terminal.heading(f"The rule is in {out}. To use it, and to test it on new labelled rows:")
        terminal.command("apply", out, "NEW.csv", "--out", "decisions.csv")
        terminal.command("check", out, "NEW.csv")
    elif choice.rule is not None:
        terminal.heading("To save the rule, add --out rule.json.")
