// The one state object, and its form in the URL fragment.

export const MOST_COST = 1e15;

const isIndex = (size) => (value) => Number.isInteger(value) && value >= 0 && value < size;
const isOneOf = (values) => (value) => values.includes(value);
const isListOf = (valid) => (list) =>
  Array.isArray(list) && list.every(valid) && new Set(list).size === list.length;
const isPairOf = (valid) => (pair) => Array.isArray(pair) && pair.length === 2 && pair.every(valid);
const isTableOf = (valid) => (table) =>
  table?.constructor === Object && Object.entries(table).every(([key, value]) => valid(key, value));
const either = (...values) => [values[0], isOneOf(values)];

/** For each key of the state: its first value, and a test of values that arrive by URL. */
export function stateSchema(data, axis) {
  const isError = isIndex(data.errors.length);
  const isAmount = (value) => Number.isFinite(value) && value >= 0;
  const isCost = (value) => Number.isFinite(value) && Math.abs(value) <= MOST_COST;
  const isRange = isPairOf((end) => end === null || Number.isFinite(end));
  const isAngles = isPairOf(Number.isFinite);
  const several = data.fronts.length > 1;
  return {
    // The fingerprint of the page that the rest was meant for.
    of: either(data.fingerprint),
    front: [0, isIndex(data.fronts.length)],
    costs: [{}, isTableOf((key, cost) => isIndex(data.cells.length)(parsed(key)) && isCost(cost))],
    priors: [{}, isTableOf((truth, share) => isIndex(data.q)(parsed(truth)) && isAmount(share))],
    ranges: [{}, isTableOf((key, ends) => axis(key) !== undefined && isRange(ends))],
    units: [[], isListOf(isIndex(data.som?.x.length ?? 0))],
    pinned: [null, isIndex(data.size)],
    axes: [data.firstAxes, (list) => isListOf(isError)(list) && list.length >= 2],
    cell: [data.errors[data.largestError].cell, isIndex(data.q * data.q)],
    curve: [data.q === 2 ? 0 : data.largestError, isIndex(data.fronts[0].curves.length)],
    map: either(...(data.flatMaps.length ? data.flatMaps : [null])),
    spaceAngles: [[220, 22], isAngles],
    neuroscaleAngles: [[35, 22], isAngles],
    neuroscale: either("3d", "2d"),
    scale: either("root", "linear"),
    pairs: either("rates", "parameters"),
    roc: either("roc", "errors"),
    categories: either("worst", "best"),
    triangle: either("cost", "rule"),
    colour: several ? either("front", "type") : either("type"),
    theme: either("auto", "light", "dark"),
  };
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Whatever the fragment leaves out, or gets wrong, takes its first value. So does all of a fragment
 * that was meant for another page, where its numbers stand for other classes and rules.
 */
export function fromFragment(schema, fragment) {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const of = parsed(given.get("of")) ?? given.get("of") ?? schema.of[0];
  const entries = Object.entries(schema).map(([key, [first, valid]]) => {
    const value = given.has(key) && of === schema.of[0] ? parsed(given.get(key)) : undefined;
    return [key, value !== undefined && valid(value) ? value : first];
  });
  return { ...Object.fromEntries(entries), of, unread: {} };
}

export function toFragment(schema, state) {
  const changed = Object.keys(schema)
    .map((key) => [key, JSON.stringify(state[key])])
    .filter(([key, text]) => key === "of" || text !== JSON.stringify(schema[key][0]));
  return new URLSearchParams(changed).toString();
}

export const NO_CONDITIONS = { costs: {}, priors: {}, ranges: {}, units: [], unread: {} };

/** All of the state that bears on which rule is chosen. */
export const conditionsOf = (state) =>
  Object.fromEntries(
    [...Object.keys(NO_CONDITIONS), "pinned", "front", "of"].map((key) => [key, state[key]]),
  );

export const hasConditions = (state) =>
  Object.keys(NO_CONDITIONS).some((table) => Object.keys(state[table]).length);

/** A copy of a table with some entries changed; null removes an entry. */
export const edited = (table, changes) =>
  Object.fromEntries(Object.entries({ ...table, ...changes }).filter(([, value]) => value != null));
