// The members of all fronts, in one pool. A member is its index in that pool.
import { bisectRight, range } from "d3-array";

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** One array for each cell of the confusion matrix, holding every member's rate. */
function ratesByCell(counts, size, q) {
  const cells = range(q * q).map(() => new Float64Array(size));
  for (let row = 0; row < size * q; row++) {
    let total = 0;
    for (let called = 0; called < q; called++) total += counts[row * q + called];
    for (let called = 0; called < q; called++) {
      cells[(row % q) * q + called][Math.floor(row / q)] = counts[row * q + called] / total;
    }
  }
  return cells;
}

/**
 * A fixed order of drawing in which no colour hides another, and no large front a small one: any
 * last part holds an even sample of each front, all of about one size.
 */
function drawingOrder(fronts, frontOf) {
  const depth = Float64Array.from(frontOf, (front, at) => ((at * GOLDEN) % 1) * fronts[front].size);
  return Uint32Array.from(range(frontOf.length)).sort((a, b) => depth[b] - depth[a]);
}

export function createData(payload) {
  const { classes, fronts } = payload;
  const q = classes.length;
  const size = payload.types.length;
  const frontOf = new Uint16Array(size);
  for (const [index, front] of fronts.entries()) {
    frontOf.fill(index, front.start, front.start + front.size);
  }
  const errors = range(q * q)
    .map((cell) => ({ cell, truth: Math.floor(cell / q), called: cell % q }))
    .filter(({ truth, called }) => truth !== called)
    .map((error, index) => ({
      ...error,
      index,
      key: `cell:${error.cell}`,
      name: payload.errorNames[index],
      colour: payload.errorColours[index],
    }));
  return {
    ...payload,
    q,
    size,
    frontOf,
    errors,
    order: drawingOrder(fronts, frontOf),
    selection: ratesByCell(payload.selectionCounts, size, q),
    shown: ratesByCell(payload.shownCounts, size, q),
    countsOf: (member) => payload.shownCounts.subarray(member * q * q, (member + 1) * q * q),
  };
}

/** A member of a front that was made from counts goes by its place among those counts. */
export const memberName = ({ start, origins }, member) =>
  origins ? `Classifier ${origins[member - start]}` : `Rule ${member - start}`;

/** The interval for a rate within one true class, read from the table that Python made. */
export function interval(front, truth, rate) {
  const { rates, lower, upper } = front.intervals[truth];
  const after = Math.min(bisectRight(rates, rate), rates.length - 1);
  const before = Math.max(after - 1, 0);
  const share = after === before ? 0 : (rate - rates[before]) / (rates[after] - rates[before]);
  return [lower, upper].map((bound) => bound[before] + share * (bound[after] - bound[before]));
}
