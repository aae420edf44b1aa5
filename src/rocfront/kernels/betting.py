"""A test of a ratio by betting against its cap (Waudby-Smith and Ramdas 2024)."""

import math

from rocfront.kernels.compiled import kernel
from rocfront.problem.types import Floats

# Staking more would lose nearly all on one bad unit.
_LARGEST_BET = 0.95


@kernel
def final_wealth(errors: Floats, sizes: Floats, largest: float, cap: float, alpha: float) -> float:
    """Bet on each unit in turn that its errors stay within the cap, until ``1 / alpha`` is won.

    Where the cap is truly broken no bet is favourable, so by Ville's inequality that happens
    with chance at most ``alpha``. Each bet is sized to get there by the last unit.
    """
    wealth, squares, scale = 1.0, cap / (4 * (1 - cap)), 1 / ((1 - cap) * largest)
    for done in range(len(errors)):
        # Below this the wealth would underflow, and could never recover.
        if wealth * alpha >= 1 or wealth < 1e-200:
            break
        to_win, variance = -math.log(alpha * wealth), squares / (done + 1)
        bet = min(_LARGEST_BET, math.sqrt(2 * to_win / ((len(errors) - done) * variance)))
        gain = (cap * sizes[done] - errors[done]) * scale
        wealth *= 1 + bet * gain
        squares += gain * gain
    return wealth
