// Clopper-Pearson intervals. They mirror evidence/, and a test holds the two together.
import { range, sum } from "d3-array";

const ALPHA = 0.025;
const HALVINGS = 44;
// More rows would narrow no interval visibly, and would cost the logarithms their digits.
const MOST_ROWS = 1e9;

/** Stirling's series, after stepping up to where it is accurate. */
function logGamma(x) {
  if (x < 10) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The distribution function of Beta(a, b), by its continued fraction (DLMF 8.17.22). */
function betaBelow(x, a, b) {
  if (x > (a + 1) / (a + b + 2)) return 1 - betaBelow(1 - x, b, a);
  let [fraction, c, d] = [1, 1, 0];
  for (let step = 1; Math.abs(c * d - 1) > 1e-12; step++) {
    const m = step >> 1;
    const top = step % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    const term = (top * x) / ((a + step - 1) * (a + step));
    c = 1 + term / c;
    d = 1 / (1 + term * d);
    fraction *= c * d;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

/** The bound that a true rate is below with chance `alpha`. */
function lowerBound(rate, rows, alpha) {
  const total = Math.min(rows, MOST_ROWS);
  if (!(rate * total > 0)) return 0;
  let [low, high] = [0, 1];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (betaBelow(middle, rate * total, (1 - rate) * total + 1) < alpha) low = middle;
    else high = middle;
  }
  return low;
}

/** The two-sided 95% interval of a rate, or one with the chance `alpha` beyond each end. */
export const interval = (rate, rows, alpha = ALPHA) => [
  lowerBound(rate, rows, alpha),
  1 - lowerBound(1 - rate, rows, alpha),
];

/**
 * A precision and its interval, from the `rates` at which each class is called so. It is for the
 * rows' own class mix, unless `priors` are given; then it follows from each class's interval.
 */
export function precisionWithin(front, rates, called, priors) {
  const { effectiveRows, shownShares, independent } = front;
  const mix = priors ?? shownShares;
  const weighted = (values) => sum(values, (value, truth) => mix[truth] * value);
  const shareOf = (values) => (mix[called] * values[called]) / weighted(values);
  if (!priors) {
    // With groups or weights, one unit may be the largest of every class.
    const unit = independent
      ? 1 / sum(effectiveRows)
      : weighted(effectiveRows.map((rows) => 1 / rows));
    return [shareOf(rates), interval(shareOf(rates), weighted(rates) / unit)];
  }
  const alpha = 1 - (1 - ALPHA) ** (1 / mix.filter(Boolean).length);
  const ends = rates.map((rate, truth) => interval(rate, effectiveRows[truth], alpha));
  const bound = (end) => shareOf(ends.map((pair, at) => pair[at === called ? end : 1 - end]));
  return [shareOf(rates), range(2).map((end) => (Number.isNaN(bound(end)) ? end : bound(end)))];
}
