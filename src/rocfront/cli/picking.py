"""Picking from whichever kind of file was given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rocfront.choice.choice import ChoiceRecord
from rocfront.choice.from_front import front_conditions, pick_from_front
from rocfront.choice.from_rows import pick_from_rows
from rocfront.choice.request import Request
from rocfront.cli.conditions import ConditionFlags
from rocfront.cli.console import Terminal
from rocfront.cli.inputs import Reader
from rocfront.fronts.front import FrontRecord
from rocfront.io.columns.unlabelled import UnlabelledFile
from rocfront.io.saved.files import HOLDS_ROWS, is_front_file, load_front, save_rule
from rocfront.io.writing.atomic import together, write_text
from rocfront.problem.capacity import MAX_SURFACE_CLASSES
from rocfront.problem.conditions import Conditions
from rocfront.problem.errors import InputError
from rocfront.problem.splits import generator
from rocfront.search.analysis import divide, find_front

# A choice, and the way to the front on which to draw it.
_Picked = tuple[ChoiceRecord, Callable[[], FrontRecord | None]]


@dataclass(frozen=True)
class Picker:
    """The flags of ``rocfront pick``."""

    terminal: Terminal
    reader: Reader
    conditions: ConditionFlags
    confidence: float
    certify: bool
    randomize: bool
    member: str | None
    holdout: float | None
    test: str | None
    seed: int
    jobs: int | None
    priors_from: str | None

    def pick_and_save(
        self, source: str, out: Path | None, figure: Path | None, report: Path | None
    ) -> ChoiceRecord:
        """Pick, and write the files together or not at all."""
        if figure is not None:
            from rocfront.plots.choice import figure_format, save_choice

            figure_format(figure)
        choice, front = (self._from_front if is_front_file(source) else self._from_rows)(source)
        with together():
            if out is not None:
                choice = _saved(choice, out)
            if figure is not None:
                save_choice(choice, figure, front=front())
            if report is not None:
                from rocfront.explorer.sign_off import render_sign_off

                write_text(report, render_sign_off(choice))
        return choice

    def _request(self, conditions: Conditions) -> Request:
        return Request.checked(
            conditions,
            confidence=self.confidence,
            certify=self.certify,
            randomize=self.randomize,
            random_state=self.seed,
            n_jobs=self.jobs,
        )

    def _from_front(self, source: str) -> _Picked:
        if self.holdout is not None:
            raise InputError("A front's rows were divided when it was made. Leave out --holdout.")
        if self.priors_from is not None:
            raise InputError(
                "--priors-from needs the labelled rows, which a front does not hold. Pick from a "
                "predictions file, or give --prior."
            )
        if self.test is None and self.reader.flags:
            raise InputError(
                f"A front holds no rows to read. Leave out {' '.join(self.reader.flags)}, or give "
                "rows with --test."
            )
        if self.reader.positive or self.reader.score_type:
            raise InputError("A front knows its scores. Leave out --positive and --score-type.")
        if (self.member or "").startswith("-"):
            raise InputError(f"There is no member {self.member}. They are numbered from 0.")
        front = load_front(source)
        conditions = front_conditions(front, **self.conditions.arguments(front.class_set))
        test = self.test and self.reader.rule_rows(self.test, front[0], self.terminal)
        request = self._request(conditions)
        return pick_from_front(front, request, self.member, test or None), lambda: front

    def _from_rows(self, source: str) -> _Picked:
        if self.member is not None:
            raise InputError("Only a front has members. Give its front.npz, or leave out --member.")
        predictions = self.reader.predictions(source, self.terminal)
        classes, shares = predictions.rows.classes, predictions.rows.shares
        conditions = Conditions.checked(classes, shares, **self.conditions.arguments(classes))
        test = self.reader.test_rows(self.test, predictions, self.terminal)
        new = (
            None
            if self.priors_from is None
            else UnlabelledFile(self.priors_from, predictions.layout)
        )
        with self.terminal.progress() as progress:
            request = replace(self._request(conditions), progress=progress)
            unlabelled = (scores for scores, _ in new.chunks(progress=progress)) if new else None
            choice = pick_from_rows(predictions, request, self.holdout, test, unlabelled)
        self.terminal.notes(() if new is None else new.table.notes)

        def front() -> FrontRecord | None:
            if len(classes) > MAX_SURFACE_CLASSES or not conditions.decisions.calls_classes:
                return None
            can_split = test is not None or predictions.rows.effective_rows.min() >= 2
            holdout, rng = (
                0.5 * can_split if self.holdout is None else self.holdout,
                generator(self.seed),
            )
            return find_front(divide(predictions, holdout, test, rng), rng, n_jobs=self.jobs)

        return choice, front


def _saved(choice: ChoiceRecord, out: Path) -> ChoiceRecord:
    if choice.rule is None:
        raise InputError("This front was made from counts, so it has no rule. Leave out --out.")
    save_rule(choice.rule, out)
    if choice.rule.model.holds_rows:
        return replace(choice, warnings=(*choice.warnings, HOLDS_ROWS.format(out)))
    return choice
