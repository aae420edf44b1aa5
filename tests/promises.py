"""How many failures a statistical promise may have in a simulation.

Promises are tested at a low confidence, where few trials tell a risk from twice that risk.
"""

from scipy.stats import binom

RISK, TRIALS = 0.25, 100


def most_failures(trials=TRIALS, risk=RISK):
    """Give the count that a kept promise seldom exceeds, and one broken twice as often does."""
    most = binom.ppf(0.995, trials, risk)
    assert binom.cdf(most, trials, 2 * risk) < 0.01
    return most
