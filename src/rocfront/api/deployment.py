"""The methods of a rule that take it to other engines, and watch it there."""

import os
from typing import TYPE_CHECKING

from rocfront.io.export.loading import onnx_writer
from rocfront.problem.types import Label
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
