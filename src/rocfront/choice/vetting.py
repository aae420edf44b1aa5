"""Checking that rows are what a certificate, or an interval, takes them to be."""

from dataclasses import replace

from rocfront.certification.refusals import uncertifiable
from rocfront.choice.request import Request
from rocfront.evidence.amounts import amounts_predict_class
from rocfront.evidence.diagnostics import diagnose
from rocfront.evidence.independence import dependence, with_repeats_grouped
from rocfront.problem.errors import InputError
from rocfront.problem.rows import Rows
from rocfront.problem.types import Floats
from rocfront.rules.model import Model
from rocfront.rules.score_model import ScoreModel


def matched_sides(rows: Rows, test: Rows | None) -> tuple[Rows, Rows | None]:
    """Require the same side columns of test rows, and number both sides' subgroups alike."""
    if test is None:
        return rows, None
    if (rows.subgroups is None) != (test.subgroups is None):
        raise InputError(
            "Only one of the first rows and the test rows has subgroups. Give both theirs: "
            "test=(labels, scores, weights, groups, subgroups), with None for any that is skipped."
        )
    if rows.subgroups is None or test.subgroups is None:
        return rows, test
    theirs = test.subgroups.after(rows.subgroups)
    ours = replace(rows.subgroups, values=theirs.values)
    return replace(rows, subgroups=ours), replace(test, subgroups=theirs)


def vetted_units(
    rows: Rows, request: Request, certifies: bool, scores: Floats | None = None
) -> tuple[Rows, tuple[str, ...]]:
    """Refuse to certify on rows that are used, repeated or pooled from several models."""
    if certifies and rows.reuse is not None:
        raise uncertifiable(rows.reuse, request.conditions)
    found = dependence(rows, scores)
    if certifies and found is not None:
        raise uncertifiable(found.message, request.conditions)
    return with_repeats_grouped(rows, found)


def doubts_about(model: Model, rows: Rows) -> list[str]:
    """Warn of scores that say little, and of amounts that say what the scores do not."""
    if not isinstance(model, ScoreModel) or model.pool is not None or not rows.support.all():
        return []
    doubts = diagnose(rows, model.ranking(rows.inputs), model.favoured)[1]
    if rows.amounts is not None:
        doubts += amounts_predict_class(rows, model.posteriors(rows.inputs))
    return doubts
