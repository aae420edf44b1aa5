// What the user takes away: the rule's file, and the command that picks the same rule.
import { cheapest, membersWithin } from "./choose.js";
import { limitsMet } from "./limits.js";

const quoted = (word) =>
  /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function option(name, value) {
  return value.startsWith("-") ? `--${name}=${quoted(value)}` : `--${name} ${quoted(value)}`;
}

function limitOption({ classes }, { kind, true: truth, called, bound }) {
  const share = `${Number((100 * bound).toPrecision(15))}%`;
  if (kind === "rate") return option("limit", `${classes[truth]}:${classes[called]}=${share}`);
  return option(`min-${kind}`, `${classes[truth ?? called]}=${share}`);
}

/** The parts of the command: each option with its value. */
export function pickCommand(data, scene) {
  const { state, front, chosen, weights, axisOf } = scene;
  const { classes, errors } = data;
  const limits = limitsMet(data, scene);
  const ranges = Object.fromEntries(limits.map(({ key, range }) => [key, range]));
  const byLimits = cheapest(data, front, membersWithin(data, ranges, [], axisOf), weights);
  return [
    "rocfront pick",
    quoted(front.file.replace(/^-/, "./-")),
    ...Object.entries(state.costs).map(([index, cost]) => {
      const { truth, called } = errors[index];
      return option("cost", `${classes[truth]}:${classes[called]}=${cost}`);
    }),
    ...Object.entries(state.priors).map(([truth, share]) => {
      return option("prior", `${classes[truth]}=${share}`);
    }),
    ...limits.map(({ limit }) => limitOption(data, limit)),
    ...(byLimits === chosen ? [] : [`--member ${chosen - front.start}`]),
    ...(limits.length ? ["--no-certify"] : []),
    "--out rule.json",
  ];
}

function nested(values, shape) {
  if (!shape.length) return values[0];
  const step = values.length / shape[0];
  return Array.from({ length: shape[0] }, (_, index) =>
    nested(values.subarray(index * step, (index + 1) * step), shape.slice(1)),
  );
}

export function ruleFile(data, scene) {
  const { state, front, chosen, priors } = scene;
  const rule = structuredClone(front.rules.template);
  for (const { path, shape, values } of front.rules.fields) {
    const step = values.length / front.size;
    const at = (chosen - front.start) * step;
    const parent = path.slice(0, -1).reduce((record, key) => record[key], rule);
    parent[path.at(-1)] = nested(values.subarray(at, at + step), shape);
  }
  const costs = priors.map(() => priors.map(() => 0));
  for (const { index, truth, called } of data.errors)
    costs[truth][called] = state.costs[index] ?? 1;
  rule.conditions = {
    costs,
    priors,
    priors_given: Object.keys(state.priors).length > 0,
    limits: limitsMet(data, scene).map(({ limit }) => limit),
  };
  return `${JSON.stringify(rule, null, 2)}\n`;
}
