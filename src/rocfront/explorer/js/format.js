// Numbers as people read them.

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

export const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 }).format;

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const figure = (value) =>
  (Math.abs(value) >= 999.5 ? whole(Math.round(value)) : value.toPrecision(3)).replace(/^-/, "−");

/** A count, or a sum of row weights, which may be far below 1. */
export const amount = (count) =>
  count >= 100 ? whole(Math.round(count)) : String(Number(count.toPrecision(3)));

/** An amount in few characters, such as 870, 12k or 1.2M. */
export const brief = (count) =>
  count < 1e4 ? amount(count).replace(",", "") : COMPACT.format(count).replace("K", "k");

/** A share as a bare percentage. Rounding never makes a rate look like exactly 0 or 100. */
export function points(share, leastDecimals = 0) {
  const value = 100 * share;
  if (value === 0 || value === 100) return String(value);
  if (value < 0.005) return "<0.01";
  if (value >= 99.95) return ">99.9";
  const usual = value < 0.1 ? 2 : Number(value < 9.95 || value > 99);
  return value.toFixed(Math.max(usual, leastDecimals));
}

export const percent = (share) => `${points(share)}%`;

/** A rate and its interval, with enough digits to tell the interval's ends apart. */
export function rateWithin(share, [lower, upper]) {
  const decimals = upper - lower < 0.002 ? 2 : Number(upper - lower < 0.02);
  // An end that is too near 0 or 100 to write is rounded outwards, which keeps the text short.
  const from = points(lower, decimals).replace(/^<.*/, "0").replace(">", "");
  const to = points(upper, decimals).replace(/^>.*/, "100").replace("<", "");
  return [`${points(share, decimals)}%`, `${from}–${to}`];
}

/** A share, with digits enough to tell it from a `bound` that it is past. */
export function precisePercent(share, bound) {
  const rounded = (value, digits) => Number((100 * value).toPrecision(digits));
  const digits = [3, 4, 5, 6].find((each) => rounded(share, each) !== rounded(bound, each));
  return `${rounded(share, digits ?? 12)}%`;
}

export const tickLabel = (value, inPercent) =>
  inPercent
    ? `${Number((100 * value).toPrecision(6))}%`
    : String(Number(value.toPrecision(6))).replace("-", "−");
