"""The options that several commands share."""

from typing import Annotated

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
