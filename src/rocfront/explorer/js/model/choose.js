// From conditions to a rule. This mirrors `Front.pick`, and a test holds the two together.
import { sum } from "d3-array";

export const SLACK = 1e-12;

/** Classes without a prior of their own share the rest as in the file. Null if none can. */
function priorsFor(front, given) {
  const named = sum(Object.values(given));
  const rest = sum(front.priors, (share, truth) => (truth in given ? 0 : share));
  if (named > 1 + 1e-6 || (named < 1 - 1e-6 && rest === 0)) return null;
  const priors = front.priors.map(
    (share, truth) => given[truth] ?? (Math.max(0, 1 - named) * share) / (rest || 1),
  );
  return priors.map((share) => share / sum(priors));
}

const weightsFor = (data, costs, priors) =>
  data.errors.map(({ index, truth }) => priors[truth] * (costs[index] ?? 1));

export function expectedCost(data, rates, member, weights) {
  let cost = 0;
  for (let index = 0; index < weights.length; index++) {
    cost += weights[index] * rates[data.errors[index].cell][member];
  }
  return cost;
}

/** The chosen rule's cost on the rows shown; null if no rule is chosen. */
export const paidCost = (data, { chosen, weights }) =>
  chosen === null ? null : expectedCost(data, data.shown, chosen, weights);

export const baselineCost = (data, baseline, weights) =>
  sum(data.errors, ({ cell, index }) => weights[index] * baseline.rates[cell]);

/** One flag for each member: does it lie within all the ranges, and in one of the map's units? */
export function membersWithin(data, ranges, units, axisOf) {
  const within = new Uint8Array(data.size).fill(1);
  for (const [key, [low, high]] of Object.entries(ranges)) {
    const { values, percent } = axisOf(key);
    const slack = percent ? SLACK : 0;
    const [least, most] = [(low ?? -Infinity) - slack, (high ?? Infinity) + slack];
    if (!(least > (percent ? 0 : -Infinity) || most < (percent ? 1 : Infinity))) continue;
    for (let member = 0; member < data.size; member++) {
      if (!(values[member] >= least && values[member] <= most)) within[member] = 0;
    }
  }
  if (units.length) {
    const kept = new Set(units);
    for (let member = 0; member < data.size; member++) {
      if (!kept.has(data.som.unitOf[member])) within[member] = 0;
    }
  }
  return within;
}

const lastCosts = new WeakMap();

/** Each member's cost on the selection rows. A brush leaves these as they are, so they are kept. */
function costsOf(data, front, weights) {
  const last = lastCosts.get(front);
  if (last?.weights.every((weight, index) => weight === weights[index])) return last.costs;
  const costs = new Float64Array(front.size);
  for (const [index, weight] of weights.entries()) {
    const rates = data.selection[data.errors[index].cell];
    for (let at = 0; at < front.size; at++) costs[at] += weight * rates[front.start + at];
  }
  lastCosts.set(front, { weights, costs });
  return costs;
}

/** The front's allowed member of least cost on the selection rows; the first, if several tie. */
export function cheapest(data, front, allowed, weights) {
  const costs = costsOf(data, front, weights);
  let least = Infinity;
  for (let at = 0; at < front.size; at++) {
    if (allowed[front.start + at]) least = Math.min(least, costs[at]);
  }
  const reach = least * (1 + SLACK);
  const at = costs.findIndex((cost, each) => allowed[front.start + each] && cost <= reach);
  return at < 0 ? null : front.start + at;
}

function count(flags, from = 0, to = flags.length) {
  let total = 0;
  for (let index = from; index < to; index++) total += flags[index];
  return total;
}

/**
 * All that follows from the state. `problem` says why the conditions cannot be used, if so.
 * `remains` stays the same array as `remained` while its flags do, so views can tell at a glance.
 */
export function decide(data, state, axis, remained) {
  const wanted = data.fronts.map((front) => priorsFor(front, state.priors));
  const priorsOf = wanted.map((priors, index) => priors ?? data.fronts[index].priors);
  const axisOf = (key) => axis(key, priorsOf);
  let problem = null;
  if (wanted.includes(null)) {
    problem = "The class shares must add up to 100%. Leave one empty, and it takes the rest.";
  } else if (data.errors.every(({ index }) => state.costs[index] === 0)) {
    problem = "Every cost is 0, so any rule would do. Give some mistake a cost.";
  }
  const within = membersWithin(data, state.ranges, state.units, axisOf);
  const remains = remained?.every((flag, member) => flag === within[member]) ? remained : within;
  const outcomes = data.fronts.map((front, index) => {
    const weights = weightsFor(data, state.costs, priorsOf[index]);
    const pinned = data.frontOf[state.pinned] === index;
    const best = problem ? null : cheapest(data, front, remains, weights);
    return {
      front,
      priors: priorsOf[index],
      weights,
      remaining: count(remains, front.start, front.start + front.size),
      pinned,
      chosen: pinned && !problem ? state.pinned : best,
    };
  });
  const remainingInAll = count(remains);
  return { ...outcomes[state.front], outcomes, remains, remainingInAll, problem, axisOf };
}

/** The remaining member next after the chosen one (or before, if `direction` is -1) by value. */
export function stepThrough({ front, remains, chosen }, values, direction) {
  const after = (a, b) => direction * (values[a] - values[b] || a - b) > 0;
  let next = null;
  for (let member = front.start; member < front.start + front.size; member++) {
    if (!remains[member] || (chosen !== null && !after(member, chosen))) continue;
    if (next === null || after(next, member)) next = member;
  }
  return next;
}
