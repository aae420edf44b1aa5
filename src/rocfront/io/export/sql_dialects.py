"""What differs between SQL engines, beyond the spelling that sqlglot knows."""

from dataclasses import dataclass
from fractions import Fraction

from sqlglot import exp

from rocfront.problem.errors import InputError, listing

_LARGEST_POWER = 62
_WHOLE_IN_A_DOUBLE = 2**53


@dataclass(frozen=True)
class Engine:
    """One engine's habits.

    Attributes
    ----------
    name : str
        Its dialect in sqlglot.
    barrier : str or None
        For an engine that has no ``SELECT * EXCEPT``, and so computes in a correlated subquery:
        the clause that stops it from pasting each step into all its uses.
    orders_nan : bool
        Whether NaN equals itself and is above every number.
    skips_nulls : bool
        Whether its own GREATEST and LEAST pass over NULL.
    casts_numbers : bool
        Whether a literal is a decimal even with an exponent.
    refuses_underflow : bool
        Whether a result too small for a double is an error, and not 0.
    forbidden : tuple of str
        What a name cannot hold, however it is quoted.
    """

    name: str
    barrier: str | None = None
    orders_nan: bool = True
    skips_nulls: bool = False
    casts_numbers: bool = False
    refuses_underflow: bool = False
    forbidden: tuple[str, ...] = ("\0",)

    def number(self, value: float) -> exp.Expr:
        """Write a double so that the engine reads back the very same one."""
        if self.name == "sqlite":
            return _as_ratio(float(value))
        text = repr(float(value))
        written = exp.Literal(this=text + "e0" * ("e" not in text), is_string=False)
        return _cast(written, exp.DType.DOUBLE) if self.casts_numbers else written

    def read_number(self, column: exp.Column) -> exp.Expr:
        """Read a column as a double, which is NULL or fails every comparison if it is missing."""
        number = _cast(column, exp.DType.DOUBLE)
        if self.name == "sqlite":
            # A cast turns any text into 0, even the empty text of a CSV file's missing cell.
            is_number = exp.EQ(this=number.copy(), expression=column.copy())
            return exp.Case(ifs=[exp.If(this=is_number, true=number)])
        if self.orders_nan:
            nan = _cast(exp.Literal.string("NaN"), exp.DType.DOUBLE)
            return exp.Nullif(this=number, expression=nan)
        return exp.Case(ifs=[exp.If(this=exp.IsNan(this=number), true=exp.Null())], default=number)

    def checked(self, text: str) -> str:
        """Refuse a name that would not stay text."""
        for piece in self.forbidden:
            if piece in text:
                raise InputError(
                    f"The name {text!r} holds {piece!r}, which {self.name} does not keep as text. "
                    "Rename it, and make the rule again."
                )
        return text

    def identifier(self, name: str) -> exp.Identifier:
        return exp.Identifier(this=self.checked(name), quoted=True)


ENGINES = {
    engine.name: engine
    for engine in (
        Engine("sqlite", barrier="LIMIT -1 OFFSET 0", orders_nan=False),
        Engine("duckdb", skips_nulls=True),
        Engine(
            "postgres", "OFFSET 0", skips_nulls=True, casts_numbers=True, refuses_underflow=True
        ),
        # Spark substitutes variables before it parses.
        Engine("spark", skips_nulls=True, forbidden=("\0", "${")),
        Engine("bigquery", orders_nan=False, forbidden=("\0", "`", "\\")),
        Engine("snowflake", casts_numbers=True),
    )
}


def engine_named(dialect: str) -> Engine:
    """Return the engine of a dialect that the user named."""
    name = str(dialect).lower().replace("postgresql", "postgres")
    if name not in ENGINES:
        raise InputError(f"There is no dialect {dialect!r}. Choose from {listing(ENGINES)}.")
    return ENGINES[name]


def _cast(value: exp.Expr, kind: exp.DType) -> exp.Cast:
    return exp.Cast(this=value, to=exp.DataType(this=kind))


def _as_ratio(value: float) -> exp.Expr:
    """Use whole numbers only, since SQLite can misread the last bit of a decimal fraction."""
    size, sign = abs(value), "-" * (value < 0)
    ratio = Fraction(repr(size))
    if max(ratio.numerator, ratio.denominator) <= _WHOLE_IN_A_DOUBLE:
        whole, factors = ratio.numerator, [ratio.denominator] * (ratio.denominator > 1)
    else:
        whole, below = size.as_integer_ratio()
        zeros = (whole & -whole).bit_length() - 1
        whole, power = whole >> zeros, max(zeros, below.bit_length() - 1)
        factors = [2 ** min(_LARGEST_POWER, left) for left in range(power, 0, -_LARGEST_POWER)]
    written: exp.Expr = exp.Literal(this=f"{sign}{whole}.0", is_string=False)
    for factor in map(exp.Literal.number, factors):
        if whole > size:
            written = exp.Div(this=written, expression=factor, typed=True, safe=True)
        else:
            written = exp.Mul(this=written, expression=factor)
    return written
