// An axis gives every member a number. Views draw axes and brushes put ranges on them; both name
// them by key, which is what links the views and lets a brush be stored in the URL.
import { extent, range } from "d3-array";
import { turn } from "../drawing/camera.js";

const MOST_CACHED = 200;

function cellAxis(data, cell) {
  if (!data.selection[cell]) return undefined;
  const error = data.errors.find((each) => each.cell === cell);
  const [label, fullLabel] = [data.labels, data.classes].map((names) =>
    error ? `${names[error.truth]} → ${names[error.called]}` : `recall of ${names[cell % data.q]}`,
  );
  return { label, fullLabel, colour: error?.colour, percent: true, values: data.selection[cell] };
}

function precisionAxis(data, called, priorsOf) {
  if (data.classes[called] === undefined) return undefined;
  const values = new Float64Array(data.size);
  for (let member = 0; member < data.size; member++) {
    values[member] = precision(data.selection, member, called, priorsOf[data.frontOf[member]]);
  }
  const [label, fullLabel] = [data.labels, data.classes].map(
    (names) => `precision of ${names[called]}`,
  );
  return { label, fullLabel, percent: true, values };
}

/** The share of a member's calls of one class that are right; NaN if it makes none. */
export function precision(rates, member, called, priors) {
  const q = priors.length;
  let calls = 0;
  for (let truth = 0; truth < q; truth++)
    calls += priors[truth] * rates[truth * q + called][member];
  return (priors[called] * rates[called * q + called][member]) / calls;
}

function parameterAxis(data, index, column) {
  const front = data.fronts[index];
  const parameter = front?.parameters[column];
  if (!parameter) return undefined;
  const values = new Float64Array(data.size).fill(Number.NaN);
  values.set(parameter.values, front.start);
  return { label: parameter.name, short: parameter.short, values };
}

function mapAxis(data, name, column, angles) {
  const map = Object.hasOwn(data.maps, name) ? data.maps[name] : undefined;
  if (!map || !(column in [0, 1, 2]) || map.columns.length !== (angles.length ? 3 : 2)) {
    return undefined;
  }
  const values = angles.length ? turn(map, ...angles)[column] : map.columns[column];
  return values && { label: `${map.title}, ${["across", "up", "depth"][column]}`, values };
}

function build(data, key, priorsOf) {
  const [kind, ...parts] = key.split(":");
  const numbers = parts.map(Number);
  if (kind === "cell") return cellAxis(data, numbers[0]);
  if (kind === "precision") return precisionAxis(data, numbers[0], priorsOf);
  if (kind === "parameter") return parameterAxis(data, ...numbers);
  return mapAxis(data, kind, numbers[0], numbers.slice(1));
}

/** Returns a function from a key to its axis, or to undefined if there is none. */
export function createAxes(data) {
  const cache = new Map();
  const filePriors = data.fronts.map((front) => front.priors);
  return (key, priorsOf = filePriors) => {
    const id = key.startsWith("precision") ? `${key}|${priorsOf}` : key;
    if (!cache.has(id)) {
      if (cache.size >= MOST_CACHED) cache.clear();
      const axis = build(data, key, priorsOf);
      cache.set(id, axis && { key, fullLabel: axis.label, ...axis, extent: extent(axis.values) });
    }
    return cache.get(id);
  };
}

/** The keys of the axes that a user can name: error rates, recalls and precisions. */
export const namedKeys = (data) => [
  ...data.errors.map(({ key }) => key),
  ...range(data.q).map((index) => `cell:${index * (data.q + 1)}`),
  ...range(data.q).map((index) => `precision:${index}`),
];
