// Where no rule meets the limits: the fewest to ease, and how far.
import { least, range } from "d3-array";
import { membersWithin } from "./choose.js";

/**
 * Each has an `axis`, and the `value` on it that lets a rule through; `isCeiling` if that is above
 * the range. The list is empty if no easing would do.
 */
export function rangesToEase(data, { state, front, axisOf }) {
  const ranges = Object.entries(state.ranges).map(([key, ends]) => ({
    axis: axisOf(key),
    within: membersWithin(data, { [key]: ends }, [], axisOf),
    low: ends[0] ?? -Infinity,
    high: ends[1] ?? Infinity,
  }));
  const broken = (member) => ranges.filter(({ within }) => !within[member]);
  function gap({ axis, low, high }, member) {
    const span = axis.percent ? 1 : axis.extent[1] - axis.extent[0] || 1;
    return Math.max(low - axis.values[member], axis.values[member] - high) / span;
  }
  // A range counts for more than any gap, so the fewest ranges come first.
  const distance = (member) =>
    broken(member).reduce((total, each) => total + 1e6 + gap(each, member), 0);
  const inUnits = membersWithin(data, {}, state.units, axisOf);
  const members = range(front.start, front.start + front.size).filter((member) => inUnits[member]);
  const nearest = least(members, distance);
  if (nearest === undefined) return [];
  return broken(nearest).map(({ axis, high }) => {
    const value = axis.values[nearest];
    return { axis, value, isCeiling: value > high };
  });
}
