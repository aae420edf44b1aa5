"""The methods of a rule that take it to other engines, and watch it there."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from rocfront.api.monitoring import Monitoring
from rocfront.choice.reconditioning import conditions_of
from rocfront.evidence.bounds import checked_confidence
from rocfront.io.export.loading import onnx_writer
from rocfront.io.partitions import partitioned
from rocfront.monitoring.monitor import monitored
from rocfront.monitoring.sums import UnlabelledSums
from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.frames import aligned
from rocfront.problem.rows import checked_numbers
from rocfront.problem.types import Data, Floats, Label
from rocfront.rules.rule import RuleRecord

if TYPE_CHECKING:
    from onnx import ModelProto


class Deployable(RuleRecord):
    """The part of `Rule` that serves production."""

    def to_sql(
        self,
        table: str = "scores",
        dialect: str = "duckdb",
        *,
        column: str = "decision",
        amount: str | None = None,
        refer_label: Label | None = None,
    ) -> str:
        """Write the rule as one SELECT of a table's columns and each row's decision.

        The decision is NULL in a row that `predict` would refuse, such as one with a missing
        score. Every name is quoted, so it must have the case in which the database stores it.

        Parameters
        ----------
        table : str, default "scores"
            A table or view that has the rule's columns, perhaps as ``schema.table``.
        dialect : str, default "duckdb"
            One of "sqlite", "duckdb", "postgres", "spark", "bigquery" and "snowflake".
        column : str, default "decision"
            The name of the new column.
        amount : str, default None
            The column of amounts, where costs depend on one. By default the name that it had
            when the rule was picked, or else ``"amount"``.
        refer_label : label, default None
            What to give for a referral, such as -1 among integers. By default ``"refer"``, and
            then every decision is text.

        Returns
        -------
        str

        Raises
        ------
        InputError
            For a random mixture, a k-nn rule, or a model family of your own.

        See Also
        --------
        to_onnx : The same for a model server.

        Examples
        --------
        >>> import sqlite3
        >>> from rocfront import Rule
        >>> rule = Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"], positive="sick")
        >>> database = sqlite3.connect(":memory:")
        >>> _ = database.execute("CREATE TABLE visits AS SELECT 0.2 AS sick UNION SELECT NULL")
        >>> database.execute(rule.to_sql("visits", dialect="sqlite")).fetchall()
        [(None, None), (0.2, 'sick')]
        """
        from rocfront.io.export.sql import rule_as_sql

        return rule_as_sql(
            self, table, dialect, column=column, amount=amount, refer_label=refer_label
        )

    def to_onnx(
        self,
        after: "ModelProto | str | os.PathLike[str] | None" = None,
        *,
        scores: str | None = None,
        column: str = "decision",
        refer_label: Label | None = None,
    ) -> "ModelProto":
        """Write the rule as an ONNX model, alone or joined to the model that makes its scores.

        Alone, it reads ``scores``: float64, with a column for each of ``classes``, or the rule's
        one column. An evolved rule reads ``features`` instead. Where costs depend on an amount,
        it also reads the vector ``amount``. A row that `predict` would refuse gets the empty
        text, or among integer labels one under both 0 and the least label.

        Parameters
        ----------
        after : ModelProto or path, default None
            Your own model. The result has its inputs and outputs, and then the decision.
        scores : str, default None
            The output of ``after`` that holds the scores. By default the only one that fits.
        column : str, default "decision"
            The name of the new output.
        refer_label : label, default None
            What to give for a referral, such as -1 among integers. By default ``"refer"``, and
            then every decision is text.

        Returns
        -------
        onnx.ModelProto

        Raises
        ------
        InputError
            For a random mixture, a k-nn rule, a model family of your own, or nominal features.

        See Also
        --------
        to_sql : The same for a database.

        Examples
        --------
        >>> import onnxruntime
        >>> from rocfront import Rule
        >>> rule = Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"])
        >>> session = onnxruntime.InferenceSession(rule.to_onnx().SerializeToString())
        >>> session.run(["decision"], {"scores": [[0.2, 0.8], [0.05, 0.95]]})[0].tolist()
        ['sick', 'well']
        """
        write = onnx_writer().rule_as_onnx
        model: ModelProto = write(
            self, after, scores=scores, column=column, refer_label=refer_label
        )
        return model

    def monitor(
        self, y_score: Data, *, amount: Data = None, confidence: float = 0.95
    ) -> Monitoring:
        """Judge the rule on unlabelled rows: its shares, the class mix, the cost, and drift.

        A change that leaves the scores as they were cannot be seen, nor can one that looks like a
        new class mix. Only labels show those.

        Parameters
        ----------
        y_score : array or frame
            New scores, or for an evolved rule features. Of a Dask or Spark frame, only sums are
            gathered.
        amount : array-like of shape (n,), default None
            Needed where the rule has costs per amount. Beside a Dask or Spark frame, one of its
            columns, or that one's name.
        confidence : float, default 0.95
            Of every interval and verdict, and of the test for drift.

        Returns
        -------
        Monitoring
            Only the shares, unless the rule was picked on labelled rows.

        See Also
        --------
        evaluate : Measure the rule once labels arrive.

        Examples
        --------
        A tenth of the labelled rows are sick, and then three tenths of the new ones:

        >>> import numpy as np
        >>> from rocfront import pick
        >>> rng = np.random.default_rng(0)
        >>> sick = rng.random(3000) < 0.1
        >>> rule = pick(sick, rng.normal(2.5 * sick, 1)).rule
        >>> week = rule.monitor(rng.normal(2.5 * (rng.random(5000) < 0.3), 1))
        >>> week.drift, round(week.priors[True], 1)
        (False, 0.3)
        """
        level = checked_confidence(confidence)
        self._check_amount(amount)
        if lazy := partitioned(y_score, self.model, amount=amount):
            sums = lazy.summed(self._unlabelled_sums)
        else:
            sums = self._unlabelled_sums(y_score, {"amount": amount})
        result = monitored(self, sums, level)
        warn_all(result.warnings)
        return Monitoring.of(result)

    def _unlabelled_sums(self, rows: Data, sides: Mapping[str, Data]) -> UnlabelledSums:
        return UnlabelledSums.of(self, *self._read(rows, sides.get("amount")))

    def _check_amount(self, amount: Data) -> None:
        if self.conditions is not None or amount is not None:
            conditions_of(self).check_amounts(amount)

    def _read(self, rows: Data, amount: Data) -> tuple[Floats, Floats | None]:
        rows, amount = aligned(rows=rows, amount=amount)
        inputs = self.model.read(rows)
        amounts = None if amount is None else checked_numbers(amount, "amount")
        if amounts is not None and len(amounts) != len(inputs):
            raise InputError(f"There are {len(inputs):,} rows but {len(amounts):,} amounts.")
        return inputs, amounts
