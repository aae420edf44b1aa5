// What the user takes away: the rule's file, and the command that picks the same rule.
import { cheapest, costMatrix } from "./choose.js";
import { memberNumber } from "./data.js";
import { limitsMet, limitsOf } from "./limits.js";

/** Quotes for a POSIX shell and, where one spelling suits both, for PowerShell too. */
function quoted(word) {
  if (/^[\w%+./:=-]+$/.test(word)) return word;
  if (/['‘-‛]/.test(word) && !/["“-„$`\\!]/.test(word)) return `"${word}"`;
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function option(name, value) {
  return value.startsWith("-") ? `--${name}=${quoted(value)}` : `--${name} ${quoted(value)}`;
}

function limitOption({ classes }, { kind, true: truth, called, bound }) {
  const share = `${Number((100 * bound).toPrecision(15))}%`;
  if (kind === "rate") return option("limit", `${classes[truth]}:${classes[called]}=${share}`);
  return option(`min-${kind}`, `${classes[truth ?? called]}=${share}`);
}

function conditionOptions(data, state, limits) {
  const { classes, cells } = data;
  return [
    ...Object.entries(state.costs).map(([index, cost]) => {
      const { truth, called } = cells[index];
      return option("cost", `${classes[truth]}:${classes[called]}=${cost}`);
    }),
    ...Object.entries(state.priors).map(([truth, share]) => {
      return option("prior", `${classes[truth]}=${share}`);
    }),
    ...limits.map(({ limit }) => limitOption(data, limit)),
    ...(limits.length ? ["--no-certify"] : []),
  ];
}

const path = (file) => quoted(file.replace(/^-(?=.)/, "./-"));

/** The parts of the command that picks the chosen rule: each option with its value. */
export function pickCommand(data, scene) {
  const { state, front, chosen, weights } = scene;
  const limits = limitsMet(data, scene);
  // For limits `pick` would keep a margin, and it sees any members that the page leaves out.
  const isPlain = !limits.length && !front.numbers;
  const byCosts = isPlain && cheapest(front, new Uint8Array(data.size).fill(1), weights);
  return [
    "rocfront pick",
    path(front.file),
    ...conditionOptions(data, state, limits),
    ...(byCosts === chosen ? [] : [`--member ${memberNumber(front, chosen)}@${front.fingerprint}`]),
    "--out rule.json",
  ];
}

/** The parts of the command that finds a rule for these conditions afresh, from the rows. */
export function rowsCommand(data, { state, front }) {
  const [file, ...flags] = front.source;
  const options = conditionOptions(data, state, limitsOf(data, state.ranges));
  return ["rocfront pick", path(file), ...flags.map(quoted), ...options, "--out rule.json"];
}

function nested(values, shape) {
  if (!shape.length) return values[0];
  const step = values.length / shape[0];
  return Array.from({ length: shape[0] }, (_, index) =>
    nested(values.subarray(index * step, (index + 1) * step), shape.slice(1)),
  );
}

function fileOf(rule, data, { state, priors }, limits) {
  const costs = costMatrix(data, state.costs);
  // Version 1 knows no gains.
  const version = Math.max(rule.version, costs.flat().some((cost) => cost < 0) ? 2 : 1);
  const conditions = { costs, priors, priors_given: Object.keys(state.priors).length > 0, limits };
  return `${JSON.stringify({ ...rule, version, conditions }, null, 2)}\n`;
}

export function ruleFile(data, scene) {
  const { front, chosen } = scene;
  const rule = structuredClone(front.rules.template);
  for (const { path, shape, values } of front.rules.fields) {
    const step = values.length / front.size;
    const at = (chosen - front.start) * step;
    const parent = path.slice(0, -1).reduce((record, key) => record[key], rule);
    parent[path.at(-1)] = nested(values.subarray(at, at + step), shape);
  }
  return fileOf(
    rule,
    data,
    scene,
    limitsMet(data, scene).map(({ limit }) => limit),
  );
}

/** The Bayes rule for exactly these costs and priors, on the calibration of all the rows. */
export function bayesRuleFile(data, scene) {
  const { state, front } = scene;
  const trained = front.refitted.model.priors;
  const priors = Object.keys(state.priors).length ? scene.priors : trained;
  const loss = costMatrix(data, state.costs).map((costs, truth) =>
    costs.map((cost) => (priors[truth] / trained[truth]) * (cost - Math.min(...costs))),
  );
  const rule = { ...front.refitted, policy: { ...front.refitted.policy, loss } };
  return fileOf(rule, data, { state, priors }, []);
}
