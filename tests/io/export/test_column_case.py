import pytest

from rocfront import InputError, Rule


def test_columns_that_differ_only_in_case_are_not_exported_where_case_is_ignored():
    rule = Rule.from_costs(classes=["A", "a", "b"])
    assert '"A"' in rule.to_sql(dialect="postgres")
    with pytest.raises(InputError, match="only in case"):
        rule.to_sql(dialect="duckdb")
