"""A figure together with its errors."""

from dataclasses import dataclass

from rocfront.problem.types import Json


@dataclass(frozen=True)
class Estimate:
    """A figure and its two standard errors. ``float()`` gives the value.

    Attributes
    ----------
    value : float
        The figure.
    monte_carlo_error : float
        From integrating by random draws; 0 where the figure is exact.
    sampling_error : float or None
        How much the figure would vary over other held-out rows, with the members fixed.
        None where that is unknown.
    below_resolution : bool
        Whether the figure is too small for the draws to measure. If so, ``value`` means little.
    upper_bound : float or None
        For a figure below resolution, a bound that it lies under with 95% confidence.

    See Also
    --------
    gini, average_expected_cost : The figures that come in this form.

    Examples
    --------
    >>> import rocfront
    >>> estimate = rocfront.gini([[0.1, 0.2]])
    >>> round(float(estimate), 2), estimate.monte_carlo_error
    (0.49, 0.0)
    """

    value: float
    monte_carlo_error: float = 0.0
    sampling_error: float | None = None
    upper_bound: float | None = None

    @property
    def below_resolution(self) -> bool:
        """Whether the figure is too small to be resolved."""
        return self.upper_bound is not None

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        if self.upper_bound is not None:
            return f"below resolution (under {self.upper_bound:.1g})"
        errors = [
            f"± {float(f'{error:.2g}'):g} {source}"
            for error, source in (
                (self.sampling_error, "sampling"),
                (self.monte_carlo_error, "Monte Carlo"),
            )
            if error
        ]
        return f"{self.value:#.3g}" + (f" ({', '.join(errors)})" if errors else "")

    def to_json(self, name: str) -> Json:
        """Return flat entries whose keys start with ``name``; an unresolved value is null."""
        return {
            name: None if self.below_resolution else self.value,
            f"{name}_sampling_error": self.sampling_error,
            f"{name}_monte_carlo_error": self.monte_carlo_error,
            f"{name}_upper_bound": self.upper_bound,
        }
