"""Real engines, each of which decides a frame by an exported rule. No decision is None."""

import os
import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd

# `make test-engines` starts a server and names it here.
POSTGRES = os.environ.get("ROCFRONT_TEST_POSTGRES")
WITH_SPARK = bool(os.environ.get("ROCFRONT_TEST_SPARK"))
ROW = "row_number"


def _numbered(frame):
    return frame.assign(**{ROW: np.arange(len(frame))})


def _decisions(names, rows, frame):
    assert list(names) == [*frame.columns, ROW, "decision"]
    return [row[-1] for row in sorted(rows, key=lambda row: row[-2])]


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'


def sqlite(rule, frame, table="scores"):
    with closing(sqlite3.connect(":memory:")) as database:
        _numbered(frame).to_sql(table, database, index=False)
        cursor = database.execute(rule.to_sql(table, "sqlite"))
        return _decisions([column[0] for column in cursor.description], cursor.fetchall(), frame)


def duckdb(rule, frame, table="scores"):
    import duckdb

    with duckdb.connect(config={"threads": 1}) as database:
        database.register(table, _as_arrow(_numbered(frame)))
        cursor = database.execute(rule.to_sql(table, "duckdb"))
        return _decisions([column[0] for column in cursor.description], cursor.fetchall(), frame)


def _as_arrow(frame):
    """Keep NaN as NaN, which some engines put above every number."""
    import pyarrow as pa

    is_float = frame.dtypes == np.float64
    return pa.table({c: pa.array(frame[c], from_pandas=not is_float[c]) for c in frame})


def postgres(rule, frame, table="scores"):
    import psycopg

    numbered = _numbered(frame)
    kinds = {"f": "double precision", "i": "bigint"}
    columns = [f"{_quoted(c)} {kinds.get(numbered[c].dtype.kind, 'text')}" for c in numbered]
    with psycopg.connect(POSTGRES) as database, database.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE {_quoted(table)} ({', '.join(columns)})")
        with cursor.copy(f"COPY {_quoted(table)} FROM STDIN") as copy:
            for row in _as_arrow(numbered).to_pylist():
                copy.write_row(list(row.values()))
        cursor.execute(rule.to_sql(table, "postgres"))
        return _decisions([column.name for column in cursor.description], cursor.fetchall(), frame)


@cache
def spark_session():
    import sys

    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()


def spark(rule, frame, table="scores"):
    session = spark_session()
    view = "`" + table.replace("`", "``") + "`"
    session.createDataFrame(_as_arrow(_numbered(frame))).createOrReplaceTempView(view)
    result = session.sql(rule.to_sql(table, "spark")).toArrow()
    return _decisions(result.column_names, zip(*result.to_pydict().values(), strict=True), frame)


def onnx_session(model):
    import onnx
    import onnxruntime

    onnx.checker.check_model(model, full_check=True)
    read = {name for node in model.graph.node for name in node.input}
    assert all(constant.name in read for constant in model.graph.initializer)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def onnx(rule, frame, table=None):
    session = onnx_session(rule.to_onnx())
    given = {session.get_inputs()[0].name: frame[list(rule.model.columns)].to_numpy(np.float64)}
    if rule.amount_column is not None:
        given["amount"] = frame[rule.amount_column or "amount"].to_numpy(np.float64)
    decisions = pd.Series(session.run(["decision"], given)[0].tolist(), dtype=object)
    return decisions.where(~decisions.isin(["", -1]), None).tolist()


SQL_ENGINES = [sqlite, duckdb, *[postgres] * bool(POSTGRES), *[spark] * WITH_SPARK]
ENGINES = [*SQL_ENGINES, onnx]
