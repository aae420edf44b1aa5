"""The options that several commands share."""

from typing import Annotated, Any

from typer import Option

READING, ROWS, RUNNING = "Reading the file", "Held-out rows", "Running"

LabelColumn = Annotated[
    str | None,
    Option("--label", metavar="COL", help="The column of true classes.", rich_help_panel=READING),
]
LabelFile = Annotated[
    str | None,
    Option(
        "--label-file",
        metavar="FILE",
        help="The true classes, if kept apart from the scores.",
        rich_help_panel=READING,
    ),
]
IdColumn = Annotated[
    str | None,
    Option(
        "--id",
        metavar="COL",
        help="The column that pairs two files' rows; none pairs them in order.",
        rich_help_panel=READING,
    ),
]
ScoreColumns = Annotated[
    str | None,
    Option(
        "--scores",
        metavar="COL,COL",
        help="The score columns, or CLASS=COL pairs.",
        rich_help_panel=READING,
    ),
]
Positive = Annotated[
    str | None,
    Option(
        "--positive",
        metavar="CLASS",
        help="The class that a lone score column speaks for.",
        rich_help_panel=READING,
    ),
]
ScoreKind = Annotated[
    str | None,
    Option(
        "--score-type",
        metavar="TYPE",
        help="probability, logit or score. By default guessed.",
        rich_help_panel=READING,
    ),
]
WeightColumn = Annotated[
    str | None,
    Option(
        "--weight",
        metavar="COL",
        help="The column of row weights, or none.",
        rich_help_panel=READING,
    ),
]
GroupColumn = Annotated[
    str | None,
    Option(
        "--group",
        metavar="COL",
        help="Marks rows that are not independent, such as one patient's.",
        rich_help_panel=READING,
    ),
]
Holdout = Annotated[
    float,
    Option(
        "--holdout",
        metavar="SHARE",
        help="The share of rows held out. 0 describes the given rows alone.",
        rich_help_panel=ROWS,
    ),
]
TestFile = Annotated[
    str | None,
    Option("--test", metavar="FILE", help="Hold out this file's rows.", rich_help_panel=ROWS),
]
FocusClasses = Annotated[
    str | None,
    Option("--focus", metavar="A,B,C", help="Cover these classes, and pool the rest as one."),
]
Confidence = Annotated[
    float,
    Option("--confidence", metavar="LEVEL", help="The level of certificates and intervals."),
]
Seed = Annotated[
    int, Option("--seed", metavar="N", help="The random seed.", rich_help_panel=RUNNING)
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs",
        metavar="N",
        help="How many cores to use; by default all. It never changes the result.",
        rich_help_panel=RUNNING,
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.", rich_help_panel=RUNNING)]
Quiet = Annotated[
    bool,
    Option("--quiet", help="Show no progress and no notes.", rich_help_panel=RUNNING),
]
SubgroupColumns = Annotated[
    list[str] | None,
    Option(
        "--subgroup",
        metavar="COL",
        help="Every limit must hold for each value here, and each gets its figures. Repeatable.",
        rich_help_panel=READING,
    ),
]
AmountColumn = Annotated[
    str | None,
    Option(
        "--amount",
        metavar="COL",
        help="The column that costs per amount are multiplied by.",
        rich_help_panel=READING,
    ),
]
EqualGroups = Annotated[
    bool,
    Option(
        "--equal-groups",
        help="Count each group the same, whatever its size.",
        rich_help_panel=READING,
    ),
]
Independent = Annotated[
    bool,
    Option(
        "--independent",
        help="Declare that rows which look repeated are separate cases.",
        rich_help_panel=READING,
    ),
]


def condition(flag: str, metavar: str, text: str) -> Any:
    """Declare a flag that states a cost, a prior or a limit."""
    return Option(
        flag, metavar=metavar, help=text, rich_help_panel="Conditions (most can be repeated)"
    )


Costs = Annotated[
    list[str] | None,
    condition("--cost", "TRUE:CALLED=5", "Errors not named cost 1. A gain is negative."),
]
CostsFile = Annotated[
    str | None, condition("--costs", "FILE", "A table of costs, with true classes in rows.")
]
Priors = Annotated[
    list[str] | None, condition("--prior", "CLASS=0.1", "A class's share where the rule will work.")
]
