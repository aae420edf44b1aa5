// From conditions to a rule. This mirrors `Front.pick`, and a test holds the two together.
import { least, min, range, sort, sum } from "d3-array";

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

export function costMatrix({ q, cells }, costs) {
  const matrix = range(q).map(() => []);
  for (const { index, truth, called, usualCost } of cells) {
    matrix[truth][called] = costs[index] ?? usualCost;
  }
  return matrix;
}

/**
 * `floor` is what a row costs under the best decision for its class, which gains make negative.
 * `weights` holds what each cell's rate adds to that. Rules are compared by what they add.
 */
function pricesFor(matrix, priors) {
  const floors = matrix.map((costs) => min(costs));
  return {
    floor: sum(floors, (floor, truth) => priors[truth] * floor),
    weights: matrix.flatMap((costs, truth) =>
      costs.map((cost) => priors[truth] * (cost - floors[truth])),
    ),
  };
}

/** The mean cost of a row above the floor. `rateOf` takes a cell. */
export const regret = ({ weights }, rateOf) =>
  sum(weights, (weight, cell) => weight * rateOf(cell));

export const shownRates = (data, member) => (cell) => data.shown[cell][member];

/** The cost of a member, by default the chosen one, on the rows shown; null if there is none. */
export const paidCost = (data, outcome, member = outcome.chosen) =>
  member === null ? null : outcome.floor + regret(outcome, shownRates(data, member));

export const accuracy = (data, { chosen, priors }) =>
  1 - sum(data.errors, ({ truth, cell }) => priors[truth] * data.shown[cell][chosen]);

/** The regrets of argmax, if the scores have one, and of always calling the best one class. */
export function baselines({ q }, outcome) {
  const { argmax } = outcome.front;
  const always = (called) => regret(outcome, (cell) => Number(cell % q === called));
  const constantClass = least(range(q), always);
  return {
    argmax: argmax && regret(outcome, (cell) => argmax.rates[cell]),
    constant: always(constantClass),
    constantClass,
  };
}

/** One flag for each member: does it lie within all the ranges, and in one of the map's units? */
export function membersWithin(data, ranges, units, axisOf) {
  const within = new Uint8Array(data.size).fill(1);
  for (const [key, [low, high]] of Object.entries(ranges)) {
    const { values, percent } = axisOf(key);
    const slack = percent ? SLACK : 0;
    const [lowest, most] = [(low ?? -Infinity) - slack, (high ?? Infinity) + slack];
    if (!(lowest > (percent ? 0 : -Infinity) || most < (percent ? 1 : Infinity))) continue;
    for (let member = 0; member < data.size; member++) {
      if (!(values[member] >= lowest && values[member] <= most)) within[member] = 0;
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

/** Each member's regret by its planning rates. A brush leaves these as they are, so they are kept. */
function costsOf(front, weights) {
  const last = lastCosts.get(front);
  if (last?.weights.every((weight, index) => weight === weights[index])) return last.costs;
  const costs = new Float64Array(front.size);
  for (const [cell, weight] of weights.entries()) {
    const rates = front.planning[cell];
    for (let at = 0; at < front.size; at++) costs[at] += weight * rates[at];
  }
  lastCosts.set(front, { weights, costs });
  return costs;
}

/** The front's allowed member of least planned cost; the first, if several tie. */
export function cheapest(front, allowed, weights) {
  const costs = costsOf(front, weights);
  let lowest = Infinity;
  for (let at = 0; at < front.size; at++) {
    if (allowed[front.start + at]) lowest = Math.min(lowest, costs[at]);
  }
  const reach = lowest * (1 + SLACK);
  const at = costs.findIndex((cost, each) => allowed[front.start + each] && cost <= reach);
  return at < 0 ? null : front.start + at;
}

/** The front's allowed member whose error rates are least above those of another's `member`. */
function nearest(data, front, allowed, member) {
  const excess = new Float64Array(front.size).fill(-Infinity);
  for (const { cell } of data.errors) {
    const rates = data.selection[cell];
    for (let at = 0; at < front.size; at++) {
      excess[at] = Math.max(excess[at], rates[front.start + at] - rates[member]);
    }
  }
  const members = range(front.start, front.start + front.size).filter((each) => allowed[each]);
  return least(members, (each) => excess[each - front.start]) ?? null;
}

/** Why the conditions cannot be used, or null. */
function problemWith(data, state, matrix, priorsOf) {
  if (state.of !== data.fingerprint) {
    return "This address belongs to another report, so it is not used. Open it there, or press Reset.";
  }
  const [unread] = Object.values(state.unread);
  if (unread) return `${unread.label}: “${unread.text}” cannot be used. Type ${unread.wanted}.`;
  if (priorsOf.includes(null)) {
    return "The class shares must add up to 100%. Leave one empty, and it takes the rest.";
  }
  if (matrix.every((costs) => costs.every((cost) => cost === costs[0]))) {
    return "No decision costs more than another, so any rule would do. Give some mistake a cost.";
  }
  return null;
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
  const matrix = costMatrix(data, state.costs);
  const problem = problemWith(data, state, matrix, wanted);
  const within = membersWithin(data, state.ranges, state.units, axisOf);
  const remains = remained?.every((flag, member) => flag === within[member]) ? remained : within;
  const outcomes = data.fronts.map((front, index) => {
    const { floor, weights } = pricesFor(matrix, priorsOf[index]);
    const pinned = data.frontOf[state.pinned] === index;
    function choose() {
      if (state.pinned === null) return cheapest(front, remains, weights);
      return pinned ? state.pinned : nearest(data, front, remains, state.pinned);
    }
    return {
      front,
      priors: priorsOf[index],
      floor,
      weights,
      remaining: count(remains, front.start, front.start + front.size),
      pinned,
      chosen: problem ? null : choose(),
    };
  });
  const own = outcomes[state.front];
  const rivals = sort(
    outcomes.filter((outcome) => outcome !== own),
    (outcome) => paidCost(data, outcome) ?? Infinity,
  );
  return { ...own, outcomes, rivals, remains, remainingInAll: count(remains), problem, axisOf };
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
