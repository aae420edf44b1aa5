// The members of all fronts, in one pool. A member is its index in that pool.
import { range } from "d3-array";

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

/** The rates by which one front's costs are judged, by cell: the expected ones, if it has any. */
function planningRates({ start, size, expectedErrors }, selection, errors, q) {
  if (!expectedErrors) return selection.map((rates) => rates.subarray(start, start + size));
  const cells = [];
  for (const truth of range(q)) cells[truth * (q + 1)] = new Float64Array(size).fill(1);
  for (const { cell, truth, index } of errors) {
    cells[cell] = expectedErrors.subarray(index * size, (index + 1) * size);
    for (let at = 0; at < size; at++) cells[truth * (q + 1)][at] -= cells[cell][at];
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
      usualCost: 1,
    }));
  const rights = range(q).map((truth) => {
    const index = errors.length + truth;
    return { cell: truth * (q + 1), truth, called: truth, index, usualCost: 0 };
  });
  const selection = ratesByCell(payload.selectionCounts, size, q);
  for (const front of fronts) front.planning = planningRates(front, selection, errors, q);
  return {
    ...payload,
    q,
    size,
    frontOf,
    errors,
    // Every cell of the matrix, in the order by which the state keys their costs.
    cells: [...errors, ...rights],
    order: drawingOrder(fronts, frontOf),
    selection,
    shown: ratesByCell(payload.shownCounts, size, q),
    countsOf: (member) => payload.shownCounts.subarray(member * q * q, (member + 1) * q * q),
  };
}

/** A member's number in its own front, of which the page may hold only some. */
export const memberNumber = ({ start, numbers }, member) =>
  numbers?.[member - start] ?? member - start;

/** A member of a front that was made from counts goes by its place among those counts. */
export const memberName = (front, member) =>
  front.origins
    ? `Classifier ${front.origins[member - front.start]}`
    : `Rule ${memberNumber(front, member)}`;
